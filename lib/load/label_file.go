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

// labelFile returns the file that the Label option names, or nil.
func (r *reader) labelFile() *array {
	path := expandHome(r.Label)
	if _, err := os.Stat(path); err != nil || r.Label == none || r.labelIsColumn() {
		return nil
	}
	src := r.openFile(path)
	if src.format != formatCSV {
		return r.fileArray(src, src.name())
	}
	labels, err := r.textLabels(src)
	return &array{name: src.name(), dims: []int{len(labels)}, text: func() ([]string, error) { return labels, err }}
}

// labelsFromFile gives the training rows the labels in that file, unless their own reader has done so.
func (r *reader) labelsFromFile(p *part) (err error) {
	if r.used["label"] {
		return nil
	}
	a := r.labelFile()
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
func (r *reader) textLabels(src *source) (labels []string, err error) {
	var text []byte
	err = r.eachLine(src, func(_ int, line []byte) error {
		text = append(append(text, bytes.Map(func(c rune) rune { return lo.Ternary(c == ';' || c == '\t', ',', c) }, line)...), '\n')
		return nil
	})
	records, _ := sampleRecords(text, ',', 0)
	if len(records) == 1 {
		return strings.FieldsFunc(strings.Join(records[0].cells, " "), unicode.IsSpace), err
	}
	// Above numbers, all words are headings. Above words, only one such as "label" is.
	_, heading, _ := lo.FindLastIndexOf(records[:min(len(records)/2+1, len(records), 5)], func(rec record) bool {
		return slices.ContainsFunc(rec.cells, isLabelColumn) && len(rec.cells[len(rec.cells)-1]) > 1 || rec.cells[0] == "" && rec.filled == 1 && records[len(records)-1].filled == 2 ||
			rec.numeric == 0 && !isMissing(rec.cells[0]) && records[len(records)-1].numeric == records[len(records)-1].filled
	})
	for i, rec := range records[heading+1:] {
		cells := lo.Compact(rec.cells)
		if len(cells) == 2 && oneOf(cells[0], strconv.Itoa(i), strconv.Itoa(i+1)) {
			cells = cells[1:]
		}
		if len(cells) > 1 || countNumbers(cells[0]) > 1 {
			return nil, fmt.Errorf("line %d of %s holds several values; save one label a line", rec.line, src.name())
		}
		labels = append(labels, cells[0])
	}
	return labels, err
}
