package figure

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/samber/lo"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Series is one curve, one cloud of points, or one bar in each group.
// A value that is NaN or infinite leaves a gap.
type Series struct {
	Name string    // for the legend; series with no name stay out of it
	X    []float64 // 1, 2, 3, … by default; 0, 1, 2, … goes with an axis of Names
	Y    []float64
	// Err draws error bars from Y − Err to Y + Err.
	Err []float64
	// Low and High draw a shaded band.
	Low, High []float64
	// Labels are written beside the points.
	Labels []string
	Style  Style
	Colour Colour
	Dashed bool
	Notes  []string // sentences for the small print below the figure, such as what was measured
}

// A Style says how a series is drawn. The zero value is a line, with markers
// if the points are few.
type Style int

// The styles of a series.
const (
	Line   Style = iota + 1 // a line without markers
	Points                  // markers without a line
)

// Add appends the point (x, y).
func (s *Series) Add(x, y float64) { s.X, s.Y = append(s.X, x), append(s.Y, y) }

// Histogram returns the outline of a histogram of the finite values, in bins
// of equal width (at least one). Its heights are densities: the area is 1.
func Histogram(name string, values []float64, bins int) Series {
	s := Series{Name: name, Style: Line}
	values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !finite(v) })
	if len(values) == 0 {
		return s
	}
	bins = max(bins, 1)
	lo, hi := slices.Min(values), slices.Max(values)
	if lo == hi {
		lo, hi = lo-0.5, hi+0.5
	}
	width := (hi - lo) / float64(bins)
	density := make([]float64, bins)
	for _, v := range values {
		density[min(int((v-lo)/width), bins-1)] += 1 / (width * float64(len(values)))
	}
	s.Add(lo, 0)
	for i, d := range density {
		s.Add(lo+float64(i)*width, d)
		s.Add(lo+float64(i+1)*width, d)
	}
	s.Add(hi, 0)
	s.Low, s.High = make([]float64, len(s.Y)), s.Y
	return s
}

func (s Series) validate() error {
	fields := []string{"X", "Err", "Low", "High", "Labels"}
	for i, n := range []int{len(s.X), len(s.Err), len(s.Low), len(s.High), len(s.Labels)} {
		if n != 0 && n != len(s.Y) {
			return fmt.Errorf("series %q has %d values in Y and %d in %s: give one for each point", s.Name, len(s.Y), n, fields[i])
		}
	}
	if len(s.Low) != len(s.High) {
		return fmt.Errorf("series %q has half a band: give both Low and High", s.Name)
	}
	return nil
}

func (s Series) xs() []float64 {
	if len(s.X) == 0 {
		return counting(1, len(s.Y))
	}
	return s.X
}

// bounds returns the ends of the band and of the error bars.
func (s Series) bounds() (low, high []float64) {
	low, high = slices.Clone(s.Low), slices.Clone(s.High)
	for i, e := range s.Err {
		low, high = append(low, s.Y[i]-e), append(high, s.Y[i]+e)
	}
	return low, high
}

// entry returns the look of the series at position i of its plot.
func (s Series) entry(i int) entry {
	e := entry{name: s.Name, colour: s.Colour.or(Colour(i + 1)), dashed: s.Dashed, band: len(s.Low) > 0}
	if s.Style != Points {
		e.width = 2
	}
	if s.Style == Points || s.Style != Line && len(s.Y) <= 20 {
		e.marker = 1 + max(0, slices.Index(palette, e.colour)) // shapes tell series apart in print
	}
	return e
}

func translucent(c color.RGBA) color.Color { return color.NRGBA{c.R, c.G, c.B, 50} }

func (s Series) drawBand(a area, look entry) {
	xs := s.xs()
	var lower, upper []vg.Point
	for i := range s.Low {
		low, okLow := a.at(xs[i], s.Low[i])
		high, okHigh := a.at(xs[i], s.High[i])
		if okLow && okHigh {
			lower, upper = append(lower, low), append(upper, high)
		}
	}
	if slices.Reverse(upper); len(upper) > 1 {
		a.FillPolygon(translucent(look.colour), a.ClipPolygonXY(append(lower, upper...)))
	}
}

func (s Series) draw(a area, look entry) (marks []mark) {
	xs := s.xs()
	runs := [][]vg.Point{nil}
	for i, y := range s.Y {
		if p, ok := a.at(xs[i], y); ok {
			runs[len(runs)-1] = append(runs[len(runs)-1], p)
		} else {
			runs = append(runs, nil)
		}
	}
	for _, run := range runs {
		if look.width > 0 && len(run) > 1 {
			a.line(look.line(), run...)
		}
	}
	for i, e := range s.Err {
		errorBar(a, look.colour, xs[i], s.Y[i], e)
	}
	radius := vg.Length(4)
	if len(s.Y) > 100 {
		radius = 2
	}
	for i, y := range s.Y {
		if p, ok := a.at(xs[i], y); ok && a.Contains(p) {
			look.drawMarker(a.Canvas, p, radius)
			marks = append(marks, mark{p, lo.NthOrEmpty(s.Labels, i)})
		}
	}
	return marks
}

// A mark is a point that was drawn, with its label if it has one.
type mark struct {
	vg.Point
	label string
}

// writeLabels puts each label in the nearest place round its point that covers no point and no other label,
// and lies inside the plot. One that has to stand further off gets a line to its point.
func writeLabels(a area, marks []mark) {
	covered := func(centre vg.Point, w, h vg.Length) image.Rectangle {
		return image.Rect(int(centre.X-w/2), int(centre.Y-h/2), int(centre.X+w/2), int(centre.Y+h/2))
	}
	inside := image.Rect(int(a.Min.X), int(a.Min.Y), int(a.Max.X), int(a.Max.Y)+6)
	taken := lo.Map(marks, func(m mark, _ int) image.Rectangle { return covered(m.Point, 8, 8) })
	for _, m := range lo.Filter(marks, func(m mark, _ int) bool { return m.label != "" }) {
		const around, rings = 8, 8
		w, h := smallText.Width(m.label)+2, smallText.Height(m.label)
		for try := range around*rings + 1 { // the last try is the first again, for when nothing is free
			sin, cos := math.Sincos(2 * math.Pi * float64(try+1) / around)
			way, gap := vg.Point{X: vg.Length(math.Round(cos)), Y: vg.Length(math.Round(sin))}, 5+12*vg.Length(try/around%rings)
			near := m.Add(way.Scale(gap))
			centre := near.Add(vg.Point{X: way.X * w / 2, Y: way.Y * h / 2})
			if place := covered(centre, w, h); try == around*rings || place.In(inside) && !slices.ContainsFunc(taken, place.Overlaps) {
				if taken = append(taken, place); gap > 5 {
					a.line(draw.LineStyle{Color: noteText.Color, Width: 0.5}, m.Point, near)
				}
				a.FillText(smallText, centre, m.label)
				break
			}
		}
	}
}

func errorBar(a area, colour color.Color, x, y, e float64) {
	high, ok := a.at(x, y+math.Abs(e))
	if !ok || e == 0 {
		return
	}
	low, ok := a.at(x, y-math.Abs(e))
	if !ok { // below zero on a logarithmic axis
		low = vg.Point{X: high.X, Y: a.Min.Y - 1}
	}
	style, half := draw.LineStyle{Color: colour, Width: 1.2}, vg.Point{X: 3}
	a.line(style, low, high)
	a.line(style, low.Sub(half), low.Add(half))
	a.line(style, high.Sub(half), high.Add(half))
}
