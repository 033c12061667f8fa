package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Coding says how the values in a user's file become the numbers that a model works on, and how to get back.
//
// It is decided once, from the training file, and the model keeps it. Later files are read through it, so the
// result for a row never depends on the other rows of its file.
type Coding struct {
	Columns []string // the names in the file's header, or nil if it has none
	Kinds   []Kind   // for each feature; nil for images

	// Low and High hold, for each feature, the values in the file that become 0 and 1.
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
	TwoLevel Kind = "two-level" // only its Low and its High, such as −1 and 1
	Whole    Kind = "whole"     // whole numbers from its Low to its High, such as counts or ratings
	Real     Kind = "real"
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

	Transposed Storage `json:"transposed,omitzero"` // the kind of file whose images lie column by column
	Resized    Shape   `json:"resized,omitzero"`    // the size of the images in the file, if they were resized
}

// Storage is the way in which a file holds images.
type Storage string

// The ways to hold images.
const (
	AsRows     Storage = "rows"     // one image in each row of a table
	AsArray    Storage = "array"    // an array with an axis for the height and one for the width
	AsPictures Storage = "pictures" // PNG files and the like
)

// GreyLevels returns the coding of images whose values run from 0 to 1 already.
func GreyLevels(shape Shape) *Coding {
	n := shape.Height * shape.Width
	return &Coding{Low: make([]float32, n), High: slices.Repeat([]float32{1}, n), Shape: shape, Images: true}
}

// FullScale reports whether all features have the range of an image format: 0 to 1, to 255 or to 65,535.
func (c *Coding) FullScale() bool {
	return len(c.Low) > 0 && slices.Min(c.Low) == 0 && slices.Max(c.Low) == 0 &&
		slices.Min(c.High) == slices.Max(c.High) && slices.Contains([]float32{1, 255, 65535}, c.High[0])
}

// EncodeInPlace turns rows in the file's units into (x − Low)/(High − Low).
// It returns how many values lay outside that range. Those are kept as they are, unless the coding is Clipped.
func (c *Coding) EncodeInPlace(x *matrix.Matrix) (outside int) {
	const rounding = 1e-6
	for r := range x.Rows {
		row := x.Row(r)
		for j, v := range row {
			low, width := float64(c.Low[j]), float64(c.High[j])-float64(c.Low[j])
			scaled := (float64(v) - low) / cmp.Or(width, 1)
			if scaled < 0 || scaled > 1 {
				beyond := scaled < -rounding || scaled > 1+rounding
				if beyond {
					outside++
				}
				if c.Clipped || !beyond {
					scaled = min(max(scaled, 0), 1)
				}
			}
			row[j] = float32(scaled)
		}
	}
	return outside
}

// Decode returns a model's output in the file's units. Pixels are kept within their range.
func (c *Coding) Decode(x *matrix.Matrix) *matrix.Matrix {
	out := x.Clone()
	for i, v := range out.Data {
		if c.Images {
			v = min(max(v, 0), 1)
		}
		low, high := float64(c.Low[i%x.Cols]), float64(c.High[i%x.Cols])
		out.Data[i] = float32(low + float64(v)*(high-low))
	}
	return out
}

// DecodeSamples is Decode with each value moved to the nearest that its column can take.
// A Gaussian unit may draw 1.9 for a column that holds only 0, 1 and 2.
func (c *Coding) DecodeSamples(x *matrix.Matrix) *matrix.Matrix {
	out := c.Decode(x)
	for i := 0; i < len(out.Data) && c.Kinds != nil; i++ {
		switch j := i % x.Cols; {
		case c.Kinds[j] == TwoLevel && x.Data[i] < 0.5:
			out.Data[i] = c.Low[j]
		case c.Kinds[j] == TwoLevel:
			out.Data[i] = c.High[j]
		case c.Kinds[j] == Whole:
			out.Data[i] = min(max(float32(math.Floor(float64(out.Data[i])+0.5)), c.Low[j]), c.High[j])
		}
	}
	return out
}

// CheckLevels names the first cell of the encoded rows x that is neither of the levels of a two-level column.
// A binary unit has no state for it. Where the levels are 0 and 1, a value between is a probability, and passes.
func (c *Coding) CheckLevels(x *matrix.Matrix) error {
	for i := 0; i < len(x.Data) && c.Kinds != nil; i++ {
		j, v := i%x.Cols, x.Data[i]
		probability := c.Low[j] == 0 && c.High[j] == 1 && v > 0 && v < 1
		if c.Kinds[j] == TwoLevel && v != 0 && v != 1 && !probability {
			return fmt.Errorf("%s, but in training that column held only %g and %g: write it in the same way", c.Cell(x, i), c.Low[j], c.High[j])
		}
	}
	return nil
}

// Cell describes x.Data[i] as its file has it, for a message.
func (c *Coding) Cell(x *matrix.Matrix, i int) string {
	j := i % x.Cols
	column := fmt.Sprint(j + 1)
	if c.Columns != nil && c.Source.Transposed == "" {
		column = fmt.Sprintf("%q", c.Columns[j])
	}
	value := c.Low[j] + x.Data[i]*cmp.Or(c.High[j]-c.Low[j], 1)
	return fmt.Sprintf("example %d (counted from 1) has the value %.6g in column %s", i/x.Cols+1, value, column)
}

// Check says what is wrong with a coding for examples of n values, such as one from a damaged file.
func (c *Coding) Check(n int) error {
	if h, w := c.Shape.Height, c.Shape.Width; (h != 0 || w != 0) && (h < 1 || n%h != 0 || n/h != w) {
		return fmt.Errorf("the shape %d×%d does not fit %d visible units", h, w, n)
	}
	if (c.Low != nil || c.High != nil || c.Kinds != nil) && (len(c.Low) != n || len(c.High) != n) {
		return fmt.Errorf("the data's range needs %d low and high values; it has %d and %d", n, len(c.Low), len(c.High))
	}
	if c.Columns != nil && len(c.Columns) != n || c.Kinds != nil && len(c.Kinds) != n {
		return fmt.Errorf("the data's %d columns have %d names and %d kinds", n, len(c.Columns), len(c.Kinds))
	}
	for j, low := range c.Low {
		if width := float64(c.High[j]) - float64(low); !(width >= 0) || math.IsInf(width, 0) {
			return fmt.Errorf("data_low and data_high give feature %d the range %g to %g", j+1, low, c.High[j])
		}
	}
	for j, kind := range c.Kinds {
		if kind != TwoLevel && kind != Whole && kind != Real {
			return fmt.Errorf("column %d is of the unknown kind %q", j+1, kind)
		}
	}
	if c.Binarized && !(c.Threshold >= 0 && c.Threshold < 255) {
		return fmt.Errorf("binarize is %g, which is no grey level from 0 to below 255", c.Threshold)
	}
	return nil
}
