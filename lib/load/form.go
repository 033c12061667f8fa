package load

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/internal/escape"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Form is data that can be written again with its gaps filled in, and with its known cells as the file has them.
type Form struct {
	*Data
	parts map[*dataset.Set]*part
	raw   map[*dataset.Set]*matrix.Matrix // the values in the file's units and order
}

// OpenForm is [OpenFor] for data that are to be filled. The rows of one file stay together, whatever split a column gives them.
func OpenForm(model dataset.Coding, nameOrPath string, opts Options) (f *Form, err error) {
	f = &Form{parts: map[*dataset.Set]*part{}, raw: map[*dataset.Set]*matrix.Matrix{}}
	if f.Data, err = openFor(model, nameOrPath, opts, f); err != nil {
		return nil, err
	}
	if p := f.parts[f.Train]; p == nil {
		return nil, fmt.Errorf("%s is built in, and has no gaps: give a file with empty cells, or an array with NaN", nameOrPath)
	} else if p.x.Cols != len(f.Low) || p.coding.Low == nil {
		return nil, advice.Errorf("%s: its images must be resized for this model, so their gaps cannot be filled in place; save them at %d×%d", nameOrPath, model.Shape.Height, model.Shape.Width)
	}
	return f, nil
}

// keep notes a part before its values are changed. f may be nil.
func (f *Form) keep(set *dataset.Set, p *part) {
	if f != nil {
		f.parts[set], f.raw[set] = p, p.x.Scaled(max(p.white, 1))
	}
}

// A sheet says where the rows of a table stand in a CSV file.
type sheet struct {
	*survey
	src     *source
	lines   []int
	decimal byte
}

// A Filled is one split of a Form with its gaps filled, once or several times.
type Filled struct {
	// Values has a value for each column, in the file's units. It holds each row once for each filling, before the next row.
	Values *matrix.Matrix
	Shape  dataset.Shape // of an image, as the file has it
	Names  []string      // of the sequences, for each row of Values; nil unless the file is FASTA

	part  *part
	times int
}

// Fill returns a split with its gaps taken from each of the fillings, which are a model's outputs for it.
// decode is one of the Coding's methods, such as (*dataset.Coding).DecodeFilled.
func (f *Form) Fill(set *dataset.Set, decode func(*dataset.Coding, *matrix.Matrix) *matrix.Matrix, fillings ...*matrix.Matrix) Filled {
	p, raw, n := f.parts[set], f.raw[set], len(fillings)
	out := Filled{Values: matrix.New(raw.Rows*n, raw.Cols), part: p, times: n}
	for k, x := range fillings {
		values := &dataset.Set{X: decode(&p.coding, x), Shape: p.shape}
		if p.wasTurned {
			values.TransposeInPlace()
		}
		for i, v := range raw.Data {
			if r, j := i/raw.Cols, i%raw.Cols; matrix.IsGap(v) || lo.NthOrEmpty(p.coding.Levels, j) != nil {
				out.Values.Set(r*n+k, j, values.X.Data[i])
			} else {
				out.Values.Set(r*n+k, j, v)
			}
		}
		out.Shape = values.Shape
	}
	out.Names = lo.FlatMap(p.names, func(name string, _ int) []string { return slices.Repeat([]string{name}, n) })
	return out
}

// Cells returns the Values as text.
func (f Filled) Cells() [][]string { return f.part.coding.Cells(f.Values) }

// WriteCSV writes the filled rows. Those of a CSV file keep its header, its separator, its decimal mark and all its
// columns. It returns a note on anything that stays empty.
func (f Filled) WriteCSV(w io.Writer) (notes []string, err error) {
	out, p, s := csv.NewWriter(w), f.part, f.part.sheet
	write := func(cells []string) {
		_ = out.Write(convert(cells, func(cell string) string { // Error reports a failure
			return lo.Ternary(escape.Spreadsheet(cell) == cell || looksNumeric(cell), cell, escape.Spreadsheet(cell))
		}))
	}
	if s == nil || len(p.places) != f.Values.Cols { // an array, or a whole example in each cell
		for _, cells := range slices.Concat(lo.Ternary(p.coding.Columns == nil, nil, [][]string{p.coding.Columns}), f.Cells()) {
			write(cells)
		}
		out.Flush()
		return nil, out.Error()
	}
	if out.Comma = s.separator; s.header != nil {
		write(s.header)
	}
	row, others, open := 0, lo.Without(lo.Range(s.width), p.places...), map[int]bool{}
	var blank []int
	err = s.eachRecord(s.src, func(line int, cells []string) error {
		if row < len(s.lines) && len(cells) >= s.width && firstFilled(cells) == "" { // it stays, so that the rows below keep their places
			blank = append(blank, line)
			_ = out.WriteAll(slices.Repeat([][]string{cells[:s.width]}, f.times))
		}
		if row == len(s.lines) || line != s.lines[row] {
			return nil
		}
		for _, filled := range p.coding.Cells(f.Values.Slice(row*f.times, (row+1)*f.times)) {
			record := slices.Clone(cells[:s.width])
			for j, place := range p.places {
				if isMissing(cleanText(record[place])) {
					record[place] = lo.Ternary(s.decimal == ',' && looksNumeric(filled[j]), strings.Replace(filled[j], ".", ",", 1), filled[j])
				}
			}
			write(record)
		}
		for _, j := range others {
			open[j] = open[j] || isMissing(cleanText(cells[j]))
		}
		row++
		return nil
	})
	out.Flush()
	for _, j := range filter(others, func(j int) bool { return open[j] }) {
		name := &column{index: j, name: lo.NthOrEmpty(s.header, j)}
		notes = append(notes, fmt.Sprintf("column %v is none of the model's, so its gaps stay; to fill a column of classes, train with --label none", name))
	}
	if blank != nil {
		notes = append(notes, fmt.Sprintf("line(s) %s are blank, and stay so; to have one filled, write NA in a cell of it", list(blank)))
	}
	return notes, lo.Ternary(err != nil, err, out.Error())
}
