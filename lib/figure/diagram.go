package figure

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Diagram draws nodes joined by edges. Neighbouring nodes should stand one
// unit apart; y grows upwards.
type Diagram struct {
	Title string
	Nodes []Node
	Edges []Edge
}

// A Node is a labelled circle, a square, or bare text.
type Node struct {
	X, Y   float64
	Label  string
	Colour Colour // blue by default
	Square bool
	Bare   bool // the label alone
}

// An Edge joins two nodes, given by their indices.
type Edge struct {
	From, To int
	Colour   Colour // grey by default
	Arrow    bool
}

// Layer appends a row of n nodes like first, the first at its position and the
// others to the right. It returns their indices. A label gets each node's
// number, from 1, as a subscript.
func (d *Diagram) Layer(first Node, n int) []int {
	var indices []int
	for i := range n {
		node := first
		node.X += float64(i)
		if node.Label != "" {
			node.Label += subscript(i + 1)
		}
		indices, d.Nodes = append(indices, len(d.Nodes)), append(d.Nodes, node)
	}
	return indices
}

func subscript(n int) string {
	digits := []rune(fmt.Sprint(n))
	for i := range digits {
		digits[i] += '₀' - '0'
	}
	return string(digits)
}

// connect joins every node of from to every node of to.
func (d *Diagram) connect(from, to []int, colour Colour) {
	for _, i := range from {
		for _, j := range to {
			d.Edges = append(d.Edges, Edge{From: i, To: j, Colour: colour})
		}
	}
}

func (d Diagram) validate() error {
	if len(d.Nodes) == 0 {
		return errors.New("the diagram has nothing to draw: add a node")
	}
	for _, n := range d.Nodes {
		if !(math.Abs(n.X) <= 200 && math.Abs(n.Y) <= 200) {
			return fmt.Errorf("node %q stands at (%g, %g): keep nodes within 200 units of the origin", n.Label, n.X, n.Y)
		}
	}
	for _, e := range d.Edges {
		if min(e.From, e.To) < 0 || max(e.From, e.To) >= len(d.Nodes) {
			return fmt.Errorf("an edge joins nodes %d and %d: use indices from 0 to %d", e.From, e.To, len(d.Nodes)-1)
		}
	}
	return nil
}

func circle(centre vg.Point, radius vg.Length) vg.Path {
	const sides = 32
	var path vg.Path
	path.Move(centre.Add(vg.Point{X: radius}))
	for i := 1; i < sides; i++ {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
		path.Line(centre.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(radius)))
	}
	path.Close()
	return path
}

// bounds returns the rectangle that the nodes cover at the given size of a unit.
func (d Diagram) bounds(unit vg.Length) (lo, hi vg.Point) {
	inf := vg.Length(math.Inf(1))
	lo, hi = vg.Point{X: inf, Y: inf}, vg.Point{X: -inf, Y: -inf}
	for _, n := range d.Nodes {
		x, y, half := vg.Length(n.X)*unit, vg.Length(n.Y)*unit, max(unit/2, labelText.Width(n.Label)/2)
		lo = vg.Point{X: min(lo.X, x-half), Y: min(lo.Y, y-unit/2)}
		hi = vg.Point{X: max(hi.X, x+half), Y: max(hi.Y, y+unit/2)}
	}
	return lo, hi
}

func (d Diagram) layout(room vg.Length) box {
	unit := vg.Length(60)
	lo, hi := d.bounds(unit)
	for hi.X-lo.X > room && unit > 12 {
		unit--
		lo, hi = d.bounds(unit)
	}
	radius := unit * 0.36
	return titled(d.Title, box{whole(hi.X - lo.X), whole(hi.Y - lo.Y), func(c draw.Canvas, left, top vg.Length) {
		at := func(n Node) vg.Point {
			return vg.Point{X: left - lo.X + vg.Length(n.X)*unit, Y: top - hi.Y + vg.Length(n.Y)*unit}
		}
		for _, e := range d.Edges {
			e.draw(c, at(d.Nodes[e.From]), at(d.Nodes[e.To]), radius)
		}
		for _, n := range d.Nodes {
			n.draw(c, at(n), radius)
		}
	}}, room)
}

func (n Node) draw(c draw.Canvas, at vg.Point, radius vg.Length) {
	if !n.Bare {
		path := circle(at, radius)
		if n.Square {
			path = rect(at.X-radius, at.Y+radius, 2*radius, 2*radius).Path()
		}
		c.SetColor(mix(white, n.Colour.or(Blue), 0.22))
		c.Fill(path)
		c.SetLineStyle(draw.LineStyle{Color: n.Colour.or(Blue), Width: 1.6})
		c.Stroke(path)
	}
	c.FillText(labelText, at.Add(vg.Point{Y: 1}), n.Label)
}

func (e Edge) draw(c draw.Canvas, from, to vg.Point, radius vg.Length) {
	d := to.Sub(from)
	length := vg.Length(math.Hypot(float64(d.X), float64(d.Y)))
	if e.Arrow && length > 0 {
		along := d.Scale(1 / length)
		across := vg.Point{X: -along.Y, Y: along.X}.Scale(4)
		tip := to.Sub(along.Scale(1.3 * radius))
		to = tip.Sub(along.Scale(9))
		c.FillPolygon(e.Colour.or(Grey), []vg.Point{tip, to.Add(across), to.Sub(across)})
	}
	c.StrokeLines(draw.LineStyle{Color: e.Colour.or(Grey), Width: 1.1}, []vg.Point{from, to})
}
