package load

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// This file finds labels among columns of numbers that no name marks as labels.

// smallestSide is the side of the smallest square that a count of columns alone
// suggests: 4, 9 or 36 columns are more often a table than an image.
const smallestSide = 8

// side returns √n if that is a whole number, else 0.
func side(n int) int {
	if s := int(math.Sqrt(float64(max(n, 0)))); s*s == n {
		return s
	}
	return 0
}

// fitsImage reports whether n values make one example of the given shape, or
// else a square image.
func (r *reader) fitsImage(n int) bool {
	if r.shape.Width > 0 {
		return n == r.shape.Height*r.shape.Width
	}
	return r.Shape == "" && side(n) >= smallestSide
}

func (r *reader) labelIsColumn() bool { return oneOf(r.Label, first, last) || atoi(r.Label) >= 0 }

// columnAt resolves "first", "last" or a number from 1 among n columns, or returns -1.
func columnAt(text string, n int) int {
	switch number := atoi(text); {
	case text == first:
		return 0
	case text == last:
		return n - 1
	case number >= 1 && number <= n:
		return number - 1
	}
	return -1
}

// labelsFromColumn moves a column of p.x to p.labels if the Label option or the
// values say so. In text files a class column is so usual that a doubt is an
// error; in arrays it is a note.
func (r *reader) labelsFromColumn(p *part, text bool) error {
	n := p.x.Cols
	if r.labelIsColumn() {
		r.uses("label")
		j := columnAt(r.Label, n)
		if j < 0 || n < 2 {
			return advice.Errorf("{Label} is %q, but the rows have %d values", r.Label, n)
		}
		p.takeLabels(j)
		return nil
	}
	if places := r.placesOf(n); places != nil && (len(places) == n || p.columns == nil) || r.Shape == field {
		p.dropColumns(lo.Ternary(places == nil, nil, lo.Without(lo.Range(n), places...))...)
		return nil
	}
	// In a table of two values, any column looks like labels. Only one beside a large image is taken for them.
	unnamed := p.columns == nil || isNumbered(p.columns) && oneOf(stem(p.columns[0]), "", "v", "x", "var", "col", "column", "c")
	binary := !slices.ContainsFunc(p.x.Data, func(v float32) bool { return v != 0 && v != 1 && v != -1 && !matrix.IsGap(v) })
	if r.Label == none && unnamed && !binary {
		r.findClassColumn(p)
	}
	if n < 2 || r.Label != "" || binary && unnamed && n <= 256 && r.Shape == "" || r.takeOneHot(p) {
		return nil
	}
	candidates := filter([]int{0, n - 1}, func(j int) bool { return looksLikeClasses(p.x, j) })
	if j := oddName(p.columns); j >= 0 && slices.Contains(candidates, j) {
		r.notef("Column %s is named unlike the others and holds a few whole numbers, so it was taken for the labels; {Label none} keeps it as a feature.", quote(p.columns[j]))
		p.takeLabels(j)
		return nil
	}
	if r.fitsImage(n) {
		return nil
	}
	ends := map[int]string{0: first, n - 1: last}
	if r.fitsImage(n-1) && (unnamed || !isNumbered(p.columns)) {
		if len(candidates) != 1 {
			return advice.Errorf("rows of %d values look like an image and a label, but the values do not show which end is the label; give {Label first}, {Label last} or {Label none}", n)
		}
		end := ends[candidates[0]]
		r.notef("Rows of %d values were taken for an image and a label, and the %s column looks like the label; {Label} says otherwise.", n, end)
		p.takeLabels(candidates[0])
		return nil
	}
	inner := lo.CountBy(lo.Range(min(n-1, 200))[1:], func(j int) bool { return looksLikeClasses(p.x, j) })
	if binary || len(candidates) == 0 || 2*inner > min(n-2, 200) || p.x.Rows < 4 || isNumbered(p.columns) && !unnamed {
		return nil
	}
	end := ends[candidates[len(candidates)-1]]
	if text && unnamed {
		return advice.Errorf("the %s column holds a few whole numbers, as labels do, and no name says what it is; give {Label %s}, or {Label none} to keep it as a feature", end, end)
	}
	r.notef("The %s column holds a few whole numbers, as labels do, but was kept as a feature; {Label %s} makes it the labels.", end, end)
	return nil
}

