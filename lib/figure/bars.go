package figure

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Bars draws groups of bars, one bar of each series in every group.
type Bars struct {
	Title string
	// X.Names names the groups; by default they are numbered from 1. Y starts at zero unless set.
	X, Y Axis
	// Series give the heights Y, and may give Name, Err and Colour.
	Series []Series
	Rules  []Rule
	// Format, such as "%.2f", writes each value above its bar.
	Format        string
	Width, Height int

	fill bool
}

// Add appends series to the chart.
func (b *Bars) Add(series ...Series) { b.Series = append(b.Series, series...) }

func (b Bars) validate() error {
	if err := (Plot{X: b.X, Y: b.Y, Series: b.Series}).validate(); err != nil {
		return err
	}
	n := len(b.groups())
	if n == 0 {
		return errors.New("the bars have no heights: fill each series' Y")
	}
	for _, s := range b.Series {
		if len(s.Y) != n {
			return fmt.Errorf("series %q has %d bars for %d groups: give one a group, NaN where there is none", s.Name, len(s.Y), n)
		}
	}
	return nil
}

func (b Bars) groups() []string {
	if len(b.X.Names) > 0 {
		return b.X.Names
	}
	var names []string
	for _, x := range b.Series[0].xs() {
		names = append(names, number(x))
	}
	return names
}

func (b Bars) layout(room vg.Length) box { return withLegend(b, room) }

func (b Bars) legend() []entry {
	var entries []entry
	for i, s := range b.Series {
		entries = append(entries, entry{name: s.Name, colour: s.Colour.or(Colour(i + 1)), bar: true})
	}
	return append(entries, Plot{Rules: b.Rules}.legend()...)
}

func (b Bars) axes(room vg.Length) axes {
	p := Plot{Title: b.Title, X: Axis{Label: b.X.Label, Names: b.groups()}, Y: b.Y, Rules: b.Rules, Width: b.Width, Height: b.Height, fill: b.fill}
	p.Y.Zero = true
	var ys []float64
	for _, s := range b.Series {
		low, high := s.bounds()
		ys = slices.Concat(ys, s.Y, low, high)
	}
	if b.Format != "" {
		_, hi := p.Y.span(ys)
		ys = append(ys, hi+0.02*math.Abs(hi)) // room for the values
	}
	return p.frame(room, []float64{0}, ys, func(a area) {
		width := 0.8 / float64(len(b.Series))
		for i, s := range b.Series {
			for group := range s.Y {
				b.drawBar(a, i, group, float64(group)-0.4+width*(float64(i)+0.5), width)
			}
		}
	})
}

func (b Bars) drawBar(a area, series, group int, x, width float64) {
	s := b.Series[series]
	y, e := s.Y[group], 0.0
	end, ok := a.at(x+0.47*width, y)
	if !ok {
		return
	}
	base, _ := a.at(x-0.47*width, max(0, a.plot.Y.Min))
	corners := []vg.Point{base, {X: end.X, Y: base.Y}, end, {X: base.X, Y: end.Y}}
	a.FillPolygon(s.Colour.or(Colour(series+1)), a.ClipPolygonXY(corners))
	if len(s.Err) > 0 && finite(s.Err[group]) {
		e = math.Abs(s.Err[group])
		errorBar(a, ink, x, y, e)
	}
	if top, ok := a.at(x, max(y+e, 0)); ok && b.Format != "" && a.Contains(top) {
		a.FillText(aligned(smallText, draw.XCenter, draw.YBottom), top.Add(vg.Point{Y: 5}), fmt.Sprintf(b.Format, y))
	}
}
