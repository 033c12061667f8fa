package load

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/samber/lo"
)

// labelFile returns the file that the Label option names, or nil. The examples have one of the given counts.
func (r *reader) labelFile(counts ...int) *array {
	path := expandHome(r.Label)
	if _, err := os.Stat(path); err != nil || r.Label == none || r.labelIsColumn() {
		return nil
	}
	src := r.openFile(path)
	if src.format != formatCSV {
		return r.fileArray(src, src.name())
	}
	labels, err := r.textLabels(src, counts)
	return &array{name: src.name(), dims: []int{len(labels)}, text: func() ([]string, error) { return labels, err }}
}

// labelsFromFile gives the training rows the labels in that file, unless their own reader has done so.
func (r *reader) labelsFromFile(p *part) (err error) {
	if r.used["label"] {
		return nil
	}
	a := r.labelFile(p.x.Rows)
	if a == nil {
		return nil
	}
	r.uses("label")
	if p.labels, err = r.arrayLabels(a, &array{dims: []int{p.x.Rows}}); err == nil && len(p.labels) != p.x.Rows {
		err = fmt.Errorf("there are %d examples but %q has %d labels; it needs one for each, in their order", p.x.Rows, a.name, len(p.labels))
	}
	return err
}

// textLabels reads one label a line, perhaps under a heading and after the line's number, or all labels on one line.
// A blank line among them is spacing or a missing label, whichever gives one of the counts.
func (r *reader) textLabels(src *source, counts []int) (labels []string, err error) {
	var text []byte
	lines := 0
	err = r.eachLine(src, func(number int, line []byte) error {
		if lines = number; trim(string(line)) == `""` { // how pandas writes a missing label
			line = []byte("NA")
		}
		text = append(append(text, bytes.Map(func(c rune) rune { return lo.Ternary(c == ';' || c == '\t', ',', c) }, line)...), '\n')
		return nil
	})
	records, _ := sampleRecords(text, ',', 0)
	if len(records) == 1 {
		return strings.FieldsFunc(strings.Join(records[0].cells, " "), unicode.IsSpace), err
	}
	// Above numbers, all words are headings. Above words, only one such as "label" is.
	_, heading, _ := lo.FindLastIndexOf(records[:min(len(records)/2+1, len(records), 5)], func(rec record) bool {
		return slices.ContainsFunc(rec.cells, func(c string) bool { return len(c) > 1 && isLabelColumn(c) }) || rec.line == records[0].line && rec.cells[0] == "" && rec.filled == 1 && records[len(records)-1].filled == 2 ||
			rec.numeric == 0 && !isMissing(rec.cells[0]) && records[len(records)-1].numeric == records[len(records)-1].filled
	})
	names, _ := lo.Nth(records[:heading+1], heading)
	at, id := labelAndID(names.cells, records[max(heading, 0):])
	var spaced []string
	for i, rec := range records[heading+1:] {
		label, number := lo.NthOrEmpty(rec.cells, at), strings.TrimSuffix(lo.NthOrEmpty(rec.cells, id), ".0")
		if at < 0 || countNumbers(label) > 1 || id >= 0 && !oneOf(number, strconv.Itoa(i), strconv.Itoa(i+1)) {
			return nil, fmt.Errorf("line %d of %s holds several values, or an id that is not its number; save one label a line, in the examples' order", rec.line, src.name())
		}
		labels = append(labels, label)
		spaced = append(append(spaced, make([]string, max(rec.line-names.line-1-len(spaced), 0))...), label)
	}
	if n := lines - names.line; slices.Contains(counts, n) && n > len(spaced) && !slices.Contains(counts, len(labels)) { // the last labels are missing too
		spaced = append(spaced, make([]string, n-len(spaced))...)
	}
	switch plain, gaps := slices.Contains(counts, len(labels)), slices.Contains(counts, len(spaced)) && len(spaced) > len(labels) && id < 0; {
	case plain && gaps:
		return nil, fmt.Errorf("%s has blank lines, and fits one axis of the data with them and another without; write NA for a missing label, and remove the blank lines", src.name())
	case gaps:
		return spaced, err
	case !plain && heading < 0 && slices.Contains(counts, len(labels)-1) && labels[0] == "0" && strings.HasSuffix(labels[1], ".0"):
		return labels[1:], err // pandas calls a column with no name 0
	}
	return labels, err
}

// labelAndID returns the column of the labels and that of the lines' numbers. Either is −1 if there is none.
func labelAndID(names []string, records []record) (at, id int) {
	used := lo.Uniq(lo.FlatMap(records, func(rec record, _ int) []int {
		return filter(lo.Range(len(rec.cells)), func(j int) bool { return rec.cells[j] != "" })
	}))
	if slices.Sort(used); len(used) == 1 {
		return used[0], -1
	} else if at = slices.IndexFunc(names, isLabelColumn); at >= 0 {
		return at, lo.FindOrElse(used, -1, func(j int) bool {
			return j != at && (lo.NthOrEmpty(names, j) == "" || len(used) == 2 || isIndexColumn(names[j]))
		})
	}
	return lo.Ternary(len(used) == 2, used[1], -1), used[0]
}
