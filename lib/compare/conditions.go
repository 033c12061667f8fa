package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
)

// A condition is a [Group] without its repeats. Go compiles the methods of a generic type anew in every cell,
// for each type of result. So those of [Groups] are kept short, and leave all they can to this file.
type condition struct {
	name, family string
	at           float64
	about        store.About
}

type conditions []condition

func (c conditions) names() []string {
	return lo.Map(c, func(one condition, _ int) string { return one.name })
}

func (c conditions) index(name string) int {
	i := slices.Index(c.names(), name)
	if i < 0 {
		panic(fmt.Sprintf("nothing is called %q: the names are %s", name, strings.Join(c.names(), "; ")))
	}
	return i
}

// at returns the condition of a family at one depth, if there is one.
func (c conditions) at(family string, depth float64) conditions {
	return lo.Filter(c, func(one condition, _ int) bool { return family != "" && one.family == family && one.at == depth })
}

func (c conditions) described() int {
	return lo.CountBy(c, func(one condition) bool { return len(one.about) > 0 })
}

// shared returns the settings that all the conditions have, and agree on. A condition with no settings does not count.
func (c conditions) shared() store.About {
	values := map[string][]string{}
	for _, one := range c {
		for name, value := range one.about {
			values[name] = append(values[name], value)
		}
	}
	agreed := lo.PickBy(values, func(_ string, all []string) bool { return len(lo.Uniq(all)) == 1 && len(all) == c.described() })
	return lo.MapValues(agreed, func(all []string, _ string) string { return all[0] })
}

// merged makes one condition of a table's row. It has the settings of all the cells, but for those on which they differ.
func (c conditions) merged() condition {
	one := c[0]
	for _, cell := range c {
		one.about = one.about.And(cell.about)
	}
	one.about = lo.OmitBy(one.about, func(name, value string) bool {
		return lo.SomeBy(c, func(cell condition) bool { return cell.about[name] != "" && cell.about[name] != value })
	})
	return one
}

// caption says what the groups were made from: a sentence on what they share, and one on what else each has.
// Of a family only the deepest is described, since the others are its lower layers.
func (c conditions) caption() (sentences []string) {
	c = slices.DeleteFunc(slices.Clone(c), func(one condition) bool { return len(c.at(one.family, one.at+1)) > 0 })
	shared := c.shared()
	if len(c) > 1 && c.described() == 1 {
		shared = nil // beside the pixels or a model of your own, the caption must say whose settings these are
	}
	if len(shared) > 0 {
		sentences = append(sentences, "Settings: "+shared.String()+".")
	}
	own := func(one condition) string { return lo.OmitByKeys(one.about, lo.Keys(shared)).String() }
	for _, alike := range lo.PartitionBy(c, own) {
		if text := own(alike[0]); text != "" {
			sentences = append(sentences, strings.Join(alike.names(), ", ")+": "+text+".")
		}
	}
	return sentences
}

func (c conditions) strips(shape dataset.Shape, pictures func(group int) *matrix.Matrix) figure.Strips {
	strips := figure.Strips{Shape: shape, Notes: c.caption()}
	for i, one := range c {
		strips.Add(one.name, pictures(i))
	}
	return strips
}

// plot draws the mean of each condition's curves, with their standard deviation as bars.
func (c conditions) plot(xLabel, yLabel string, x []float64, curves func(group int) [][]float64) figure.Plot {
	plot := figure.Lines(xLabel, yLabel)
	for i, one := range c {
		series, repeats := figure.Series{Name: one.name, X: x, Notes: c.caption()}, curves(i)
		for point := range repeats[0] {
			mean, spread := stat.MeanStdDev(lo.Map(repeats, func(curve []float64, _ int) float64 { return curve[point] }), nil)
			series.Y, series.Err = append(series.Y, mean), append(series.Err, spread)
		}
		plot.Add(series)
	}
	return plot
}
