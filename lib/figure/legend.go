package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// An entry is the look of a series, and its line in the legend.
type entry struct {
	name              string
	colour            color.RGBA
	width             vg.Length // of the line; 0 for none
	marker            int       // 0 for none
	dashed, band, bar bool
}

// A chart is a figure whose legend can be drawn apart, for panels to share.
type chart interface {
	Exhibit
	axes(room vg.Length) axes
	legend() []entry
}

func withLegend(c chart, room vg.Length) box {
	body := c.axes(room).box()
	return above(6, body, legendBox(c.legend(), body.w))
}

func (e entry) line() draw.LineStyle {
	style := draw.LineStyle{Color: e.colour, Width: e.width}
	if e.dashed {
		style.Dashes = []vg.Length{6, 4}
	}
	return style
}

// markers are polygons around the origin, of about equal area. The first is a circle.
var markers = [][]vg.Point{
	nil,
	{{X: -0.9, Y: -0.9}, {X: 0.9, Y: -0.9}, {X: 0.9, Y: 0.9}, {X: -0.9, Y: 0.9}},
	{{X: -1.2, Y: -0.8}, {X: 1.2, Y: -0.8}, {Y: 1.3}},
	{{X: -1.25}, {Y: -1.25}, {X: 1.25}, {Y: 1.25}},
	{{X: -1.2, Y: 0.8}, {X: 1.2, Y: 0.8}, {Y: -1.3}},
}

func (e entry) drawMarker(c draw.Canvas, at vg.Point, radius vg.Length) {
	if e.marker == 0 {
		return
	}
	var corners []vg.Point
	for _, p := range markers[(e.marker-1)%len(markers)] {
		corners = append(corners, at.Add(p.Scale(radius)))
	}
	if corners == nil {
		c.SetColor(e.colour)
		c.Fill(circle(at, radius))
		return
	}
	c.FillPolygon(e.colour, corners)
}

// Thumbnail draws the sample of a series that stands before its name.
func (e entry) Thumbnail(c *draw.Canvas) {
	left, right, middle := c.Min.X, c.Max.X, c.Center()
	if e.band {
		fill(*c, translucent(e.colour), rect(left, middle.Y+6, right-left, 12))
	}
	if e.bar {
		fill(*c, e.colour, rect(right-14, middle.Y+6, 14, 12))
	}
	if e.width > 0 {
		c.StrokeLine2(e.line(), left, middle.Y, right, middle.Y)
	}
	e.drawMarker(*c, middle, 4)
}

func (e entry) box() box {
	const key, h = 26, 18
	return box{key + 6 + whole(labelText.Width(e.name)), h, func(c draw.Canvas, left, top vg.Length) {
		e.Thumbnail(&draw.Canvas{Canvas: c.Canvas, Rectangle: rect(left, top, key, h)})
		c.FillText(aligned(labelText, draw.XLeft, draw.YCenter), vg.Point{X: left + key + 6, Y: top - h/2 + 1}, e.name)
	}}
}

// legendBox sets the named entries in rows, each name once.
func legendBox(entries []entry, room vg.Length) box {
	const gap = 18
	var rows, row []box
	seen := []string{""}
	for _, e := range entries {
		if slices.Contains(seen, e.name) {
			continue
		}
		seen = append(seen, e.name)
		if len(row) > 0 && beside(gap, row...).w+gap+e.box().w > room {
			rows, row = append(rows, beside(gap, row...)), nil
		}
		row = append(row, e.box())
	}
	return above(2, append(rows, beside(gap, row...))...)
}
