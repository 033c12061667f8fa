package export

import (
	"encoding/csv"
	"io"
	"strconv"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/escape"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
)

// CSV writes the rows of x to a file, under the names of their columns if there are any.
func CSV(path string, x *matrix.Matrix, names []string) error {
	return store.WriteFile(path, func(w io.Writer) error {
		out, cells := csv.NewWriter(w), make([]string, x.Cols)
		if names != nil {
			_ = out.Write(lo.Map(names, func(name string, _ int) string { return escape.Spreadsheet(name) })) // Error reports a failure
		}
		for r := range x.Rows {
			for c, v := range x.Row(r) {
				cells[c] = strconv.FormatFloat(float64(v), 'f', -1, 32)
			}
			_ = out.Write(cells)
		}
		out.Flush()
		return out.Error()
	})
}
