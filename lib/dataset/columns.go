package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/visible"
)

// A Column is one column of a table, with the place of its values in a row of X. That is one value, unless the column
// is categorical: then it is one for each level, of which the row's own is 1 and the others 0.
type Column struct {
	Name     string // from the file's header, or else its number from 1
	Kind     Kind
	Levels   []string // nil for a column of plain numbers
	From, To int
}

// Table returns the columns in order.
func (c *Coding) Table() []Column {
	columns, from := make([]Column, len(c.Low)), 0
	places := lo.Without(lo.Range(len(c.Low)+len(c.Source.Skipped)), c.Source.Skipped...)
	for j := range columns {
		name := cmp.Or(lo.NthOrEmpty(c.Columns, j), strconv.Itoa(places[j]+1))
		columns[j] = Column{name, lo.NthOr(c.Kinds, j, Real), lo.NthOrEmpty(c.Levels, j), from, from + 1}
		if columns[j].Kind == Categorical {
			columns[j].To = from + len(c.Levels[j])
		}
		from = columns[j].To
	}
	return columns
}

// Column returns the column of that name. It panics if there is none.
func (c *Coding) Column(name string) Column {
	table := c.Table()
	i := slices.IndexFunc(table, func(column Column) bool { return column.Name == name })
	if i < 0 {
		panic(fmt.Sprintf("the table has no column %q: its columns are %q", name, lo.Map(table, func(column Column, _ int) string { return column.Name })))
	}
	return table[i]
}

// Units returns the visible units that suit the columns: binary, softmax and Gaussian ones.
func (c *Coding) Units() (layer visible.Layer) {
	for _, column := range c.Table() {
		kind := lo.Switch[Kind, visible.Kind](column.Kind).Case(TwoLevel, visible.Binary).Case(Categorical, visible.Softmax).Default(visible.Gaussian)
		layer = layer.Append(kind, column.To-column.From)
	}
	return layer
}

// HasCategories reports whether some column is categorical, so that X has more values than the table has columns.
func (c *Coding) HasCategories() bool { return slices.Contains(c.Kinds, Categorical) }

// Expand turns rows that have one value for each column, from 0 to 1, into rows of X. Collapse is its reverse.
func (c *Coding) Expand(cells *matrix.Matrix) *matrix.Matrix {
	if !c.HasCategories() {
		return cells
	}
	table := c.Table()
	x := matrix.New(cells.Rows, table[len(table)-1].To)
	for r := range x.Rows {
		for j, column := range table {
			switch v, units := cells.At(r, j), x.Row(r)[column.From:column.To]; {
			case column.Kind == Categorical && !matrix.IsGap(v):
				units[int(v*float32(len(units)-1)+0.5)] = 1
			default:
				for k := range units {
					units[k] = v
				}
			}
		}
	}
	return x
}

// Collapse returns one value for each column. A category is the place of its likeliest level, with the first at 0 and the last at 1.
func (c *Coding) Collapse(x *matrix.Matrix) *matrix.Matrix {
	if !c.HasCategories() {
		return x.Clone()
	}
	table := c.Table()
	cells := matrix.New(x.Rows, len(table))
	for r := range x.Rows {
		for j, column := range table {
			units := x.Row(r)[column.From:column.To]
			if cells.Set(r, j, units[0]); column.Kind == Categorical && !matrix.IsGap(units[0]) {
				cells.Set(r, j, float32(slices.Index(units, slices.Max(units)))/float32(len(units)-1))
			}
		}
	}
	return cells
}

// Decode returns a model's output in the file's units, with one value for each column. Pixels are kept within their range.
// A category is its likeliest level: that level's number, or for text its place in Levels.
func (c *Coding) Decode(x *matrix.Matrix) *matrix.Matrix { return c.decode(x) }

// DecodeSamples is Decode with each value moved to the nearest that its column can take.
// A Gaussian unit may draw 1.9 for a column that holds only whole numbers.
func (c *Coding) DecodeSamples(x *matrix.Matrix) *matrix.Matrix { return c.decode(x, TwoLevel, Whole) }

// DecodeFilled is Decode for conditional means: a two-level column gets its likelier level.
func (c *Coding) DecodeFilled(x *matrix.Matrix) *matrix.Matrix { return c.decode(x, TwoLevel) }

