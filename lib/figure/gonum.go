package figure

import (
	"errors"
	"fmt"

	"github.com/samber/lo"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Gonum makes a figure of one of gonum's plots, so that it can stand in [Panels] or have a size of its own.
type Gonum struct {
	Plot          *plot.Plot
	Width, Height int
}

func (g Gonum) validate() error {
	return lo.Ternary(g.Plot == nil, errors.New("the gonum plot is nil: get one from plot.New"), nil)
}

func (g Gonum) layout(room vg.Length) box {
	w, h := size(g.Width, g.Height, room)
	return plotBox(new(*g.Plot), w, h)
}

// Gonum returns the plot as one of gonum's, with its title and legend, to be adjusted or added to.
func (p Plot) Gonum() (*plot.Plot, error) { return toGonum(p) }

// Gonum is [Plot.Gonum] for bars.
func (b Bars) Gonum() (*plot.Plot, error) { return toGonum(b) }

func toGonum(c chart) (*plot.Plot, error) {
	if err := c.validate(); err != nil {
		return nil, fmt.Errorf("figure: %w", err)
	}
	a := c.axes(pageWidth)
	a.Title.Text, a.Title.TextStyle = a.title, aligned(titleText, draw.XCenter, draw.YTop)
	a.Legend.TextStyle, a.Legend.Top, a.Legend.Left = aligned(labelText, draw.XLeft, draw.YBottom), true, true
	for _, e := range lo.UniqBy(c.legend(), func(e entry) string { return e.name }) {
		if e.name != "" {
			a.Legend.Add(e.name, e)
		}
	}
	return a.Plot, nil
}
