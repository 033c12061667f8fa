package compare

import (
	"fmt"
	"math"
	"strings"

	"github.com/boltzlab/boltzlab/lib/figure"
)

// Differences returns a column with a group for each pair, which is written as in "DBN-2 minus DBN-1".
// The two groups are subtracted repeat by repeat.
func (c Column) Differences(pairs ...string) Column {
	out := Column{Name: c.Name}
	for _, pair := range pairs {
		a, b, found := strings.Cut(pair, " minus ")
		if !found {
			panic(fmt.Sprintf("%q names no two groups: write them as in \"A minus B\"", pair))
		}
		repeats := c.Only(a).Less(c.all(b)).Get(a)
		out.Groups = append(out.Groups, Group[float64]{Name: pair, About: c.Only(a, b).conditions().shared(), Repeats: repeats})
	}
	return out
}

// Interval returns one group's mean, with its 95% interval over the repeats.
func (c Column) Interval(name string) Difference { return meanOf(c.Get(name)) }

// Intervals draws each group's mean with its 95% interval, one below the other, beside lines at zero and at a margin.
func (c Column) Intervals(margin float64) figure.Plot {
	n := len(c.Groups)
	plot := figure.Plot{X: figure.Axis{Label: c.Name}, Y: figure.Axis{Names: make([]string, n)}, Height: 70 + 34*n}
	means := figure.Series{Style: figure.Points, Colour: figure.Blue}
	means.Notes = []string{fmt.Sprintf("Means with 95%% intervals; n = %d.", len(c.Groups[0].Repeats))}
	for i, group := range c.Groups {
		d, y := c.Interval(group.Name), float64(n-1-i)
		plot.Y.Names[n-1-i] = group.Name
		means.Add(d.Mean, y)
		plot.Add(figure.Series{X: []float64{d.Low, d.High}, Y: []float64{y, y}, Style: figure.Line, Colour: figure.Blue})
	}
	plot.Add(means)
	plot.Rules = []figure.Rule{{Vertical: true, Colour: figure.Grey}}
	if margin != 0 {
		plot.Rules = append(plot.Rules, figure.Rule{Name: fmt.Sprintf("the margin, %.3g", margin), At: margin, Vertical: true, Colour: figure.Red})
	}
	return plot
}

// Decimals is the number of decimals that shows two digits of the interval's width.
func (d Difference) Decimals() int {
	if width := d.High - d.Low; !math.IsInf(width, 0) && !math.IsNaN(width) {
		return int(min(max(1-math.Floor(math.Log10(width)), 0), 4))
	}
	return 2
}
