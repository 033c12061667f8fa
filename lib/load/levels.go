package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/maruel/natural"
	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/internal/escape"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// mostCategories bounds the levels of one column. More are names or ids, from which nothing can be learnt.
const mostCategories = 1000

// text returns the different cells of a column of text, to which its values in p.x point. It is nil for numbers.
func (p *part) text(j int) []string { return lo.NthOrEmpty(p.texts, j) }

// spell turns column j into text in every part, and returns its different cells.
func spell(parts []*part, j int) (all []string) {
	for _, p := range parts {
		if p.texts == nil {
			p.texts = make([][]string, p.x.Cols)
		}
		if p.texts[j] == nil {
			places := map[float32]int{}
			p.change(j, func(v float32) int {
				if _, seen := places[v]; !seen {
					places[v], p.texts[j] = len(p.texts[j]), append(p.texts[j], formatNumber(v))
				}
				return places[v]
			})
		}
		all = append(all, p.texts[j]...)
	}
	return lo.UniqBy(all, levelKey)
}

// change replaces each known value of column j.
func (p *part) change(j int, to func(v float32) int) {
	for i := range p.x.Rows {
		if v := p.x.At(i, j); !matrix.IsGap(v) {
			p.x.Set(i, j, float32(to(v)))
		}
	}
}

// levelKey is equal for two ways to write one level: 1 and 1.0, or a cell before and after we made it safe for a spreadsheet.
func levelKey(cell string) string {
	if v, ok := new(numbers).parse(cell); ok {
		return strconv.FormatFloat(v+0, 'g', -1, 64)
	}
	return escape.Spreadsheet(cell)
}

// compareLevels puts numbers in their order, and text in that of a dictionary.
func compareLevels(a, b string) int {
	x, aIsNumber := new(numbers).parse(a)
	y, bIsNumber := new(numbers).parse(b)
	switch {
	case aIsNumber && bIsNumber:
		return cmp.Compare(x, y)
	case aIsNumber != bIsNumber:
		return lo.Ternary(aIsNumber, -1, 1)
	}
	return cmp.Or(natural.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
}

// findLevels returns the levels of each column of text, over all splits, and puts each cell's place among them in p.x.
func (r *reader) findLevels(parts []*part) (all [][]string, err error) {
	if !slices.ContainsFunc(parts[0].texts, func(cells []string) bool { return cells != nil }) {
		return nil, nil
	}
	features, _ := parts[0].fileColumns()
	all = make([][]string, len(features))
	for j, c := range features {
		if parts[0].text(j) == nil {
			continue
		}
		if n := len(spell(parts, j)); n > mostCategories {
			return nil, advice.Errorf("column %v has %d different values, too many for categories; leave it out with {Ignore %v}", c, n, c)
		}
		counts := map[string]int{}
		for _, p := range parts {
			uses := lo.CountValues(p.x.Columns([]int{j}).Data)
			for k, cell := range p.texts[j] {
				counts[cell] += uses[float32(k)]
			}
		}
		spelling := r.spellings(counts, fmt.Sprintf("In column %v, the categories", c))
		all[j] = slices.SortedFunc(slices.Values(lo.UniqBy(slices.Sorted(maps.Values(spelling)), levelKey)), compareLevels)
		if i := slices.IndexFunc(all[j], func(level string) bool { return strings.Contains(level, "\ufffd") }); i >= 0 {
			return nil, fmt.Errorf("the category %s of column %v is not valid text; %s", quote(all[j][i]), c, saveAsUTF8)
		}
		keys := convert(all[j], levelKey)
		for _, p := range parts {
			places := convert(p.texts[j], func(cell string) int { return slices.Index(keys, levelKey(spelling[cell])) })
			p.change(j, func(v float32) int { return places[int(v)] })
		}
	}
	return all, nil
}

// followLevels does the same for later data, with the model's levels.
func (r *reader) followLevels(p *part) error {
	if p.x.Cols != len(r.model.Low) {
		return nil // the coder reports it
	}
	array := p.texts == nil
	for j, column := range r.model.Table() {
		if column.Levels == nil && p.text(j) != nil {
			return fmt.Errorf("column %s holds text such as %s, but in training it held numbers", quote(column.Name), quote(p.text(j)[0]))
		} else if column.Levels == nil {
			continue
		}
		levels := column.Levels
		if array && !lo.EveryBy(levels, looksNumeric) { // an array holds a category as its place
			levels = lo.Times(len(levels), strconv.Itoa)
		}
		spell([]*part{p}, j)
		places := convert(p.texts[j], func(cell string) int { return findLevel(levels, cell) })
		if k := slices.Index(places, -1); k >= 0 {
			row := slices.Index(p.x.Columns([]int{j}).Data, float32(k))
			return fmt.Errorf("example %d (counted from 1) has %s in column %s, but in training that column held only %s: write it as one of those, or leave the cell empty",
				row+1, quote(p.texts[j][k]), quote(column.Name), list(levels))
		}
		p.change(j, func(v float32) int { return places[int(v)] })
	}
	return nil
}

// findLevel returns the place of a cell among the levels, or −1. Its letter case may differ, where that leaves no doubt.
func findLevel(levels []string, cell string) int {
	key := levelKey(cell)
	if i := slices.IndexFunc(levels, func(level string) bool { return levelKey(level) == key }); i >= 0 {
		return i
	}
	if alike := filter(levels, func(level string) bool { return folded(level) == folded(cell) }); len(alike) == 1 {
		return slices.Index(levels, alike[0])
	}
	return -1
}
