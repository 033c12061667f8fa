package figure

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Strips draws film strips one above the other. Its fields mean what those of [Images] do.
type Strips struct {
	Title        string
	Rows         []Strip
	Shape        dataset.Shape
	ColumnLabels []string
	Signed       bool
	Zoom         int
	Notes        []string // sentences for the small print below the figure
}

// A Strip is a sequence of pictures, one in each row of X.
type Strip struct {
	Label  string
	X      *matrix.Matrix
	Labels []string // one below each picture
}

// Add appends a strip.
func (s *Strips) Add(label string, x *matrix.Matrix) {
	s.Rows = append(s.Rows, Strip{Label: label, X: x})
}

const tileGap = 2

func (s Strips) validate() error {
	if len(s.Rows) == 0 {
		return errors.New("there are no strips to draw: add one")
	}
	for _, row := range s.Rows {
		if err := (Images{X: row.X, Shape: s.Shape, Labels: row.Labels}).validate(); err != nil {
			return fmt.Errorf("strip %q: %w", row.Label, err)
		}
	}
	return nil
}

// tileSize returns the size of one picture, when so many stand side by side in the room.
func (s Strips) tileSize(room vg.Length, columns int) (w, h vg.Length) {
	each := max(8, float64(room)/float64(columns)-tileGap)
	if s.Shape.Height <= 1 {
		return vg.Length(math.Floor(min(max(each, 24), 220))), 48
	}
	width, height := float64(s.Shape.Width), float64(s.Shape.Height)
	zoom := min(each/width, max(1, 112/max(width, height)), max(1, 900/height/float64(len(s.Rows))))
	switch {
	case s.Zoom > 0:
		zoom = float64(s.Zoom)
	case zoom >= 2:
		zoom = math.Floor(zoom)
	case max(width, height) <= 64: // small pictures have no pixel to spare
		zoom = max(1, math.Floor(2*zoom)/2)
	}
	return whole(vg.Length(width * zoom)), whole(vg.Length(height * zoom))
}

func (s Strips) layout(room vg.Length) box {
	var names []string
	columns := 0
	for _, row := range s.Rows {
		names, columns = append(names, row.Label), max(columns, row.X.Rows)
	}
	indent := widest(labelText, names)
	if indent > 0 {
		indent += 8
	}
	w, h := s.tileSize(room-indent, columns)
	total := indent + vg.Length(columns)*(w+tileGap)
	captions := func(labels []string) box {
		labels = labels[:min(len(labels), columns)]
		style := smallText
		if long := widest(style, labels); long > w { // shrink rather than collide
			style.Font.Size = max(8, style.Font.Size*w/long)
		}
		height := tallest(style, labels)
		return box{total, height, func(c draw.Canvas, left, top vg.Length) {
			for j, label := range labels {
				c.FillText(style, vg.Point{X: left + indent + vg.Length(j)*(w+tileGap) + w/2, Y: top - height/2 + 1}, label)
			}
		}}
	}
	parts := []box{captions(s.ColumnLabels)}
	for _, row := range s.Rows {
		parts = append(parts, box{total, h, func(c draw.Canvas, left, top vg.Length) {
			c.FillText(aligned(labelText, draw.XRight, draw.YCenter), vg.Point{X: left + indent - 8, Y: top - h/2}, row.Label)
			for j := range row.X.Rows {
				s.drawTile(c, rect(left+indent+vg.Length(j)*(w+tileGap), top, w, h), row.X.Row(j))
			}
		}}, captions(row.Labels))
	}
	return titled(s.Title, above(tileGap, parts...), room)
}

func (s Strips) drawTile(c draw.Canvas, r vg.Rectangle, values []float32) {
	colours, lo, hi := greys, 0.0, 1.0
	if s.Signed {
		colours = signs
		lo, hi = extent(values, true)
	}
	if s.Shape.Height > 1 {
		if edge := (vg.Point{X: 1, Y: 1}); s.Signed { // a frame, since zero is as white as the page
			fill(c, mix(white, Grey.or(0), 0.4), vg.Rectangle{Min: r.Min.Sub(edge), Max: r.Max.Add(edge)})
		}
		picture(c, r, paint(values, s.Shape.Width, colours, lo, hi))
		return
	}
	fill(c, mix(white, Grey.or(0), 0.12), r)
	y := func(v float64) vg.Length {
		return r.Min.Y + 2 + (r.Size().Y-4)*vg.Length(min(max((v-lo)/(hi-lo), 0), 1))
	}
	step := r.Size().X / vg.Length(len(values))
	var curve []vg.Point
	for j, v := range Floats(values) {
		x := r.Min.X + step*vg.Length(j)
		switch {
		case !finite(v):
		case s.Shape.Height == 1:
			curve = append(curve, vg.Point{X: x + step/2, Y: y(v)})
		default: // features in no order: a line between them would mean nothing
			fill(c, Blue.or(0), rect(x+step/10, y(v), step*0.8, y(v)-y(0)))
		}
	}
	if len(curve) > 1 {
		c.StrokeLines(draw.LineStyle{Color: Blue.or(0), Width: 1.2}, curve)
	}
}
