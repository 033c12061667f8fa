package kernel

import (
	"math/bits"
	"unsafe"

	"github.com/x448/float16"
)

// A chain spends its time fetching rows of weights that never change. So it keeps a copy of them in 16 bits,
// which halves the bytes, and adds a state's rows from a list, so that the processor sees their addresses far ahead.

const (
	stripCols = 64      // a strip's sums stay in registers for a whole list
	halveFrom = 1 << 17 // fewer weights stay in a core's own cache as they are
)

type halves struct {
	data  []uint16 // strip after strip, each with stripCols values for every input
	lists []uint64 // for one row of the source after the other, the byte offsets in a strip of the units that are on
	ends  []int    // where each row's list ends
}

// PackFixed is Pack for weights that will not be updated. If they are many, it rounds each to 11 binary digits,
// which changes it by at most one part in 2,048. A matrix and its transpose are rounded alike.
func PackFixed(b Mat) *Weights {
	w := Pack(b)
	if w.in*w.out < halveFrom || !(MaxAbs(w.data) < 1<<15) {
		return w
	}
	w.halves = &halves{data: unsafe.Slice((*uint16)(at(aligned(w.in*roundUp(w.out, stripCols)/2))), w.in*roundUp(w.out, stripCols))}
	Parallel(len(w.panels), func(i int) {
		p := &w.panels[i]
		for k := range p.Rows {
			for j, v := range p.Row(k) {
				half, column := float16.Fromfloat32(v), p.first+j
				p.Data[k*p.Stride+j], w.halves.data[(column/stripCols*w.in+k)*stripCols+column%stripCols] = half.Float32(), half.Bits()
			}
		}
	})
	return w
}

// list notes the units that are on in each row of a binary batch.
func (h *halves) list(src *Batch) {
	if len(h.ends) < src.Rows {
		h.lists, h.ends = make([]uint64, src.Rows*src.Cols), make([]int, src.Rows)
	}
	n := 0
	for r := range src.Rows {
		for k := 0; k < src.Cols; k += 64 {
			for word := src.bits[k/64*src.capacity+r]; word != 0; word &= word - 1 {
				h.lists[n] = uint64(k+bits.TrailingZeros64(word)) * 2 * stripCols
				n++
			}
		}
		h.ends[r] = n
	}
}

// add adds each row's listed weights to the columns [from, to) of dst.
func (h *halves) add(dst *Batch, inputs, from, to int) {
	for j := from; j < to; j += stripCols {
		a, start := args{rows: 1}, 0
		a.p[1] = unsafe.Pointer(&h.data[j*inputs])
		for r, end := range h.ends[:dst.Rows] {
			if a.n = end - start; a.n > 0 {
				a.p[0], a.p[2] = at(dst.Data[r*dst.Stride+j:]), unsafe.Pointer(&h.lists[start])
				run(opAddHalves+op(min(stripCols, to-j)/chunk-1), &a)
			}
			start = end
		}
	}
}
