package kernel

import (
	"math"
	"math/bits"
	"unsafe"
)

// A chain spends its time adding rows of weights that never change. So it keeps a copy of them as whole numbers of
// 14 bits, two in a word. That halves the bytes to fetch and the additions to make, and the sums are exact.
// The two bits to spare let four rows be added before the halves of a word must be taken apart.
// A state's rows are added from a list, so that the processor sees their addresses far ahead.

const (
	stripCols = 64      // a strip's sums stay in registers for a whole list
	fixFrom   = 1 << 17 // fewer weights stay in a core's own cache as they are
	middle    = 1 << 13 // what the weight 0 is stored as
	longest   = 1 << 15 // the sums of so many rows fit in a word
)

type fixed struct {
	step  float32
	words []uint32 // strip after strip, with a row for each input and one of zeros: word j holds column j, and above it column j + 32
	lists []uint64 // for one row of the source after the other, the byte offsets in a strip of the units that are on
	spans []span   // where each row's list is
}

// A span is a list of so many units, which the row of zeros fills up to a multiple of four.
type span struct{ start, units int }

// PackFixed is Pack for weights that will not be updated. If they are many, it rounds each to a whole multiple
// of the largest one over 8,191. A matrix and its transpose are rounded alike.
func PackFixed(b Mat) *Weights {
	w := Pack(b)
	largest := MaxAbs(w.data)
	if w.in*w.out < fixFrom || max(w.in, w.out) >= longest || !(largest > 1e-6 && largest < 16) { // sums must fit, and steps be fine
		return w
	}
	n := (w.in + 1) * roundUp(w.out, stripCols) / 2
	w.fixed = &fixed{step: largest / (middle - 1), words: unsafe.Slice((*uint32)(at(aligned(n))), n)}
	Parallel(len(w.panels), func(i int) {
		p := &w.panels[i]
		for k := range p.Rows {
			row := p.Data[k*p.Stride:][:p.Stride]
			for j := range roundUp(p.Cols, stripCols) {
				var steps int32
				if j < p.Cols {
					steps = int32(math.RoundToEven(float64(row[j] / w.fixed.step)))
					row[j] = float32(steps) * w.fixed.step // for a source that is not binary
				}
				w.fixed.words[((p.first+j)/stripCols*(w.in+1)+k)*stripCols/2+j%32] |= uint32(steps+middle) << (j & 32 / 2)
			}
		}
	})
	return w
}

// list notes the units that are on in each row of a binary batch.
func (f *fixed) list(src *Batch) {
	if len(f.spans) < src.Rows {
		f.lists, f.spans = make([]uint64, src.Rows*roundUp(src.Cols, 4)), make([]span, src.Rows)
	}
	n := 0
	for r := range src.Rows {
		start := n
		for k := 0; k < src.Cols; k += 64 {
			for word := src.bits[k/64*src.capacity+r]; word != 0; word &= word - 1 {
				f.lists[n] = uint64(k+bits.TrailingZeros64(word)) * 2 * stripCols
				n++
			}
		}
		f.spans[r] = span{start, n - start}
		for ; n%4 != 0; n++ {
			f.lists[n] = uint64(src.Cols) * 2 * stripCols
		}
	}
}

// add adds each row's listed weights to the columns [from, to) of dst.
func (f *fixed) add(dst *Batch, inputs, from, to int) {
	var ragged [stripCols]float32
	for j := from; j < to; j += stripCols {
		a := args{rows: 1}
		a.p[1] = unsafe.Pointer(&f.words[j*(inputs+1)/2])
		for r, list := range f.spans[:dst.Rows] {
			if a.n = roundUp(list.units, 4); a.n == 0 {
				continue
			}
			row := dst.Data[r*dst.Stride+j:][:min(stripCols, to-j)]
			a.p[2], a.f = unsafe.Pointer(&f.lists[list.start]), [2]float32{f.step, math.Float32frombits(uint32(-middle * list.units))}
			if len(row) == stripCols {
				a.p[0] = at(row)
				run(opAddFixed, &a)
				continue
			}
			a.p[0] = at(ragged[:])
			copy(ragged[:], row)
			run(opAddFixed, &a)
			copy(row, ragged[:])
		}
	}
}
