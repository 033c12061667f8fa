package load

import (
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// This file is about the text in a CSV file: what tells it from names and titles, and which columns of it are categories.

// countValues counts in each record the cells that look like values. Those are numbers, and text that recurs in
// its column, or that is among a model's levels. The names in a header do neither, even if the header is repeated.
func countValues(records []record, levels [][]string) {
	type place struct {
		column int
		text   string
	}
	seen := map[place]int{}
	for _, rec := range lo.UniqBy(records, func(rec record) string { return strings.ToLower(strings.Join(rec.cells, "\x00")) }) {
		for j, cell := range rec.cells {
			if rec.numeric < rec.filled {
				seen[place{j, strings.ToLower(cell)}]++
			}
		}
	}
	known := lo.Keyify(convert(slices.Concat(levels...), strings.ToLower))
	for i, rec := range records {
		records[i].values, records[i].known = rec.numeric, rec.filled
		for j := 0; j < len(rec.cells) && rec.numeric < rec.filled; j++ {
			switch cell := strings.ToLower(rec.cells[j]); {
			case cell == "" || countNumbers(rec.cells[j]) > 0:
			case isMissing(rec.cells[j]):
				records[i].known--
			case len(rec.cells) > 1 && (seen[place{j, cell}] > 1 || lo.HasKey(known, cell)):
				records[i].values++
			}
		}
	}
}

// holdsPictures reports whether the options or the columns' names make each row an image or a signal.
// Text beside those is no part of an example.
func (r *reader) holdsPictures(columns []*column) bool {
	if r.Shape != "" || r.Resize != "" || r.Transpose {
		return r.Shape != "table"
	}
	pixels := lo.CountBy(columns, func(c *column) bool { return namesPixels(c.name) || parseShape(c.name).Width > 0 })
	return side(pixels) >= smallestSide || slices.ContainsFunc(columns, func(c *column) bool { return c.role == packedRole })
}

// sortText makes each free column of text a category, or leaves it out.
func (r *reader) sortText(free []*column, pictures bool) error {
	if ids := filter(free, func(c *column) bool { return idColumn.MatchString(c.name) && !c.distinct() && c.kind == "" }); len(ids) > 1 && len(r.Ignore) == 0 {
		return advice.Errorf("columns %s hold ids, so each row seems to be one rating or event, and not one example; pivot it to a row for each %v and a column for each %v, "+
			"as pandas's pivot_table(index=%[2]v, columns=%[3]v, values=…) does, or leave the ids out with {Ignore}", list(ids), ids[0], ids[1])
	}
	for _, c := range filter(free, func(c *column) bool { return c.text && c.kind == "" }) {
		levels := len(lo.Uniq(c.cells))
		switch numbers := c.looksMeasured() || c.count > 0; {
		case numbers && (pictures || 2*levels > len(c.cells) || levels > 20):
			return advice.Errorf("column %v holds text such as %s, not plain numbers; leave it out with {Ignore %v}, make it the labels with {Label %v}, or categories with {Kind %s=categorical}",
				c, quote(c.firstText()), c, c, c.option())
		case pictures:
			c.role = ignoredRole
			r.notef("Column %v holds text such as %s, and was left out; {Label %v} makes it the labels.", c, quote(c.cells[0]), c)
		case len(c.cells) >= 10 && 5*levels > 4*len(c.cells):
			c.role = ignoredRole
			r.notef("Column %v holds other text in nearly every row, such as %s, and was left out; {Kind %s=categorical} keeps it.", c, quote(c.cells[0]), c.option())
		}
	}
	return nil
}

func (c *column) firstText() string {
	return c.cells[slices.IndexFunc(c.cells, func(cell string) bool { return countNumbers(cell) == 0 })]
}

// looksMeasured reports whether text is numbers in disguise: dates, prices or values with a unit.
func (c *column) looksMeasured() bool {
	cell := c.firstText()
	return strings.ContainsAny(cell, "0123456789") && (!strings.ContainsFunc(cell, unicode.IsLetter) || isDigit(cell[0]) && strings.Contains(cell, " "))
}

// spelt reports whether the cells of a feature are to be read as text. TRUE and FALSE are, so that they are written back alike.
func (c *column) spelt(r *reader) bool {
	if c.kind != "" || r.model.Low != nil {
		return c.kind == dataset.Categorical || c.kind == dataset.TwoLevel
	}
	truths := len(lo.Uniq(c.cells)) > 1 && lo.EveryBy(c.cells, func(cell string) bool { _, ok := truth(cell); return ok })
	return c.text || truths && r.Scale == "" && r.Shape == ""
}

// addText appends a cell of text, as its place among the different cells of its column.
func (t *table) addText(c *column, cell string) {
	if cell = cleanText(cell); isMissing(cell) {
		t.x.Data = append(t.x.Data, matrix.Gap())
		return
	}
	texts := c.places
	place, seen := texts[cell]
	if !seen {
		place = len(texts)
		texts[strings.Clone(cell)] = place
	}
	t.x.Data = append(t.x.Data, float32(place))
}

// textsOf returns the different cells of each feature that was read as text. Those of rows that were skipped are left out.
func (t *table) textsOf(places []int) [][]string {
	p := &part{x: t.x, texts: make([][]string, t.x.Cols)}
	for j, index := range places {
		cells, kept := lo.Invert(t.columns[index].places), map[float32]int{}
		if len(cells) == 0 {
			continue
		}
		p.change(j, func(v float32) int {
			if !lo.HasKey(kept, v) {
				kept[v], p.texts[j] = len(kept), append(p.texts[j], cells[int(v)])
			}
			return kept[v]
		})
	}
	return p.texts
}
