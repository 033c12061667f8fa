package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/figure"
)

// A Column is one measure, for every repeat of every group.
type Column struct {
	Name string // with its unit
	Groups[float64]
}

// Folds is what a cross-validation found for each level. Work and Seconds are those of one fold, summed over
// a schedule's levels so far.
type Folds struct{ Error, Work, Seconds Column }

// Numbers makes a column of results that are numbers already.
func Numbers(name string, groups Groups[float64]) Column { return Column{name, groups} }

// As returns the column under another name.
func (c Column) As(name string) Column { return Column{name, c.Groups} }

// Only returns the part of the column with these names.
func (c Column) Only(names ...string) Column { return Column{c.Name, c.Groups.Only(names...)} }

// Without returns the column but for these names.
func (c Column) Without(names ...string) Column {
	return c.Only(slices.DeleteFunc(c.Names(), func(name string) bool { return slices.Contains(names, name) })...)
}

// Under returns how far every other group lies below the one with that name, repeat by repeat.
func (c Column) Under(name string) Column {
	below := c.Without(name).combine(c.all(name), func(own, other float64) float64 { return other - own })
	return below.As(fmt.Sprintf("%s, below that of %s", c.Name, name))
}

// ShareOf returns every other group divided by the one with that name, repeat by repeat.
func (c Column) ShareOf(name string) Column {
	return c.Without(name).combine(c.all(name), func(a, b float64) float64 { return a / b })
}

// all returns a column in which every group has the values of the one with that name.
func (c Column) all(name string) (same Column) {
	for _, group := range c.Groups {
		same.Add(group.Name, c.Get(name)...)
	}
	return same
}

// Mean returns one group's mean.
func (c Column) Mean(name string) float64 { return stat.Mean(c.Get(name), nil) }

// Less returns the column minus another, for each group that it has and each repeat.
func (c Column) Less(other Column) Column {
	return c.combine(other, func(a, b float64) float64 { return a - b })
}

// combine is Less for any function of the two numbers.
func (c Column) combine(other Column, f func(a, b float64) float64) Column {
	out := c.Of(c.Name, func(v float64) float64 { return v })
	for _, group := range out.Groups {
		theirs := other.Get(group.Name)
		if len(theirs) != len(group.Repeats) {
			panic(fmt.Sprintf("%s has %d repeats in one column and %d in the other, so they cannot be paired", group.Name, len(group.Repeats), len(theirs)))
		}
		for i := range theirs {
			group.Repeats[i] = f(group.Repeats[i], theirs[i])
		}
	}
	return out
}

// Best returns each repeat's highest value over all the groups.
func (c Column) Best() []float64 {
	best := slices.Clone(c.Groups[0].Repeats)
	for _, group := range c.Groups {
		for i, v := range group.Repeats {
			best[i] = max(best[i], v)
		}
	}
	return best
}

// Table sets columns side by side, with a row for each name. A cell is a mean ± the standard deviation
// over the repeats, or a dash where a column lacks the row. A column with no rows is left out.
func Table(columns ...Column) figure.Table {
	columns = lo.Filter(columns, func(c Column, _ int) bool { return len(c.Groups) > 0 })
	table, rows := figure.Table{Header: []string{""}}, Groups[float64]{}
	for _, c := range columns {
		table.Header = append(table.Header, c.Name)
		rows = rows.And(c.Groups)
	}
	for _, name := range lo.Uniq(rows.Names()) {
		row := []any{name}
		for _, c := range columns {
			group, _ := lo.Find(c.Groups, func(g Group[float64]) bool { return g.Name == name })
			row = append(row, figure.Repeats{Values: group.Repeats, Decimals: c.decimals()})
		}
		table.Add(row...)
	}
	described := lo.Map(lo.PartitionBy(rows.conditions(), func(c condition) string { return c.name }), func(cells conditions, _ int) condition {
		return cells.merged()
	})
	table.Note = strings.TrimSpace(spreadNote(rows) + " " + strings.Join(conditions(described).caption(), " "))
	return table
}

// decimals gives the column's middle value three digits, and whole numbers none.
func (c Column) decimals() int {
	var sizes []float64
	whole := true
	for _, group := range c.Groups {
		if mean := stat.Mean(group.Repeats, nil); mean != 0 && !math.IsNaN(mean) {
			sizes, whole = append(sizes, math.Abs(mean)), whole && mean == math.Round(mean)
		}
	}
	if whole {
		return 0
	}
	slices.Sort(sizes)
	return int(min(max(2-math.Floor(math.Log10(sizes[len(sizes)/2])), 0), 3))
}

// spreadNote explains the ±, if any group has one.
func spreadNote(groups Groups[float64]) string {
	counts := lo.FilterMap(groups, func(g Group[float64], _ int) (int, bool) { return len(g.Repeats), len(g.Repeats) > 1 })
	if len(counts) == 0 {
		return ""
	}
	repeats := fmt.Sprint(slices.Min(counts))
	if most := slices.Max(counts); most > slices.Min(counts) {
		repeats += fmt.Sprint(" to ", most)
	}
	return fmt.Sprintf("± is the standard deviation over %s repeats.", repeats)
}

// Line returns the column against the groups' settings or depths, with a bar of one standard deviation.
func (c Column) Line(name string) figure.Series {
	series := figure.Series{Name: name, Notes: c.conditions().caption()}
	for _, group := range c.Groups {
		mean, spread := stat.MeanStdDev(group.Repeats, nil)
		series.Add(group.At, mean)
		series.Err = append(series.Err, spread)
	}
	return series
}

// Against is Line against another column. Each point is labelled with its group's name.
func (c Column) Against(x Column, name string) figure.Series {
	series := c.Line(name)
	series.Labels = c.Names()
	for i, name := range series.Labels {
		series.X[i] = x.Mean(name)
	}
	return series
}

// Bars draws a bar for each group and column. The columns have the same groups, and one unit, which label gives.
func Bars(label string, columns ...Column) figure.Bars {
	bars := figure.Bars{X: figure.Axis{Names: columns[0].Names()}, Y: figure.Axis{Label: label}}
	for _, c := range columns {
		series := c.Only(bars.X.Names...).Line(c.Name)
		if series.X = nil; len(columns) == 1 {
			series.Name, bars.Format = "", fmt.Sprintf("%%.%df", c.decimals())
		}
		bars.Add(series)
	}
	return bars
}
