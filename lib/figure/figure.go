// Package figure describes figures and tables as plain values, and a [Look]
// renders them: a [Figure] to PNG, SVG or PDF, a [Table] to Markdown, CSV or LaTeX, an
// [Animation] to GIF.
//
// Every field but the data is optional. Sizes are in pixels. Figures have a
// white background, so that they read in a dark theme, and legends stand below
// the axes, so that they never cover data. Titles and labels are always plain
// text, never markup.
package figure

import (
	"gonum.org/v1/plot/vg"
)

// An Exhibit is anything that can be shown: a [Figure], a [Table] or an [Animation].
type Exhibit interface {
	// validate reports why the value cannot be rendered.
	validate() error
}

// A Figure is a [Plot], [Bars], [Heat], [Images], [Strips], [Diagram], [Gonum] or [Panels].
type Figure interface {
	Exhibit
	// layout measures a valid figure, which should fit in the given width.
	layout(room vg.Length) box
}

const (
	pageWidth = 940 // about the width of a notebook's output area
	margin    = 10
)

// Floats converts numbers of any type to the float64 that figures take.
func Floats[T ~int | ~int64 | ~uint64 | ~float32 | ~float64](values []T) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = float64(v)
	}
	return out
}
