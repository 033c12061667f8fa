package kernel

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"
)

// A Batch holds one layer's units for a few examples. Its Mat has their values or probabilities.
// After a draw, the batch is binary: its state is a set of bits, and a product with it only adds rows.
type Batch struct {
	Mat
	binary   bool
	bits     []uint64 // bits[w·capacity + r] has units 64w … 64w+63 of row r
	capacity int
}

// NewBatch returns a batch of zeros. Rows may later be set lower, for a short batch.
func NewBatch(rows, units int) *Batch {
	capacity := roundUp(rows, 8) // whole cache lines, so that threads do not share them
	return &Batch{Mat: padded(rows, units), bits: make([]uint64, ceilDiv(units, 64)*capacity), capacity: capacity}
}

func (b *Batch) word(w int) []uint64 { return b.bits[w*b.capacity:][:b.Rows] }

// used returns the units of word w that are not zero in every row, or for values all of them.
func (b *Batch) used(w int) (units uint64) {
	if !b.binary {
		return math.MaxUint64
	}
	for _, word := range b.word(w) {
		units |= word
	}
	return units
}

// Padded returns row r with the room after it, up to a whole chunk. The routines are quicker on that.
func (b *Batch) Padded(r int) []float32 { return b.Data[r*b.Stride:][:b.Stride] }

// AddRows adds a times every row to sum, which has that room too.
func (b *Batch) AddRows(sum []float32, a float32) {
	blockwise(opAxpby, b.Rows, b.Stride, sum[:b.Stride], 0, b.Data, b.Stride, a, 1)
}

// AddWeighted is AddRows with a further weight for each row.
func (b *Batch) AddWeighted(sum []float32, a float32, weights []float32) {
	tiles(opTile, sum[:b.Stride], 0, a, &Mat{Rows: 1, Cols: b.Rows, Data: weights}, b.Data, b.Stride, b.Stride, 1, nextLines{})
}

// UseValues makes the values in Mat the batch's state.
func (b *Batch) UseValues() { b.binary = false }

// Draw makes the batch binary, with each unit on with the probability in Mat.
func (b *Batch) Draw(key Key) {
	b.draw(key, 0, b.Cols)
	b.binary = true
}

// draw samples the units [from, to), where from is a multiple of 64.
func (b *Batch) draw(key Key, from, to int) {
	for j := from; j < to; j += 64 {
		n := min(64, to-j)
		f0, f1 := (key + Key(j)*golden64).halves()
		run(opSample+op(ceilDiv(n, chunk)-1), &args{
			p:  [4]unsafe.Pointer{unsafe.Pointer(&b.word(j / 64)[0]), at(b.Data[j:]), nil, unsafe.Pointer(&laneSteps)},
			ld: [4]int{1: 4 * b.Stride}, rows: b.Rows, mask: math.MaxUint64 >> (64 - n), f: [2]float32{f0, f1},
		})
	}
}

// Set copies x in, and notes whether it holds only zeros and ones.
func (b *Batch) Set(x Mat) {
	b.Rows = x.Rows
	Copy(b.Mat, x)
	b.binary = false
	for r := range b.Rows {
		if !IsBinary(b.Row(r)) {
			return
		}
	}
	b.Draw(0) // certain, whatever the key
}

// State writes the batch's state to dst, which may be its own Mat.
func (b *Batch) State(dst Mat) {
	if !b.binary {
		Copy(dst, b.Mat)
		return
	}
	for r := range b.Rows {
		row := dst.Row(r)
		clear(row)
		for j := 0; j < b.Cols; j += 64 {
			for word := b.word(j / 64)[r]; word != 0; word &= word - 1 {
				row[j+bits.TrailingZeros64(word)] = 1
			}
		}
	}
}

// Differences counts the units on which two binary batches disagree.
func (b *Batch) Differences(other *Batch) (count int) {
	for w := range ceilDiv(b.Cols, 64) {
		theirs := other.word(w)
		for r, word := range b.word(w) {
			count += bits.OnesCount64(word ^ theirs[r])
		}
	}
	return count
}

// IsBinary reports whether x holds only zeros and ones.
func IsBinary(x []float32) bool {
	const one, low = 0x3f800000, 1<<32 | 1
	for b := Bytes(x); len(b) >= 8; b = b[8:] { // two at a time
		if u := binary.NativeEndian.Uint64(b); u != (u>>29&low)*one {
			return false
		}
	}
	return len(x) == 0 || math.Float32bits(x[len(x)-1]) == 0 || x[len(x)-1] == 1
}

// BitRows holds binary data at one bit a value, so that a data set stays in the processor's cache.
type BitRows struct {
	words int
	bits  []uint64
}

