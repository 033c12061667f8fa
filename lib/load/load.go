// Package load reads the files that people keep their data in.
//
// [Open] is the one entry point. It tells IDX, CSV, .npy, .npz, MAT and image
// files apart by content, brings the values into [0, 1] and returns them with
// a list of what it assumed. Where a file has two likely readings it returns an
// error that names the setting which decides between them. Messages name a
// setting by its command-line flag: --label is [Options].Label, and so on.
package load

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Data is what [Open] read. Train is never nil; Valid and Test are nil unless
// the source marks such rows.
type Data struct {
	dataset.Splits

	Format    string   // such as "IDX" or "CSV"
	Notes     []string // what was assumed, skipped or changed, a sentence each
	Synthetic bool     // drawn by the library, not observed

	// Low and High hold, for each feature, the values in the file that
	// became 0 and 1, so x·(High − Low) + Low is in the file's units.
	Low, High []float32

	Folds *Folds // nil unless the file has TFD's layout
}

// Open reads the built-in set "mnist" or "faces", or the file or folder at a
// path. A file that has the name of a built-in set is reached as "./mnist".
func Open(nameOrPath string, opts Options) (*Data, error) {
	r, err := newReader(opts)
	if err != nil {
		return nil, err
	}
	defer r.close()
	if nameOrPath == "mnist" || nameOrPath == "faces" {
		return r.builtIn(nameOrPath)
	}
	parts, err := r.readPath(expandHome(nameOrPath))
	if err != nil {
		return nil, err
	}
	return r.finish(nameOrPath, parts)
}

// A reader holds the state of one call of Open.
type reader struct {
	Options
	settings
	format   string
	notes    []string
	unpacked int64           // bytes of arrays read so far
	used     map[string]bool // the format-specific options that had an effect
	tfd      *tfdIndex
	files    []io.Closer
}

// A split says what a group of rows is for.
type split int

const (
	unmarked split = iota
	train
	valid
	test
)

func (s split) String() string { return [...]string{"unmarked", "training", "validation", "test"}[s] }

// A part is one split as a format's reader found it, before scaling.
type part struct {
	file    string
	split   split
	x       *matrix.Matrix
	shape   dataset.Shape // zero if the file gives flat rows
	labels  []string      // nil if there are none; "" is an unlabelled row
	classes []string      // names for integer labels, if the file has them
	columns []string      // the header's names of the features, if any
	bytes   bool          // the file declares unsigned 8-bit values
	white   float32       // for pictures, which arrive in [0, 1]: the file's value of white
	turned  bool          // images are stored column by column, as in EMNIST
}

func (r *reader) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.notes, note) {
		r.notes = append(r.notes, note)
	}
}

func (r *reader) close() {
	for _, f := range r.files {
		_ = f.Close() // opened for reading only
	}
}

// expandHome does for "~/" what a shell would, since a notebook has none.
func expandHome(path string) string {
	rest, ok := strings.CutPrefix(path, "~/")
	if home, err := os.UserHomeDir(); ok && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}

func (r *reader) readPath(path string) ([]*part, error) {
	info, err := os.Stat(path)
	switch {
	case path == "":
		return nil, errors.New("no data named: give mnist, faces or the path of a file or folder")
	case errors.Is(err, fs.ErrNotExist):
		if full, err := filepath.Abs(path); err == nil && full != path {
			path += " (that is, " + full + ")" // a notebook's working folder is easy to mistake
		}
		return nil, fmt.Errorf("%s: %w; give mnist, faces or the path of a file or folder", path, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case info.IsDir():
		return r.readFolder(path)
	}
	src, err := r.openFile(path)
	if err != nil {
		return nil, err
	}
	return r.readFile(src)
}

// readFile hands a file to the reader of its format.
func (r *reader) readFile(src *source) (parts []*part, err error) {
	r.format = src.format
	switch src.format {
	case formatCSV:
		parts, err = r.readCSV(src)
	case formatImage:
		parts, err = r.readImage(src)
	default:
		parts, err = r.readArrayFile(src)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", src.path, err)
	}
	turned := isEMNIST(src)
	for _, p := range parts {
		p.file, p.turned = src.path, turned
	}
	return parts, nil
}
