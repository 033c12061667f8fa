package paper

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/samber/lo"
	"github.com/zeebo/xxh3"

	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/internal/escape"
	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
	"github.com/boltzlab/boltzlab/lib/store"
)

// A Record is what a notebook found under one id: a number, or a verdict on a claim.
type Record struct {
	ID       string   `json:"id"`
	Preset   string   `json:"preset"`
	Measured *float64 `json:"measured,omitempty"`
	// Spread is a standard deviation over folds, seeds or chains; nil for a single run.
	Spread *float64 `json:"spread,omitempty"`
	// Margin is half the width of a 95% interval round Measured; 0 if there is none.
	Margin   float64         `json:"margin,omitempty"`
	Verdict  compare.Verdict `json:"verdict,omitempty"`
	Evidence string          `json:"evidence,omitempty"`
	Strict   Test            `json:"strict,omitzero"` // see [Trial]
	Control  Test            `json:"control,omitzero"`

	// Settings say what the result was made from: its data, its model and its sizes.
	Settings store.About `json:"settings,omitempty"`
	Code     string      `json:"code,omitempty"`    // a hash of the library that saved it
	Retired  bool        `json:"retired,omitempty"` // whether the cache has been cleared since
	// Made is what a record of version 2 said of the cell that made it.
	Made json.RawMessage `json:"made,omitempty"`
}

const (
	recordVersion = 3

	current   = "current"
	otherwise = "not at the paper's settings"
	outOfDate = "out of date"
)

// standing says how far the record can be set beside the papers.
func (r Record) standing() string {
	switch {
	case r.Retired, r.Code != "" && r.Code != fingerprint.Library.Whole():
		return outOfDate
	case !Comparable(r.ID, r.Settings):
		return otherwise
	}
	return current
}

type recordFile struct {
	Version int `json:"version"`
	Record
}

// Save writes the record into a folder, in place of any earlier one with its id, unless that was made
// at the paper's settings and this one was not. One file a record lets notebooks run at the same time.
func (r Record) Save(dir string) error {
	if r.ID == "" {
		return errors.New("paper: the record has no id: give one such as extra/my-number")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	name := url.QueryEscape(r.ID)
	if len(name) > 100 { // a claim of one's own is known by its whole text
		name = fmt.Sprintf("%.80s-%x", name, xxh3.HashString(r.ID))
	}
	path := filepath.Join(dir, name+".json")
	if earlier, err := readRecord(path); err == nil && earlier.standing() == current && r.standing() == otherwise {
		return nil
	}
	r.Code = cmp.Or(r.Code, fingerprint.Library.Whole())
	return store.WriteFile(path, func(w io.Writer) error {
		return json.NewEncoder(w).Encode(recordFile{recordVersion, r})
	})
}

// ReadRecords returns the records in a folder: those of [Values] in that order,
// then the others by id. A folder that does not exist holds none. A file that
// cannot be read gives an error, along with the records of the other files.
func ReadRecords(dir string) ([]Record, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var records []Record
	var errs []error
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if r, err := readRecord(path); err != nil {
			errs = append(errs, fmt.Errorf("record %s: %w; delete it and rerun its notebook", path, err))
		} else {
			records = append(records, r)
		}
	}
	rank := map[string]int{}
	for i, v := range Values() {
		rank[v.ID] = math.MinInt32 + i
	}
	slices.SortFunc(records, func(a, b Record) int {
		return cmp.Or(cmp.Compare(rank[a.ID], rank[b.ID]), cmp.Compare(a.ID, b.ID))
	})
	return records, errors.Join(errs...)
}

func readRecord(path string) (Record, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Record{}, err
	}
	var file recordFile
	if err := json.Unmarshal(text, &file); err != nil {
		return Record{}, err
	}
	if file.Version < 1 || file.Version > recordVersion {
		return Record{}, fmt.Errorf("it has format version %d, and this release reads versions 1 to %d", file.Version, recordVersion)
	}
	file.Retired = file.Retired || file.Version < recordVersion // an earlier library made it, and did not say with which settings
	return file.Record, nil
}

// WriteResults writes the records that hold a number as CSV, with the columns
// id, published, measured, spread, preset and standing. What does not exist is left empty.
func WriteResults(w io.Writer, records []Record) error {
	field := func(v *float64) string {
		if v == nil || math.IsNaN(*v) {
			return ""
		}
		return strconv.FormatFloat(*v, 'g', 8, 64)
	}
	rows := [][]string{{"id", "published", "measured", "spread", "preset", "standing"}}
	for _, r := range records {
		if r.Measured != nil {
			rows = append(rows, []string{
				escape.Spreadsheet(r.ID), field(lo.Ternary(r.standing() == otherwise, nil, new(Published(r.ID)))), field(r.Measured), field(r.Spread),
				escape.Spreadsheet(r.Preset), r.standing(),
			})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
