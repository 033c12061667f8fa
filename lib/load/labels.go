package load

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/maruel/natural"
	"github.com/samber/lo"

	"golang.org/x/text/unicode/norm"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

// largestClass bounds the integer labels that keep their value. Above it they
// are codes such as years, and are numbered like text.
const largestClass = 999

// arrayLabels reads a vector of labels, or a one-hot matrix, as text.
func (r *reader) arrayLabels(a, data *array) ([]string, error) {
	if a.text != nil {
		return a.text()
	}
	at, err := a.values()
	if err != nil {
		return nil, err
	}
	if err := r.checkValues(product(a.dims), 4); err != nil {
		return nil, err
	}
	if a.isVector() {
		return lo.Times(product(a.dims), func(i int) string { return numberLabel(at(i)) }), nil
	}
	for axis := range 2 {
		if len(a.dims) != 2 || product(a.dims) == 0 || !slices.Contains(data.dims, a.dims[axis]) {
			continue
		}
		s := a.strides()
		if labels := oneHot(a.dims[axis], a.dims[1-axis], func(i, k int) float64 { return at(i*s[axis] + k*s[1-axis]) }); labels != nil {
			r.notef("The labels in %v are one-hot; each became the position of its 1, counted from 0.", a)
			return labels, nil
		}
	}
	return nil, fmt.Errorf("array %v has neither one label for each example nor one-hot rows", a)
}

func numberLabel(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// oneHot returns the position of the 1 in each row, or nil unless all rows are
// one-hot. A row of zeros is unlabelled, as pandas writes a missing class.
func oneHot(rows, classes int, at func(row, class int) float64) []string {
	labels, found := make([]string, rows), 0
	for i := range labels {
		for k := range classes {
			switch v := at(i, k); {
			case v == 1 && labels[i] == "":
				labels[i] = strconv.Itoa(k)
				found++
			case v != 0:
				return nil
			}
		}
	}
	if 2*found <= rows {
		return nil
	}
	return labels
}

// numberClasses gives the sets their labels, with one numbering for all splits.
func (r *reader) numberClasses(parts []*part, sets []*dataset.Set) error {
	spelling := r.spellings(lo.CountValues(lo.FlatMap(parts, func(p *part, _ int) []string { return p.labels })), "The labels")
	labels := slices.DeleteFunc(lo.UniqValues(spelling), isMissing)
	if r.Label == none || len(labels) == 0 {
		return nil
	}
	if i := slices.IndexFunc(labels, func(label string) bool { return strings.Contains(label, "\ufffd") }); i >= 0 {
		return fmt.Errorf("the label %s is not valid text; %s", quote(labels[i]), saveAsUTF8)
	}
	number, classes := r.classify(slices.SortedFunc(slices.Values(labels), natural.Compare), parts[0].classes)
	for i, p := range parts {
		if p.labels == nil || len(classes) == 0 {
			continue
		}
		sets[i].Classes, sets[i].Labels = classes, convert(p.labels, func(label string) int { return lo.ValueOr(number, spelling[label], dataset.Unlabelled) })
		if unlabelled := lo.Count(sets[i].Labels, dataset.Unlabelled); unlabelled > 0 && r.tfd == nil {
			r.notef("%d of the %s rows have an empty, NA or -1 label, and count as unlabelled.", unlabelled, p.split)
		}
	}
	return nil
}

// classify numbers distinct labels. Small whole numbers keep their values, so
// that the digit 9 is class 9 even in a file with no 8.
func (r *reader) classify(labels, names []string) (number map[string]int, classes []string) {
	values, numeric := map[string]float64{}, true
	for _, label := range labels {
		v, err := strconv.ParseFloat(strings.Replace(label, ",", ".", 1), 64)
		values[label], numeric = v, numeric && err == nil && !math.IsInf(v, 0) && !math.IsNaN(v)
	}
	number = map[string]int{}
	if !numeric {
		for i, label := range labels {
			number[label] = i
		}
		if others := filter(labels, func(label string) bool { return !looksNumeric(label) }); 3*len(others) < len(labels) {
			r.notef("Most labels are numbers, but not %s, so all were treated as text and numbered in order.", list(others))
		}
		return number, labels
	}
	distinct := slices.Compact(slices.Sorted(maps.Values(values)))
	if i := slices.IndexFunc(distinct, func(v float64) bool { return v != math.Trunc(v) }); i >= 0 {
		r.notef("The labels hold fractions such as %g, so they are not classes and were left out.", distinct[i])
		return nil, nil
	}
	low, high := distinct[0], distinct[len(distinct)-1]
	signs := slices.Equal(distinct, []float64{-1, 1}) && r.tfd == nil && names == nil
	if signs || low < -1 || high > float64(max(largestClass, len(names)-1)) {
		for label, v := range values {
			number[label], _ = slices.BinarySearch(distinct, v)
		}
		classes = convert(distinct, numberLabel)
		r.notef("The labels, from %s to %s, became the classes 0 to %d.", classes[0], classes[len(classes)-1], len(classes)-1)
		return number, classes
	}
	for label, v := range values {
		if v >= 0 {
			number[label] = int(v)
		}
	}
	if int(high) < len(names) {
		return number, names
	}
	return number, lo.Times(int(high)+1, strconv.Itoa)
}

// plainWords are in lower case, in capitals or capitalised. In "a", "Aa" or "AaBb" the case may be the meaning.
var plainWords = regexp.MustCompile(`^(\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,})([ _-]\pL+)*\.?$`)

func folded(label string) string {
	return strings.ToLower(strings.TrimSuffix(norm.NFKC.String(label), "."))
}

// spellings gives each label its commonest spelling, so that "Tulip" and "tulip." are of the class "tulip".
func (r *reader) spellings(counts map[string]int, what string) map[string]string {
	spelling := map[string]string{}
	for _, same := range lo.PartitionBy(slices.Sorted(maps.Keys(counts)), folded) {
		words := lo.EveryBy(same, func(label string) bool {
			return plainWords.MatchString(norm.NFKC.String(label)) && len(label) > 2 && !isMissing(label) || oneOf(folded(label), "y", "n", "no")
		})
		for _, label := range same {
			spelling[label] = lo.Ternary(words, lo.MaxBy(same, func(a, b string) bool { return cmp.Or(counts[a]-counts[b], len(b)-len(a)) >= 0 }), label)
		}
		if len(same) > 1 {
			r.notef("%s %s differ only in their spelling, and were taken for %s.", what, list(same), lo.Ternary(words, "one", "separate ones"))
		}
	}
	return spelling
}
