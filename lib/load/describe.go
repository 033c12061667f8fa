package load

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/coding"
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
		add("Layout", "a table of %d features, with no layout", d.Train.X.Cols)
	case 1:
		add("Layout", "signals of length %d", shape.Width)
	default:
		add("Layout", "images %d high and %d wide", shape.Height, shape.Width)
	}
	x := d.Train.X
	add("Values", "%.4g to %.4g with mean %.6f, after scaling", slices.Min(x.Data), slices.Max(x.Data), x.Mean())
	add("Labels", "%s", describeLabels(d.Train))
	if f := d.Folds; f != nil {
		add("Folds", "%d, over %d labelled examples", f.Len(), f.Labelled.Len())
	}
	kind, why := d.Units()
	add("Units", "%s: %s", kind, why)
	return facts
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
