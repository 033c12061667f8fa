package load

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
)

// Options settles what a file leaves open. The zero value of every field
// means "work it out from the file".
type Options struct {
	// Shape lays out the values of one example: "HxW" such as "28x20",
	// "signal" for a 1-D layout, or "table" for none. "field" reads the
	// whole file as one grid.
	Shape string

	// Label says where the labels are: "none", "first", "last", a column's
	// name or number (from 1), an array's name, or a file of their own.
	Label string

	// Array names the array that holds the examples in a .npz or MAT file, or
	// in a folder of IDX or .npy files.
	Array string

	// Examples says which axis of an array counts the examples: "first" or "last".
	Examples string

	// Transpose is for images that were stored column by column.
	Transpose bool

	// Scale says how values reach [0, 1]: "LOW:HIGH" such as "0:4095",
	// "minmax" for the range of the training split, or "columns" for each
	// feature's own range.
	Scale string

	// Resize resamples every image to "HxW".
	Resize string

	// Ignore lists columns of a CSV file to leave out, by name or number (from
	// 1). The single entry "none" keeps a column that looks like row numbers.
	Ignore []string

	// Kind overrules the kind that a column of a table is taken for. An entry is "COLUMN=KIND", with the column's name
	// or number and "two-level", "categorical" or "real". A bare "categorical" is for every column, and a bare "real"
	// for every column of numbers that has more than two values.
	Kind []string

	// Header says whether a CSV file has a row of column names: "yes" or "no".
	Header string

	// Skip is the number of lines to pass over at the top of a CSV file.
	Skip int

	// Separator is the character between CSV cells, or "tab" or "space".
	Separator string

	// Decimal is the decimal mark in a CSV file: "." or ",".
	Decimal string

	// Base is the index of the first feature in LIBSVM text: "0" or "1".
	Base string

	// Fold picks the fold of a TFD file, from 1. The default is 1.
	Fold int

	// MaxGiB bounds both what a file may unpack to and the float32 values made
	// from it. The default is 4, which holds twenty times MNIST.
	MaxGiB float64
}

// settings holds the options that need parsing.
type settings struct {
	shape, resize dataset.Shape // zero unless given as HxW
	low, high     float64       // equal unless given as LOW:HIGH
	separator     rune
	limit         int64
	kinds         []kindOption
}

const (
	first = "first"
	last  = "last"
	none  = "none"
	field = "field"
	gib   = 1 << 30
)

func newReader(o Options) (*reader, error) {
	r := &reader{Options: o, used: map[string]bool{}}
	r.limit = 4 * gib
	if o.MaxGiB > 0 {
		r.limit = int64(min(o.MaxGiB*gib, math.MaxInt/16))
	}
	r.shape, r.resize = parseShape(o.Shape), parseShape(o.Resize)
	r.low, r.high = parseRange(o.Scale)
	r.separator = parseSeparator(o.Separator)
	var kindsParse bool
	r.kinds, kindsParse = parseKinds(o.Kind)
	for _, c := range []struct {
		field string
		value any
		ok    bool
		want  string
	}{
		{"Shape", o.Shape, r.shape.Width > 0 || oneOf(o.Shape, "", "signal", "table", field), "HxW such as 28x20, signal, table or field"},
		{"Kind", strings.Join(o.Kind, ","), kindsParse, "COLUMN=two-level, COLUMN=categorical or COLUMN=real, or a kind alone for all columns"},
		{"Base", o.Base, oneOf(o.Base, "", "0", "1"), "0 or 1"},
		{"Resize", o.Resize, r.resize.Width > 0 || o.Resize == "", "HxW such as 48x48"},
		{"Scale", o.Scale, r.low < r.high || oneOf(o.Scale, "", "minmax", "columns"), "LOW:HIGH such as 0:4095, minmax or columns"},
		{"Examples", o.Examples, oneOf(o.Examples, "", first, last), "first or last"},
		{"Header", o.Header, oneOf(o.Header, "", "yes", "no"), "yes or no"},
		{"Decimal", o.Decimal, oneOf(o.Decimal, "", ".", ","), `"." or ","`},
		{"Separator", o.Separator, r.separator != 0 || o.Separator == "", `one punctuation mark such as ";", tab or space`},
		{"Skip", o.Skip, o.Skip >= 0, "a number of lines, 0 or more"},
		{"Fold", o.Fold, o.Fold >= 0, "a fold's number, from 1"},
		{"MaxGiB", o.MaxGiB, o.MaxGiB >= 0, "a positive size"},
	} {
		if !c.ok {
			return nil, advice.Errorf("{%s} is %#v; give %s", c.field, c.value, c.want)
		}
	}
	return r, nil
}

// checkUsed refuses an option that the format has no use for, since whoever
// gave it expects the result to differ.
func (r *reader) checkUsed() error {
	for _, o := range []struct {
		field string
		given bool
	}{
		{"Label", r.Label != "" && r.Label != none}, {"Array", r.Array != ""}, {"Examples", r.Examples != ""},
		{"Ignore", len(r.Ignore) > 0}, {"Header", r.Header != ""}, {"Skip", r.Skip > 0},
		{"Separator", r.Separator != ""}, {"Decimal", r.Decimal != ""}, {"Fold", r.Fold > 0}, {"Base", r.Base != ""},
	} {
		if o.given && !r.used[strings.ToLower(o.field)] {
			return advice.Errorf("{%s} does not apply to this data (%s); leave it out", o.field, r.format)
		}
	}
	return nil
}

func (r *reader) uses(flags ...string) {
	for _, f := range flags {
		r.used[f] = true
	}
}

var shapePattern = regexp.MustCompile(`^0*([1-9]\d{0,8}) *[xX×] *0*([1-9]\d{0,8})$`)

// parseShape reads "HxW". Anything else gives the zero Shape.
func parseShape(text string) dataset.Shape {
	m := shapePattern.FindStringSubmatch(text)
	if m == nil {
		return dataset.Shape{}
	}
	return dataset.Shape{Height: atoi(m[1]), Width: atoi(m[2])}
}

func parseRange(text string) (low, high float64) {
	a, b, _ := strings.Cut(text, ":")
	low, errLow := strconv.ParseFloat(a, 32)
	high, errHigh := strconv.ParseFloat(b, 32)
	if errLow != nil || errHigh != nil || math.IsInf(high-low, 0) {
		return 0, 0
	}
	return low, high
}

func parseSeparator(text string) rune {
	switch {
	case oneOf(text, "tab", `\t`, "\t"):
		return '\t'
	case oneOf(text, "space", " "):
		return ' '
	case len(text) == 1 && strings.Contains(",;|:/~^!&*@", text):
		return rune(text[0])
	}
	return 0
}

func oneOf(text string, choices ...string) bool { return slices.Contains(choices, text) }
