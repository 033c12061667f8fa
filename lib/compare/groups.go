// Package compare holds the results of an experiment that was run under several conditions and repeated,
// and turns them into tables, figures and verdicts.
//
// [Groups] keep the results, such as trained models. [Groups.Of] reads one number off each and gives a [Column],
// which knows its means, spreads and paired differences. Nothing here runs an experiment: see notebook.Vary and
// notebook.Map. A name that no group has is a mistake in the program, and panics with the names that there are.
package compare

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Group is one condition, with a result for each repeat: a seed, counted from 1, or a fold.
// The same repeat of two groups is a pair.
type Group[T any] struct {
	Name    string
	At      float64 // the value of its setting, if that is a number
	Repeats []T
}

// Groups are the conditions of an experiment, in the order in which they are shown.
type Groups[T any] []Group[T]

// Add appends a group.
func (g *Groups[T]) Add(name string, repeats ...T) {
	*g = append(*g, Group[T]{Name: name, Repeats: repeats})
}

// Repeat appends a group that holds one item n times, such as a control that needs no training.
func (g *Groups[T]) Repeat(name string, n int, item T) { g.Add(name, slices.Repeat([]T{item}, n)...) }

// And returns these groups followed by the others.
func (g Groups[T]) And(others Groups[T]) Groups[T] { return slices.Concat(g, others) }

// Names returns the name of each group.
func (g Groups[T]) Names() []string {
	names := make([]string, len(g))
	for i, group := range g {
		names[i] = group.Name
	}
	return names
}

// Get returns the repeats of one group.
func (g Groups[T]) Get(name string) []T { return g.Only(name)[0].Repeats }

// Only returns the groups with these names, in this order.
func (g Groups[T]) Only(names ...string) (some Groups[T]) {
	for _, name := range names {
		i := slices.Index(g.Names(), name)
		if i < 0 {
			panic(fmt.Sprintf("nothing is called %q: the names are %s", name, strings.Join(g.Names(), "; ")))
		}
		some = append(some, g[i])
	}
	return some
}

// Named returns the groups under new names, in which %s stands for the old one.
func (g Groups[T]) Named(pattern string) Groups[T] {
	g = slices.Clone(g)
	for i := range g {
		g[i].Name = strings.ReplaceAll(pattern, "%s", g[i].Name)
	}
	return g
}

// Of reads a number off every result. The name says what it is, with its unit.
func (g Groups[T]) Of(name string, read func(T) float64) Column {
	return Column{name, convert(g, read)}
}

func convert[T, R any](groups Groups[T], f func(T) R) Groups[R] {
	out := make(Groups[R], len(groups))
	for i, group := range groups {
		out[i] = Group[R]{Name: group.Name, At: group.At}
		for _, item := range group.Repeats {
			out[i].Repeats = append(out[i].Repeats, f(item))
		}
	}
	return out
}

// Mean is the mean of a curve, for [Groups.Of].
func Mean(values []float64) float64 { return stat.Mean(values, nil) }

// Strips draws a row of pictures for each group, from its first repeat: so none is picked for its looks.
func (g Groups[T]) Strips(shape dataset.Shape, pictures func(T) *matrix.Matrix) figure.Strips {
	strips := figure.Strips{Shape: shape}
	for _, group := range g {
		strips.Add(group.Name, pictures(group.Repeats[0]))
	}
	return strips
}

// Curves plots a curve for each group: the mean over its repeats, with their standard deviation as bars.
// A nil x means 1, 2, 3, ….
func (g Groups[T]) Curves(xLabel, yLabel string, x []float64, curve func(T) []float64) figure.Plot {
	plot := figure.Lines(xLabel, yLabel)
	for _, group := range g {
		curves := make([][]float64, len(group.Repeats))
		for i, result := range group.Repeats {
			curves[i] = curve(result)
		}
		series := figure.Series{Name: group.Name, X: x}
		for point := range curves[0] {
			values := make([]float64, len(curves))
			for i := range curves {
				values[i] = curves[i][point]
			}
			mean, spread := stat.MeanStdDev(values, nil)
			series.Y, series.Err = append(series.Y, mean), append(series.Err, spread)
		}
		plot.Add(series)
	}
	return plot
}
