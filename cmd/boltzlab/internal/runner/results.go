package runner

import (
	"errors"
	"io"
	"path/filepath"

	"github.com/boltzlab/boltzlab/lib/paper"
	"github.com/boltzlab/boltzlab/lib/store"
)

const resultsFile = "results.csv"

// Summarise writes results.csv and index.html over all that is in dir, so that several runs add up.
func Summarise(dir string) error {
	records, unreadable := paper.ReadRecords(filepath.Join(dir, "records"))
	err := store.WriteFile(filepath.Join(dir, resultsFile), func(w io.Writer) error { return paper.WriteResults(w, records) })
	return errors.Join(unreadable, err, writeIndex(dir))
}
