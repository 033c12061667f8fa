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
	var sum float64
	values := d.Train.X.Data
	for _, v := range values {
		sum += float64(v)
	}
	add("Values", "%.4g to %.4g with mean %.6f, after scaling", slices.Min(values), slices.Max(values), sum/float64(len(values)))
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

// String lists the facts and the notes, one to a line.
func (d *Data) String() string {
	var text strings.Builder
	for _, fact := range d.Facts() {
		fmt.Fprintf(&text, "%-9s %s\n", fact[0], fact[1])
	}
	for _, note := range d.Notes {
		fmt.Fprintf(&text, "%-9s %s\n", "Note", note)
	}
	return text.String()
}

func describeLabels(set *dataset.Set) string {
	if set.Labels == nil {
		return none
	}
	counts := lo.CountValues(set.Labels)
	var classes []string
	for k, name := range set.Classes {
		if counts[k] > 0 {
			classes = append(classes, fmt.Sprintf("%s (%d)", printable(name), counts[k]))
		}
	}
	const most = 12
	text := fmt.Sprintf("%d classes: %s", len(classes), strings.Join(classes[:min(len(classes), most)], ", "))
	switch {
	case len(classes) > most:
		text += ", …"
	case len(classes) == 1:
		text = "1 class: " + classes[0]
	case len(classes) == 0:
		text = "no classes"
	}
	if n := counts[dataset.Unlabelled]; n > 0 {
		text += fmt.Sprintf("; %d unlabelled", n)
	}
	return text
}

// printable quotes text with line breaks or control characters, which would
// otherwise act on a terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, func(c rune) bool { return !strconv.IsPrint(c) }) {
		return quote(text)
	}
	return text
}
