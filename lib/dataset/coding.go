package dataset

import "slices"

// A Coding says how the values in a user's file become the numbers that a model works on, and how to get back.
//
// It is decided once, from the training file, and the model keeps it. Later files are read through it, so the
// result for a row never depends on the other rows of its file.
type Coding struct {
	Columns []string // the names in the file's header, or nil if it has none
	Kinds   []Kind   // for each column; nil for images
	// Levels holds, for each column of categories, their names. It is nil if all the columns hold plain numbers.
	Levels [][]string

	// Low and High hold, for each column, the values in the file that become 0 and 1.
	// In a column that has Levels, a cell's value is its place among them.
	Low, High []float32
	Clipped   bool // whether values beyond that range count as its ends

	Shape   Shape
	Guessed bool // whether Shape was guessed from the length of the rows; it then serves only for drawing
	Images  bool // whether the examples are pictures, whose values are grey levels

	Binarized bool    // whether the values were then cut to 0 or 1,
	Threshold float64 // and above which grey level, of 0 to 255, they are 1
	Drawn     bool    // whether each was drawn as 0 or 1 instead, with its own probability

	Source Source
}

// A Kind says which values a column takes.
type Kind string

// The kinds of column.
const (
	TwoLevel    Kind = "two-level"   // only its Low and its High, such as −1 and 1, or no and yes
	Categorical Kind = "categorical" // one of three or more Levels
	Whole       Kind = "whole"       // a real column that holds only whole numbers, such as counts
	Real        Kind = "real"
)

// A Source records what was decided in reading the training file, where a few later rows might not show it.
type Source struct {
	Skipped    []int  `json:"skipped,omitzero"`    // the file's columns, from 0, that held labels or were left out
	Headerless bool   `json:"headerless,omitzero"` // whether it was text with no row of names
	Decimal    string `json:"decimal,omitzero"`    // its decimal mark
	Base       string `json:"base,omitzero"`       // for LIBSVM text, the index of the first feature
	Array      string `json:"array,omitzero"`      // the array that was chosen by name
	Examples   string `json:"examples,omitzero"`   // the axis that counted the examples
	Fold       int    `json:"fold,omitzero"`

	Transposed string `json:"transposed,omitzero"` // the kind of file whose images lie column by column: rows, array or pictures
	Resized    Shape  `json:"resized,omitzero"`    // the size of the images in the file, if they were resized
}

// GreyLevels returns the coding of images whose values run from 0 to 1 already.
func GreyLevels(shape Shape) *Coding {
	n := shape.Height * shape.Width
	return &Coding{Low: make([]float32, n), High: slices.Repeat([]float32{1}, n), Shape: shape, Images: true}
}

// FullScale reports whether all features have the range of an image format: 0 to 1, to 255 or to 65,535.
func (c *Coding) FullScale() bool {
	return len(c.Low) > 0 && c.Levels == nil && slices.Min(c.Low) == 0 && slices.Max(c.Low) == 0 &&
		slices.Min(c.High) == slices.Max(c.High) && slices.Contains([]float32{1, 255, 65535}, c.High[0])
}
