package compare

import (
	"fmt"
	"reflect"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

// A Stack is a model with layers, of any kind: a *cae.CAE, a *dbn.DBN or one of your own.
type Stack[M any] interface {
	Depth() int
	Head(depth int) M // the model of its lowest layers
}

// A Model holds a CAE or a DBN, so that the two kinds of the second paper can stand in one list.
type Model = sampling.Model

// Depths returns a group for each depth of some models, one a seed: for the family "DBN", DBN-1, DBN-2 and so on.
// Results that are computed from these groups keep their depth, for [Column.Deeper] and [Column.ByDepth].
func Depths[M Stack[M]](family string, models ...M) (groups Groups[M]) {
	var about store.About
	if len(models) > 1 && reflect.DeepEqual(models[0], models[1]) {
		about = store.About{"repeats": "share one model, and speak of it alone"}
	}
	for depth := 1; len(models) > 0 && depth <= models[0].Depth(); depth++ {
		group := Group[M]{Name: fmt.Sprint(family, "-", depth), At: float64(depth), Family: family, About: about}
		groups = append(groups, Holding(group, lo.Map(models, func(m M, _ int) M { return m.Head(depth) })))
	}
	return groups
}

func convert[T, R any](groups Groups[T], f func(T) R) Groups[R] {
	return lo.Map(groups, func(g Group[T], _ int) Group[R] {
		return Holding(g, lo.Map(g.Repeats, func(item T, _ int) R { return f(item) }))
	})
}

// Samplers returns models of any kind as samplers, which can then be joined to others.
func Samplers[M sampling.Sampler](models Groups[M]) Groups[sampling.Sampler] {
	return convert(models, func(m M) sampling.Sampler { return m })
}

// Spaces returns the pixels, followed by each model as a representation.
func Spaces[M sampling.Representation](models Groups[M]) (spaces Groups[sampling.Representation]) {
	spaces.Repeat("pixels", len(models[0].Repeats), sampling.Pixels{})
	return spaces.And(convert(models, func(m M) sampling.Representation { return m }))
}

// Deeper tests the claim that each depth of a family lies above the one below it, and that depth 1 lies above
// the group called ground, unless that is "". It is mixed if only some do.
func (c Column) Deeper(ground string) Test {
	var steps []Test
	for _, group := range c.Groups {
		below := c.conditions().at(group.Family, group.At-1).names()
		if group.Family != "" && group.At == 1 && ground != "" {
			below = []string{ground}
		}
		for _, name := range below {
			steps = append(steps, c.Minus(group.Name, name).Positive(group.Name+" minus "+name))
		}
	}
	if steps == nil {
		return c.about(Inconclusive.Because("%s: no two groups are depths of one model. Groups get a depth from Depths, and keep it through Map.", c.Name))
	}
	all := Across(steps...)
	return c.about(all.Verdict.Because("%s. %s", c.Name, all.Evidence))
}

// ByDepth plots the column against depth, with a line for each family. The group called ground, unless that is "", is depth 0 of all.
func (c Column) ByDepth(ground string) figure.Plot {
	plot := figure.Lines("depth", c.Name)
	deep := lo.Filter(c.Groups, func(g Group[float64], _ int) bool { return g.Family != "" })
	for _, family := range lo.PartitionBy(deep, func(g Group[float64]) string { return g.Family }) {
		line := Column{Groups: c.Groups.Only(lo.Compact([]string{ground})...).And(family)}.Line(family[0].Family)
		line.Notes = c.conditions().caption()
		plot.Add(line)
	}
	return plot
}

// Disentangled returns the three scores of [measure.FactorScore], each as a mean over the factors.
func Disentangled(results Groups[*measure.Disentangling]) (information, specialisation, purity Column) {
	mean := func(name string, read func(measure.FactorScore) float64) Column {
		return results.Of(name, func(d *measure.Disentangling) (mean float64) {
			for _, factor := range d.Factors {
				mean += read(factor) / float64(len(d.Factors))
			}
			return mean
		})
	}
	return mean("Information", func(f measure.FactorScore) float64 { return f.Information }),
		mean("Specialisation", func(f measure.FactorScore) float64 { return f.Specialisation }),
		mean("Purity", func(f measure.FactorScore) float64 { return f.Purity })
}
