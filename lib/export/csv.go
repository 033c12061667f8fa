package export

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/escape"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
)

// CSV writes the rows of x to a file, under the names of their columns if there are any.
func CSV(path string, x *matrix.Matrix, names []string) error {
	return writeCSV(path, names, x.Rows, func(r int) []string {
		return lo.Map(x.Row(r), func(v float32, _ int) string { return strconv.FormatFloat(float64(v), 'f', -1, 32) })
	})
}

// Table is CSV for rows of text, such as a Coding's Cells. No cell becomes a spreadsheet's formula.
func Table(path string, rows [][]string, names []string) error {
	return writeCSV(path, names, len(rows), func(r int) []string { return harmless(rows[r]) })
}

func harmless(cells []string) []string {
	return lo.Map(cells, func(cell string, _ int) string { return escape.Spreadsheet(cell) })
}

func writeCSV(path string, names []string, rows int, row func(r int) []string) error {
	return store.WriteFile(path, func(w io.Writer) error {
		out := csv.NewWriter(w)
		if names != nil {
			_ = out.Write(harmless(names)) // Error reports a failure
		}
		for r := range rows {
			_ = out.Write(row(r))
		}
		out.Flush()
		return out.Error()
	})
}

// FASTA writes rows whose cells are single letters as aligned sequences. Without names they are numbered.
func FASTA(path string, rows [][]string, names []string) error {
	return store.WriteFile(path, func(w io.Writer) error {
		for r, cells := range rows {
			if i := slices.IndexFunc(cells, func(cell string) bool { return utf8.RuneCountInString(cell) != 1 }); i >= 0 {
				return fmt.Errorf("column %d holds %q, and FASTA has one letter for each site: write a .csv file instead", i+1, cells[i])
			}
			if _, err := fmt.Fprintf(w, ">%s\n%s\n", lo.NthOr(names, r, fmt.Sprint("sample_", r+1)), strings.Join(cells, "")); err != nil {
				return err
			}
		}
		return nil
	})
}
