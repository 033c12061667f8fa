package figure

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Heat draws a matrix as colours, row 0 at the top, beside a colour bar.
type Heat struct {
	Title string
	// X and Y give a Label, and may give Names for the columns and the rows.
	X, Y   Axis
	Values *matrix.Matrix
	// Label says what the colour measures.
	Label string
	// Min and Max are the ends of the colour bar. If they are equal, it fits the values.
	Min, Max float64
	// Signed draws zero white, negative values blue and positive ones orange.
	Signed bool
	// Format, such as "%.2f", writes each value in its cell.
	Format        string
	Width, Height int
}

// Grid makes a matrix of rows of numbers, for [Heat]. Short rows end in NaN.
func Grid[T ~int | ~float32 | ~float64](rows [][]T) *matrix.Matrix {
	cols := 0
	for _, row := range rows {
		cols = max(cols, len(row))
	}
	m := &matrix.Matrix{Rows: len(rows), Cols: cols, Data: slices.Repeat([]float32{float32(math.NaN())}, len(rows)*cols)}
	for i, row := range rows {
		for j, v := range row {
			m.Data[i*cols+j] = float32(v)
		}
	}
	return m
}

func empty(m *matrix.Matrix) bool { return m == nil || m.Rows == 0 || m.Cols == 0 }

func (h Heat) validate() error {
	if empty(h.Values) {
		return errors.New("the heat map has nothing to draw: set Values")
	}
	if x, y := len(h.X.Names), len(h.Y.Names); x != 0 && x != h.Values.Cols || y != 0 && y != h.Values.Rows {
		return fmt.Errorf("the heat map has %d rows and %d columns, but %d and %d names: give one name each, or none", h.Values.Rows, h.Values.Cols, y, x)
	}
	if !finite(h.Min) || !finite(h.Max) || h.Min > h.Max {
		return fmt.Errorf("the colour bar runs from %g to %g: make Min less than Max, or leave both zero", h.Min, h.Max)
	}
	return nil
}

// extent returns the least and the greatest finite value, always apart.
func extent(values []float32, symmetric bool) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if finite(float64(v)) {
			lo, hi = min(lo, float64(v)), max(hi, float64(v))
		}
	}
	if lo > hi {
		lo, hi = 0, 0
	}
	if symmetric {
		hi = cmp.Or(max(-lo, hi), 1)
		return -hi, hi
	}
	if lo == hi {
		hi += max(1, math.Abs(hi))
	}
	return lo, hi
}

// scale returns the colours and the values at their two ends.
func (h Heat) scale() (r ramp, lo, hi float64) {
	lo, hi = h.Min, h.Max
	if lo == hi {
		lo, hi = extent(h.Values.Data, h.Signed)
	}
	if h.Signed {
		return signs, -max(-lo, hi), max(-lo, hi)
	}
	return blues, lo, hi
}

// paint draws values, row by row, as an image of the given width.
func paint(values []float32, width int, r ramp, lo, hi float64) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, width, (len(values)+width-1)/width))
	for i, v := range values {
		img.SetRGBA(i%width, i/width, r.at((float64(v)-lo)/(hi-lo)))
	}
	return img
}

// cellAxis styles an axis whose ticks are the indices of n cells.
func cellAxis(a Axis, to *plot.Axis, n int, length vg.Length) {
	cells := Axis{Label: a.Label, Names: a.Names}
	if len(a.Names) == 0 {
		cells.Ticks = roundTicks(0, float64(n), min(n, max(3, int(length/45))))
	}
	cells.apply(to, -0.5, float64(n)-0.5, 0)
}

func (h Heat) layout(room vg.Length) box {
	m := h.Values
	r, lo, hi := h.scale()
	const barRoom, axisRoom = 80, 50
	w := max(150, vg.Length(cmp.Or(h.Width, int(min(room, 620))))-barRoom)
	aspect := vg.Length(min(max(float64(m.Rows)/float64(m.Cols), 0.3), 1))
	height := max(120, vg.Length(cmp.Or(h.Height, int(min((w-axisRoom)*aspect, 400)+axisRoom))))
	if h.Width == 0 && h.Height == 0 {
		w = min(w, whole((height-axisRoom)/aspect)+axisRoom+widest(smallText, h.Y.Names))
	}
	g := plot.New()
	cellAxis(h.X, &g.X, m.Cols, w)
	cellAxis(h.Y, &g.Y, m.Rows, height)
	g.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
	height += slant(&g.X, h.X.Names, w-axisRoom)
	g.Add(painter(func(a area) {
		picture(a.Canvas, a.Rectangle, paint(m.Data, m.Cols, r, lo, hi))
		if h.Format != "" {
			h.writeValues(a)
		}
	}))
	return titled(h.Title, beside(4, plotBox(g, w, height), colourBar(r, lo, hi, h.Label, height-axisRoom)), w+barRoom)
}

func (h Heat) writeValues(a area) {
	r, lo, hi := h.scale()
	for i, v := range Floats(h.Values.Data) {
		style := smallText
		if r.at((v-lo)/(hi-lo)).G < 135 {
			style.Color = white
		}
		if p, _ := a.at(float64(i%h.Values.Cols), float64(i/h.Values.Cols)); finite(v) {
			a.FillText(style, p, fmt.Sprintf(h.Format, v))
		}
	}
}

func colourBar(r ramp, lo, hi float64, label string, h vg.Length) box {
	const barWidth, inset = 12, 6
	ticks := Axis{}.ticks(lo, hi, 6)
	var numbers vg.Length
	for _, t := range ticks {
		numbers = max(numbers, whole(smallText.Width(t.Label)))
	}
	return box{barWidth + numbers + 26, h + 2*inset, func(c draw.Canvas, left, top vg.Length) {
		levels := make([]float32, 65)
		for i := range levels {
			levels[i] = 1 - float32(i)/64
		}
		bar := rect(left, top-inset, barWidth, h)
		picture(c, bar, paint(levels, 1, r, 0, 1))
		c.SetLineStyle(draw.LineStyle{Color: noteText.Color, Width: 0.5})
		c.Stroke(bar.Path())
		for _, t := range ticks {
			y := bar.Min.Y + h*vg.Length((t.Value-lo)/(hi-lo))
			c.FillText(aligned(smallText, draw.XLeft, draw.YCenter), vg.Point{X: bar.Max.X + 4, Y: y}, t.Label)
		}
		upright := labelText
		upright.Rotation = math.Pi / 2
		c.FillText(upright, vg.Point{X: bar.Max.X + numbers + 17, Y: bar.Min.Y + h/2}, label)
	}}
}
