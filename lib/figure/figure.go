// Package figure describes figures and tables as plain values, and renders
// them: a [Figure] to PNG, SVG or PDF, a [Table] to Markdown, CSV or LaTeX, an
// [Animation] to GIF.
//
// Every field but the data is optional. Sizes are in pixels. Figures have a
// white background, so that they read in a dark theme, and legends stand below
// the axes, so that they never cover data. Titles and labels are always plain
// text, never markup.
package figure

import (
	"errors"
	"fmt"
	"image/png"
	"io"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// An Exhibit is anything that can be shown: a [Figure], a [Table] or an [Animation].
type Exhibit interface {
	// validate reports why the value cannot be rendered.
	validate() error
}

// A Figure is a [Plot], [Bars], [Heat], [Images], [Strips], [Diagram] or [Panels].
type Figure interface {
	Exhibit
	// layout measures a valid figure, which should fit in the given width.
	layout(room vg.Length) box
}

const (
	pageWidth = 940 // about the width of a notebook's output area
	margin    = 10
)

// WritePNG renders f as a PNG of at most 256 colours, which keeps notebooks small.
func WritePNG(w io.Writer, f Figure) error {
	b, err := page(f)
	if err != nil {
		return err
	}
	return png.Encode(w, quantise(rasterise(b).Image()))
}

// WriteSVG renders f as SVG.
func WriteSVG(w io.Writer, f Figure) error {
	b, err := page(f)
	if err != nil {
		return err
	}
	c := vgsvg.New(b.w, b.h)
	b.draw(draw.New(c), 0, b.h)
	_, err = c.WriteTo(w)
	return err
}

// WritePDF renders f as a PDF of one page.
func WritePDF(w io.Writer, f Figure) error {
	b, err := page(f)
	if err != nil {
		return err
	}
	c := vgpdf.New(b.w, b.h)
	b.draw(draw.NewCanvas(pdfCanvas{c}, b.w, b.h), 0, b.h)
	_, err = c.WriteTo(w)
	return err
}

// page lays f out on white, with a margin.
func page(f Figure) (box, error) {
	if f == nil {
		return box{}, errors.New("figure: the figure is nil; give a Plot, Bars, Heat, Images, Strips, Diagram or Panels")
	}
	if err := f.validate(); err != nil {
		return box{}, fmt.Errorf("figure: %w", err)
	}
	return onWhite(f.layout(pageWidth)), nil
}

func rasterise(b box) *vgimg.Canvas {
	c := vgimg.NewWith(vgimg.UseWH(b.w, b.h), vgimg.UseDPI(72)) // one point a pixel
	b.draw(draw.New(c), 0, b.h)
	return c
}

// Floats converts numbers of any type to the float64 that figures take.
func Floats[T ~int | ~int64 | ~uint64 | ~float32 | ~float64](values []T) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = float64(v)
	}
	return out
}
