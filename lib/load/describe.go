package load

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/coding"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/visible"
)

// Facts describes the data as pairs of a heading and plain text.
func (d *Data) Facts() [][2]string {
	facts := [][2]string{{"Data", printable(d.Train.Name)}, {"Format", d.Format}}
	add := func(heading, format string, args ...any) {
		facts = append(facts, [2]string{heading, fmt.Sprintf(format, args...)})
	}
	counts := fmt.Sprintf("%d for training", d.Train.Len())
	if d.Valid != nil {
		counts += fmt.Sprintf(", %d for validation", d.Valid.Len())
	}
	if d.Test != nil {
		counts += fmt.Sprintf(", %d for testing", d.Test.Len())
	}
	add("Examples", "%s", counts)
	switch shape := d.Train.Shape; shape.Height {
	case 0:
		add("Layout", "a table of %d features, with no layout", len(d.Low))
	case 1:
		add("Layout", "signals of length %d", shape.Width)
	default:
		add("Layout", "images %d high and %d wide", shape.Height, shape.Width)
	}
	if c := d.Train.Coding; d.IsTable() {
		facts = append(facts, describeKinds(c.Table())...)
	}
	x := d.Train.X
	if matrix.HasGap(x.Data) {
		x = matrix.Column(lo.Reject(x.Data, func(v float32, _ int) bool { return matrix.IsGap(v) }))
	}
	if len(x.Data) > 0 && d.Train.Coding.Levels == nil {
		add("Values", "%.4g to %.4g with mean %.6f, after scaling", slices.Min(x.Data), slices.Max(x.Data), x.Mean())
	}
	add("Labels", "%s", describeLabels(d.Train))
	if f := d.Folds; f != nil {
		add("Folds", "%d, over %d labelled examples", f.Len(), f.Labelled.Len())
	}
	if kind, why := d.Units(); d.IsTable() {
		add("Units", "%s", describeUnits(d.Train.Coding.Units()))
	} else {
		add("Units", "%s: %s", kind, why)
	}
	return facts
}

// IsTable reports whether each column is to be modelled by its own kind. That is all data but images, and
// rows of grey levels that are mostly black or white.
func (d *Data) IsTable() bool {
	kind, _ := d.Units()
	return d.Train.Coding.Kinds != nil && (!d.greys || kind != "binary")
}

// describeKinds has a line for each kind of column.
func describeKinds(columns []dataset.Column) (facts [][2]string) {
	const most = 40
	for _, kinds := range [][]dataset.Kind{{dataset.TwoLevel}, {dataset.Categorical}, {dataset.Real, dataset.Whole}} {
		these := filter(columns, func(c dataset.Column) bool { return slices.Contains(kinds, c.Kind) })
		if len(these) == 0 {
			continue
		}
		// Neighbours with the same levels share one list of them.
		var names []string
		for i, c := range these[:min(len(these), most)] {
			names = append(names, printable(c.Name))
			if c.Levels != nil && (i+1 == min(len(these), most) || !slices.Equal(c.Levels, these[i+1].Levels)) {
				names[i] += " (" + strings.Join(convert(lo.Slice(c.Levels, 0, 25), printable), ", ") + lo.Ternary(len(c.Levels) > 25, ", …)", ")")
			}
		}
		facts = append(facts, [2]string{"Columns", fmt.Sprintf("%d %s: %s%s", len(these), kinds[0], strings.Join(names, ", "), lo.Ternary(len(these) > most, ", …", ""))})
	}
	return facts
}

func describeUnits(layer visible.Layer) string {
	kinds := lo.Uniq(convert(layer, func(g visible.Group) string { return string(g.Kind) }))
	return strings.Join(kinds, ", ") + ": each column gets the units of its kind"
}

// Units suggests "binary" or "gaussian" visible units for the training split, and gives the reason as a phrase.
func (d *Data) Units() (kind, why string) { return coding.Units(d.Train, d.greys) }

func describeLabels(set *dataset.Set) string {
	if set.Labels == nil {
		return none
	}
	counts := lo.CountValues(set.Labels)
	classes := lo.FilterMap(set.Classes, func(name string, k int) (string, bool) {
		return fmt.Sprintf("%s (%d)", printable(name), counts[k]), counts[k] > 0
	})
	const most = 12
	text := fmt.Sprintf("%d classes: %s", len(classes), strings.Join(classes[:min(len(classes), most)], ", "))
	if len(classes) > most {
		text += ", …"
	} else if len(classes) < 2 {
		text = lo.Ternary(len(classes) == 0, "no classes", "1 class: "+lo.FirstOrEmpty(classes))
	}
	if n := counts[dataset.Unlabelled]; n > 0 {
		text += fmt.Sprintf("; %d unlabelled", n)
	}
	return text
}

// printable quotes text with line breaks or control characters, which would
// otherwise act on a terminal.
func printable(text string) string {
	return lo.Ternary(strings.ContainsFunc(text, func(c rune) bool { return !strconv.IsPrint(c) }), quote(text), text)
}