// PackBits packs x, or returns nil if it holds anything but zeros and ones.
func PackBits(x Mat) *BitRows {
	const block = 64
	p := &BitRows{words: ceilDiv(x.Cols, 64)}
	p.bits = make([]uint64, x.Rows*p.words)
	b := NewBatch(block, x.Cols)
	for from := 0; from < x.Rows; from += block {
		if b.Set(x.Block(from, 0, min(block, x.Rows-from), x.Cols)); !b.binary {
			return nil
		}
		for w := range p.words {
			for r, word := range b.word(w) {
				p.bits[(from+r)*p.words+w] = word
			}
		}
	}
	return p
}

// Columns returns the given columns of p. Neighbouring ones move together.
func (p *BitRows) Columns(columns []int) *BitRows {
	out, rows := &BitRows{words: ceilDiv(len(columns), 64)}, len(p.bits)/p.words
	out.bits = make([]uint64, rows*out.words)
	for to := 0; to < len(columns); {
		from, n := columns[to], 1
		for to+n < len(columns) && columns[to+n] == from+n && (to+n)%64 != 0 && (from+n)%64 != 0 {
			n++
		}
		mask := uint64(math.MaxUint64) >> (64 - n)
		for r := range rows {
			out.bits[r*out.words+to/64] |= p.bits[r*p.words+from/64] >> (from & 63) & mask << (to & 63)
		}
		to += n
	}
	return out
}

// Take makes the batch binary, with the given rows of p as its state.
func (b *Batch) Take(p *BitRows, rows []int) {
	b.Rows, b.binary = len(rows), true
	if p.words == 1 { // a loop this short lets the processor fetch all the rows at once
		words := b.bits[:len(rows)]
		for r, from := range rows {
			words[r] = p.bits[from]
		}
		return
	}
	for r, from := range rows {
		for w, word := range p.bits[from*p.words:][:p.words] {
			b.bits[w*b.capacity+r] = word
		}
	}
}

// turnBits transposes a square of bits whose rows from the given one on are zero.
func turnBits(m *[64]uint64, rows int) {
	low, high := (*[32]uint64)(m[:32]), (*[32]uint64)(m[32:])
	if rows <= 32 { // less than half the work
		turnHalves(low)
		for i, word := range low {
			low[i], high[i] = word&(1<<32-1), word>>32
		}
		return
	}
	for i := range low {
		low[i], high[i] = swapBits(low[i], high[i], 32, 0x00000000ffffffff)
	}
	turnHalves(low)
	turnHalves(high)
}

// turnHalves transposes the two 32×32 squares that lie side by side in m. Five rounds exchange
// ever smaller off-diagonal quarters; they are grouped so that words stay in registers.
func turnHalves(m *[32]uint64) {
	const m16, m8, m4, m2, m1 = 0x0000ffff0000ffff, 0x00ff00ff00ff00ff, 0x0f0f0f0f0f0f0f0f, 0x3333333333333333, 0x5555555555555555
	for i := range 8 {
		a, c := swapBits(m[i], m[i+16], 16, m16)
		b, d := swapBits(m[i+8], m[i+24], 16, m16)
		m[i], m[i+8] = swapBits(a, b, 8, m8)
		m[i+16], m[i+24] = swapBits(c, d, 8, m8)
	}
	for i := 0; i < 32; i += 8 {
		w := (*[8]uint64)(m[i:])
		a, e := swapBits(w[0], w[4], 4, m4)
		b, f := swapBits(w[1], w[5], 4, m4)
		c, g := swapBits(w[2], w[6], 4, m4)
		d, h := swapBits(w[3], w[7], 4, m4)
		a, c = swapBits(a, c, 2, m2)
		b, d = swapBits(b, d, 2, m2)
		e, g = swapBits(e, g, 2, m2)
		f, h = swapBits(f, h, 2, m2)
		w[0], w[1] = swapBits(a, b, 1, m1)
		w[2], w[3] = swapBits(c, d, 1, m1)
		w[4], w[5] = swapBits(e, f, 1, m1)
		w[6], w[7] = swapBits(g, h, 1, m1)
	}
}

// swapBits exchanges the bits of b under the mask with those of a that lie shift places higher.
func swapBits(a, b uint64, shift uint, mask uint64) (uint64, uint64) {
	t := (a>>shift ^ b) & mask
	return a ^ t<<shift, b ^ t
}

// addRows adds to row r of dst those rows of src whose bits are set in words[r], over cols columns in whole chunks.
func addRows(dst []float32, dstStride int, src []float32, srcStride int, words []uint64, cols int, next nextRows) {
	_ = dst[(len(words)-1)*dstStride+cols-1]
	a := args{ld: [4]int{4 * dstStride, 4 * srcStride}, rows: len(words)}
	a.p[2] = unsafe.Pointer(&words[0])
	width := chunk * min(8, active.lanes)
	for j := 0; j < cols; j += width {
		next.ask(&a, j)
		a.p[0], a.p[1] = at(dst[j:]), at(src[j:])
		run(opAddRows+op(min(width, cols-j)/chunk-1), &a)
	}
}
