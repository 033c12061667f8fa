// Package compare holds the results of an experiment that was run under several conditions and repeated,
// and turns them into tables, figures and verdicts.
//
// [Groups] keep the results, such as trained models. [Groups.Of] reads one number off each and gives a [Column],
// which knows its means, spreads and paired differences. Nothing here runs an experiment: see notebook.Vary and
// notebook.Map. A name that no group has is a mistake in the program, and panics with the names that there are.
package compare

import (
	"strings"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
)

// A Group is one condition, with a result for each repeat: a seed, counted from 1, or a fold.
// The same repeat of two groups is a pair.
type Group[T any] struct {
	Name    string
	At      float64     // the value of its setting, if that is a number, or else its depth
	Family  string      // for a model at one depth, the name that its other depths share
	About   store.About // what its first repeat was made from, for captions and records
	Repeats []T
}

// Holding returns the same condition with other repeats, such as results that were computed from its own.
func Holding[T, R any](g Group[T], repeats []R) Group[R] {
	return Group[R]{g.Name, g.At, g.Family, g.About.And(store.Describe(lo.FirstOrEmpty(repeats))), repeats}
}

// Groups are the conditions of an experiment, in the order in which they are shown.
type Groups[T any] []Group[T]

// Add appends a group.
func (g *Groups[T]) Add(name string, repeats ...T) {
	group := Group[T]{Name: name, Repeats: repeats}
	if len(repeats) > 0 {
		group.About = store.Describe(repeats[0])
	}
	*g = append(*g, group)
}

// Repeat appends a group that holds one item n times, such as a control that needs no training.
func (g *Groups[T]) Repeat(name string, n int, item T) {
	items := make([]T, n)
	for i := range items {
		items[i] = item
	}
	g.Add(name, items...)
}

// And returns these groups followed by the others.
func (g Groups[T]) And(others Groups[T]) Groups[T] {
	return append(append(Groups[T]{}, g...), others...)
}

//go:noinline
func (g Groups[T]) conditions() conditions {
	c := make(conditions, len(g))
	for i := range g {
		c[i] = condition{g[i].Name, g[i].Family, g[i].At, g[i].About}
	}
	return c
}

// Names returns the name of each group.
func (g Groups[T]) Names() []string { return g.conditions().names() }

// Get returns the repeats of one group.
func (g Groups[T]) Get(name string) []T { return g[g.conditions().index(name)].Repeats }

// Only returns the groups with these names, in this order.
func (g Groups[T]) Only(names ...string) (some Groups[T]) {
	for _, name := range names {
		some = append(some, g[g.conditions().index(name)])
	}
	return some
}

// Named returns the groups under new names, in which %s stands for the old one.
func (g Groups[T]) Named(pattern string) Groups[T] {
	g = g.And(nil)
	for i := range g {
		g[i].Name, g[i].Family = rename(pattern, g[i].Name, g[i].Family)
	}
	return g
}

func rename(pattern, name, family string) (string, string) {
	return strings.ReplaceAll(pattern, "%s", name), lo.Ternary(family == "", "", strings.ReplaceAll(pattern, "%s", family))
}

// Of reads a number off every result. The name says what it is, with its unit.
func (g Groups[T]) Of(name string, read func(T) float64) Column {
	column := Column{name, make(Groups[float64], len(g))}
	for i, group := range g {
		column.Groups[i] = Group[float64]{group.Name, group.At, group.Family, group.About, make([]float64, len(group.Repeats))}
		for k, result := range group.Repeats {
			column.Groups[i].Repeats[k] = read(result)
		}
	}
	return column
}

// Mean is the mean of a curve, for [Groups.Of].
func Mean(values []float64) float64 { return stat.Mean(values, nil) }

// Strips draws a row of pictures for each group, from its first repeat: so none is picked for its looks.
func (g Groups[T]) Strips(shape dataset.Shape, pictures func(T) *matrix.Matrix) figure.Strips {
	return g.conditions().strips(shape, func(i int) *matrix.Matrix { return pictures(g[i].Repeats[0]) })
}

// Curves plots a curve for each group: the mean over its repeats, with their standard deviation as bars.
// A nil x means 1, 2, 3, ….
func (g Groups[T]) Curves(xLabel, yLabel string, x []float64, curve func(T) []float64) figure.Plot {
	return g.conditions().plot(xLabel, yLabel, x, func(i int) (curves [][]float64) {
		for _, result := range g[i].Repeats {
			curves = append(curves, curve(result))
		}
		return curves
	})
}
