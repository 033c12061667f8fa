// Package load reads the files that people keep their data in.
//
// [Open] reads data to train on, and [OpenFor] reads later data for a trained model. Each tells IDX, CSV, LIBSVM, FASTA, NumPy, MAT, image and
// archive files apart by content, brings the values into [0, 1] and returns them with
// a list of what it assumed. Where a file has two likely readings it returns an
// error that names the setting which decides between them. Messages name a
// setting as a field of [Options]; [WithFlags] names it as the command's flag.
package load

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Data is what [Open] read. Train is never nil; Valid and Test are nil unless
// the source marks such rows.
type Data struct {
	dataset.Splits

	Format    string   // such as "IDX" or "CSV"
	Notes     []string // what was assumed, skipped or changed, a sentence each
	Columns   []string // the names of the features, if the file gives them
	Files     []string // the paths of all that was read
	Synthetic bool     // drawn by the library, not observed

	// Low and High hold, for each column, the values in the file that became 0 and 1, so x·(High − Low) + Low is in the
	// file's units. A categorical column has several values in x: see [dataset.Coding.Decode].
	Low, High []float32

	Folds *Folds // nil unless the file has TFD's layout

	notes []error
	greys bool // whether the values are grey levels, and not the columns of a table
}

// Open reads the built-in set "mnist" or "faces", or the file or folder at a
// path. A file that has the name of a built-in set is reached as "./mnist".
func Open(nameOrPath string, opts Options) (*Data, error) {
	return OpenFor(dataset.Coding{}, nameOrPath, opts)
}

// OpenFor reads later data through the coding of a model's training data, which is in its Origin. Columns are
// found by name, and the values are scaled, turned, resized and binarised as the training file's were.
// None is clipped for being unusual. With the zero Coding it is Open.
func OpenFor(model dataset.Coding, nameOrPath string, opts Options) (*Data, error) {
	return openFor(model, nameOrPath, opts, nil)
}

// openFor keeps what is needed to write the file again in form, unless that is nil.
func openFor(model dataset.Coding, nameOrPath string, opts Options, form *Form) (*Data, error) {
	if opts.Resize == "" && model.Source.Resized.Width > 0 {
		opts.Resize = fmt.Sprintf("%dx%d", model.Shape.Height, model.Shape.Width)
	}
	r, err := newReader(opts)
	if err != nil {
		return nil, err
	}
	if r.model, r.form = model, form; model.Low != nil {
		r.kinds = nil // the model's own hold
	}
	if nameOrPath == "mnist" || nameOrPath == "faces" {
		return r.builtIn(nameOrPath)
	}
	if nameOrPath == "penguins" {
		return r.penguins()
	}
	path := expandHome(nameOrPath)
	full, _ := filepath.Abs(path) // it only names things: "." has a name too, and a notebook's folder is easy to mistake
	info, err := os.Stat(path)
	switch {
	case path == "":
		return nil, errors.New("no data named: give mnist, faces, penguins or the path of a file or folder")
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w; give mnist, faces, penguins or the path of a file or folder", full, fs.ErrNotExist)
	case err != nil:
		return nil, err
	}
	data, err := r.readPath(path, info.IsDir(), cleanText(filepath.Base(full)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// A reader holds the state of one call of Open.
type reader struct {
	Options
	settings
	model     dataset.Coding // to read through; its Low is nil if there is none
	source    dataset.Source // what was decided, for the coding to keep
	format    string
	notes     []error
	used      map[string]bool // the format-specific options that had an effect
	tfd       *tfdIndex
	files     []*source // on disk
	inArchive bool
	form      *Form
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
	file        string
	split       split
	x           *matrix.Matrix
	shape       dataset.Shape  // zero if the file gives flat rows
	labels      []string       // nil if there are none; "" is an unlabelled row
	classes     []string       // names for integer labels, if the file has them
	columns     []string       // the header's names of the features, if any
	pixels      bool           // the column that holds a whole example in each cell is named as pixels
	guessed     bool           // the shape comes from the length of the rows alone
	places      []int          // where each feature stands among the file's columns, if those are not all features
	width       int            // the number of those columns
	fractions   bool           // the file declares floats or booleans
	entries     []entry        // of LIBSVM text, in place of x
	base        string         // and the first index, if its heading gives it
	white       float32        // for pictures, which arrive in [0, 1]: the file's value of white
	texts       [][]string     // for each feature that is text, its different cells, to which x points; nil for an array
	classColumn int            // the number, from 1, of a column that would be the labels but for the Label option
	names       []string       // of the sequences in a FASTA file
	sheet       *sheet         // where the rows stand in a CSV file
	turned      bool           // images are stored column by column, as in EMNIST
	wasTurned   bool           // x has been transposed
	coding      dataset.Coding // the model's, with the range that this part was read on
}

func (r *reader) notef(format string, args ...any) {
	r.notes = lo.UniqBy(append(r.notes, advice.Errorf(format, args...)), error.Error)
}

// WithFlags returns the text of an error, with any options that it advises written as flags, as in --shape 28x28.
func WithFlags(err error) string { return advice.WithFlags(err) }

// UseFlags writes the options in the Notes as flags.
func (d *Data) UseFlags() { d.Notes = convert(d.notes, WithFlags) }

// expandHome does for "~/" what a shell would, since a notebook has none.
func expandHome(path string) string {
	rest, ok := strings.CutPrefix(path, "~/")
	if home, err := os.UserHomeDir(); ok && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}

func (r *reader) readPath(path string, folder bool, name string) (*Data, error) {
	var parts []*part
	var err error
	if !folder {
		parts, err = r.readFile(r.openFile(path))
	} else if files, problem := r.walk(path, nil, nil); problem != nil {
		err = problem
	} else {
		parts, err = r.readFolder(files)
	}
	if err != nil {
		return nil, err
	}
	return r.assemble(name, parts)
}

// readFile hands a file to the reader of its format.
func (r *reader) readFile(src *source) (parts []*part, err error) {
	if r.format = src.format; src.problem != nil {
		return nil, src.problem
	}
	parts, err = map[string]func(*source) ([]*part, error){
		formatCSV: r.readCSV, formatLIBSVM: r.readLIBSVM, formatFASTA: r.readFASTA, formatImage: r.readImage, formatMAT: r.readMAT,
		formatIDX: r.readArrayFile, formatNPY: r.readArrayFile, formatNPZ: r.readArchive, formatTar: r.readArchive,
	}[src.format](src)
	if err != nil {
		return nil, err
	}
	for _, p := range parts {
		p.file, p.turned = cmp.Or(p.file, src.name()), p.turned || isEMNIST(src)
	}
	return parts, nil
}