// looksLikeClasses reports whether column j holds small whole numbers that fill
// much of their range, none of which takes nearly every row. A corner pixel
// fails because it is nearly always background, or else takes many greys.
func looksLikeClasses(x *matrix.Matrix, j int) bool {
	counts, most := map[float32]int{}, 0
	var high float32
	for i := range x.Rows {
		v := x.At(i, j)
		if matrix.IsGap(v) {
			continue
		}
		if v != float32(int(v)) || v < -1 || v > 100 {
			return false
		}
		counts[v]++
		most, high = max(most, counts[v]), max(high, v)
	}
	return len(counts) > 1 && 10*most <= 9*x.Rows && (high <= 10 || int(high) <= 4*len(counts) && len(counts) < x.Rows)
}

var oneHotName = regexp.MustCompile(`(?i)^(label|class|target|y|digit|category|emotion|species)[_. =-]?(.+)$`)

// takeOneHot looks for one-hot labels: columns named like label_cat and
// label_dog, or unnamed ones before or after a square image.
func (r *reader) takeOneHot(p *part) bool {
	n := p.x.Cols
	groups := [][]int{filter(lo.Range(len(p.columns)), func(j int) bool { return oneHotName.MatchString(p.columns[j]) })}
	named := len(groups[0]) > 1
	for k := 2; !named && !r.fitsImage(n) && k < min(n, 101); k++ {
		if r.fitsImage(n - k) {
			groups = append(groups, lo.Range(n)[n-k:], lo.Range(k))
		}
	}
	for _, group := range groups {
		if len(group) < 2 || len(group) == n {
			continue
		}
		labels := oneHot(p.x.Rows, len(group), func(i, k int) float64 { return float64(p.x.At(i, group[k])) })
		if labels == nil || !named && (slices.Contains(labels, "") || p.x.Rows < 4) {
			continue
		}
		for i, label := range labels {
			if k, err := strconv.Atoi(label); err == nil && named {
				labels[i] = oneHotName.FindStringSubmatch(p.columns[group[k]])[2]
			}
		}
		r.notef("%d columns hold a single 1 in a row, so they were taken for one-hot labels; {Label none} keeps them as features.", len(group))
		p.labels = labels
		p.dropColumns(group...)
		return true
	}
	return false
}

func (p *part) takeLabels(j int) {
	p.labels = lo.Times(p.x.Rows, func(i int) string { return numberLabel(float64(p.x.At(i, j))) })
	p.dropColumns(j)
}

// dropColumns removes columns in place, so a large table is not held twice.
func (p *part) dropColumns(drop ...int) {
	keep := lo.Without(lo.Range(p.x.Cols), drop...)
	if len(p.places) != p.x.Cols {
		p.places, p.width = lo.Range(p.x.Cols), p.x.Cols
	}
	p.places = pick(p.places, keep)
	data := p.x.Data[:0]
	for i := range p.x.Rows {
		row := p.x.Row(i)
		for _, j := range keep {
			data = append(data, row[j])
		}
	}
	p.x = &matrix.Matrix{Rows: p.x.Rows, Cols: len(keep), Data: data}
	if p.columns != nil {
		p.columns = pick(p.columns, keep)
	}
	if p.texts != nil {
		p.texts = pick(p.texts, keep)
	}
}

// stem is a column's name without its numbers: "pixel" for "pixel12".
func stem(name string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune("0123456789_.,- ", c) {
			return -1
		}
		return c
	}, strings.ToLower(name))
}

// isNumbered reports whether the names differ only in their numbers.
func isNumbered(names []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return stem(name) != stem(names[0]) })
}

// oddName returns the first or last column if all others are numbered alike, else -1.
func oddName(names []string) int {
	switch n := len(names); {
	case n < 4 || isNumbered(names):
		return -1
	case isNumbered(names[1:]):
		return 0
	case isNumbered(names[:n-1]):
		return n - 1
	}
	return -1
}

func namesPixels(name string) bool { return oneOf(stem(name), "pixel", "pixels", "pix", "px", "image") }

// findClassColumn notes an unnamed column at either end that alone looks like classes, so that it becomes a category.
func (r *reader) findClassColumn(p *part) {
	n := p.x.Cols
	if n <= 2 || r.fitsImage(n) || r.fitsImage(n-1) {
		return
	}
	if classes := filter(lo.Range(n), func(j int) bool { return looksLikeClasses(p.x, j) }); len(classes) == 1 && (classes[0] == 0 || classes[0] == n-1) {
		features, _ := p.fileColumns()
		p.classColumn = features[classes[0]].index + 1
	}
}
