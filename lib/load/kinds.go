package load

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/internal/coding"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// This file decides which columns of a training file are categories. levels.go then numbers their levels.

// A kindOption is one entry of Options.Kind. Its column is "" if it is for all of them.
type kindOption struct {
	column string
	kind   dataset.Kind
}

func parseKinds(entries []string) (options []kindOption, ok bool) {
	for _, entry := range entries {
		at := strings.LastIndex(entry, "=")
		kind := dataset.Kind(strings.ToLower(trim(entry[at+1:])))
		if kind != dataset.TwoLevel && kind != dataset.Categorical && kind != dataset.Real {
			return nil, false
		}
		options = append(options, kindOption{cleanText(entry[:max(at, 0)]), kind})
	}
	return options, true
}

// kindOfAll returns the kind that was asked for without naming a column, or "".
func (r *reader) kindOfAll() dataset.Kind {
	all, _ := lo.Find(r.kinds, func(o kindOption) bool { return o.column == "" })
	return all.kind
}

// askedKinds returns the kind that was asked for by name or number, for each column's place in the file.
func (r *reader) askedKinds(columns []*column) (map[int]dataset.Kind, error) {
	asked := map[int]dataset.Kind{}
	for _, o := range filter(r.kinds, func(o kindOption) bool { return o.column != "" }) {
		c, err := findColumn(columns, "Kind", o.column)
		if err != nil {
			return nil, err
		}
		asked[c.index] = o.kind
	}
	return asked, nil
}

// fileColumns returns a part's features as columns of its file, among any others.
func (p *part) fileColumns() (features, all []*column) {
	if len(p.places) != p.x.Cols {
		p.places, p.width = lo.Range(p.x.Cols), p.x.Cols
	}
	all = lo.Times(p.width, func(j int) *column { return &column{index: j} })
	for j, name := range p.columns {
		all[p.places[j]].name = name
	}
	return pick(all, p.places), all
}

// chooseKinds turns those columns of numbers into text that are to be categories. It returns the columns that must be real.
func (r *reader) chooseKinds(parts []*part) (reals []int, err error) {
	p := parts[0]
	laidOut := p.shape.Width > 0 && !p.guessed
	if laidOut && r.kinds == nil {
		return nil, nil
	}
	features, all := p.fileColumns()
	asked, err := r.askedKinds(all)
	if err != nil {
		return nil, err
	}
	var undecided []int
	for j, c := range features {
		kind := cmp.Or(asked[c.index], lo.Ternary(r.kindOfAll() == dataset.Real, "", r.kindOfAll()))
		switch {
		case kind == dataset.Real:
			reals = append(reals, j)
		case kind != "" && laidOut && r.Shape != "signal":
			return nil, advice.Errorf("{Kind} is for the columns of a table, and these rows are images; add {Shape table}")
		case kind != "" || p.text(j) != nil || c.index == p.classColumn-1:
			if n := len(spell(parts, j)); kind == dataset.TwoLevel && n > 2 {
				return nil, advice.Errorf("{Kind} makes column %v two-level, but it holds %d different values; give {Kind %s=categorical}", c, n, c.option())
			}
		default:
			undecided = append(undecided, j)
		}
	}
	if !laidOut && r.kindOfAll() == "" && r.Scale == "" && r.format != formatLIBSVM {
		r.shareLevels(parts, undecided)
	}
	return reals, nil
}

// shareLevels makes columns of numbers categorical if they hold only a few values between them, as ratings and genotypes do.
func (r *reader) shareLevels(parts []*part, columns []int) {
	p, values, known := parts[0], map[float32]bool{}, make([]int, parts[0].x.Cols)
	for i := range p.x.Rows {
		for _, j := range columns {
			if v := p.x.At(i, j); !matrix.IsGap(v) {
				values[v], known[j] = true, known[j]+1
			}
		}
		if len(values) > coding.MostLevels {
			return
		}
	}
	levels := slices.Sorted(maps.Keys(values))
	if len(levels) < 3 || lo.Sum(known) < 2*len(levels)*len(columns) || levels[0] >= 0 && slices.Max(levels) <= 1 {
		return // too few rows to tell, or probabilities
	}
	r.notef("The numbers take only the values %s, and were taken for categories; {Kind real} keeps them as numbers.", list(levels))
	for _, j := range columns {
		own := levels
		if seen := lo.Reject(p.x.Columns([]int{j}).Data, func(v float32, _ int) bool { return matrix.IsGap(v) }); p.mixed() && len(seen) >= 20 {
			own = levels[slices.Index(levels, slices.Min(seen)) : slices.Index(levels, slices.Max(seen))+1]
		}
		if len(own) > 2 {
			spell(parts, j)
			p.texts[j] = append(p.texts[j], lo.Without(convert(own, formatNumber), p.texts[j]...)...)
		}
	}
}

// mixed reports whether the columns are different quantities, as those of a narrow or a named table are.
func (p *part) mixed() bool {
	return p.shape.Width == 0 && (p.x.Cols < smallestSide*smallestSide || p.columns != nil && !isNumbered(p.columns))
}

func formatNumber(v float32) string { return strconv.FormatFloat(float64(v)+0, 'f', -1, 32) } // adding 0 turns −0 into 0

// dropEmpty leaves out the columns of a table that have no value in any training row.
func (r *reader) dropEmpty(parts []*part) error {
	p := parts[0]
	if !matrix.HasGap(p.x.Data) || p.shape.Width > 0 || r.fitsImage(p.x.Cols) && r.Shape != "" || r.model.Low != nil {
		return nil
	}
	known := p.x.Known().ColumnSums()
	empty := filter(lo.Range(p.x.Cols), func(j int) bool { return known[j] == 0 })
	if len(empty) == p.x.Cols {
		return advice.Errorf("every cell is empty; check {Label} and {Ignore}")
	}
	if features, _ := p.fileColumns(); len(empty) > 0 {
		r.notef("Column(s) %s hold no value, and were left out.", list(pick(features, empty)))
		for _, p := range filter(parts, func(other *part) bool { return other.x.Cols == len(known) }) {
			p.dropColumns(empty...)
		}
	}
	return nil
}