// decode rounds the columns of the given kinds.
func (c *Coding) decode(x *matrix.Matrix, rounded ...Kind) *matrix.Matrix {
	out := c.Collapse(x)
	for j, column := range c.Table() {
		low, high, numbers := float64(c.Low[j]), float64(c.High[j]), column.numbers()
		round := column.Kind == Categorical || slices.Contains(rounded, column.Kind)
		for r := range out.Rows {
			share := float64(out.At(r, j))
			if c.Images || round {
				share = min(max(share, 0), 1)
			}
			if round && column.Kind == TwoLevel {
				share = math.Round(share)
			}
			v := low + share*(high-low)
			if round && column.Kind != TwoLevel {
				v = math.Floor(v + 0.5)
			}
			if numbers != nil && round && !math.IsNaN(v) {
				v = numbers[int(v)]
			} else if numbers != nil {
				v = numbers[0] + share*(numbers[len(numbers)-1]-numbers[0])
			}
			out.Set(r, j, float32(v))
		}
	}
	return out
}

// numbers returns the levels, if they are all numbers.
func (c Column) numbers() (values []float64) {
	for _, level := range c.Levels {
		v, err := strconv.ParseFloat(level, 32)
		if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
		values = append(values, v)
	}
	return values
}

// Cells writes decoded rows as text, with each category under its name and each gap as an empty cell.
func (c *Coding) Cells(decoded *matrix.Matrix) [][]string {
	rows := lo.Times(decoded.Rows, func(int) []string { return make([]string, decoded.Cols) })
	for j, column := range c.Table() {
		numbers := lo.Map(column.numbers(), func(v float64, _ int) float32 { return float32(v) })
		for r, row := range rows {
			v := decoded.At(r, j)
			level := slices.Index(numbers, v)
			if len(numbers) == 0 && column.Levels != nil && v == float32(int(v)) {
				level = int(v)
			}
			if level >= 0 && level < len(column.Levels) {
				row[j] = column.Levels[level]
			} else if !matrix.IsGap(v) {
				row[j] = strconv.FormatFloat(float64(v), 'f', -1, 32)
			}
		}
	}
	return rows
}

// ByColumn returns the examples with one value for each column of their file: see [Coding.Collapse].
func (s *Set) ByColumn() *matrix.Matrix {
	if s.Coding == nil || !s.Coding.HasCategories() {
		return s.X
	}
	return s.Coding.Collapse(s.X)
}

// Cell names the place of x.Data[i], for a message.
func (s *Set) Cell(i int) string {
	column := strconv.Itoa(i%s.X.Cols + 1)
	if c := s.Coding; c != nil && c.Source.Transposed == "" && c.Units().Len() == s.X.Cols {
		found, _ := lo.Find(c.Table(), func(column Column) bool { return column.To > i%s.X.Cols })
		column = lo.Ternary(c.Columns == nil, found.Name, strconv.Quote(found.Name))
	}
	return fmt.Sprintf("example %d (counted from 1), column %s", i/s.X.Cols+1, column)
}

// Complete returns an error that names the set's first gap, if it has one, and says that the method cannot take it.
func (s *Set) Complete(method string) error {
	if s == nil || s.X == nil || !matrix.HasGap(s.X.Data) {
		return nil
	}
	cell := s.Cell(slices.IndexFunc(s.X.Data, matrix.IsGap))
	return fmt.Errorf("%s has no value, and %s cannot take gaps: a plain RBM or DBN can, and `boltzlab fill` completes the data with one", cell, method)
}

// Hide returns the set with gaps in the cells for which hidden is true. It is for testing how well they are filled.
func (s *Set) Hide(hidden func(row int, column Column) bool) *Set {
	out := s.holding(s.X.Clone())
	out.rename("partly hidden")
	table := cmp.Or(s.Coding, GreyLevels(Shape{1, s.X.Cols})).Table()
	for r := range s.Len() {
		for _, column := range table {
			for i, hide := column.From, hidden(r, column); hide && i < column.To; i++ {
				out.X.Set(r, i, matrix.Gap())
			}
		}
	}
	return out
}

// LogStretch returns what to subtract from the mean log-likelihood of the rows x, under the given units, to have it in
// the units of the file. A Gaussian unit gives a density, and stretching its column by High − Low thins that by as much.
func (c *Coding) LogStretch(units visible.Layer, x *matrix.Matrix) (sum float64) {
	reals, known := units.Real(), x.Known().ColumnMeans()
	for j, column := range c.Table() {
		if _, isReal := slices.BinarySearch(reals, column.From); isReal && column.Kind != Categorical {
			sum += float64(known[column.From]) * math.Log(cmp.Or(float64(c.High[j])-float64(c.Low[j]), 1))
		}
	}
	return sum
}
