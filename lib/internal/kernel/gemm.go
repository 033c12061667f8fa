package kernel

import (
	"fmt"
	"unsafe"
)

// A thread takes gemmRows × gemmCols of C, and packs B for it gemmDepth rows at a time.
const (
	gemmRows  = 480
	gemmCols  = 64
	gemmDepth = 256
	tileRows  = 6
)

type gemmTask struct {
	c, a, b     Mat
	alpha, beta float32
	pairs       bool
	aPairs      []float32 // all of A, paired once for all threads
}

type gemmScratch struct{ b, c, bPairs []float32 }

var (
	gemmTasks     = NewStock[gemmTask]()
	gemmScratches = NewStock[gemmScratch]()
)

// Gemm sets C = alpha·A·B + beta·C. A and B may be transposed views. With beta 0, C is not read.
func Gemm(c Mat, alpha float32, a, b Mat, beta float32) { gemm(c, alpha, a, b, beta, false) }

// RoundedGemm is Gemm for the large products of training, whose gradients are noisy anyway. Where the kernel set
// has bfloat16, it rounds A and B to three digits, which doubles the speed. The sums keep all their digits.
func RoundedGemm(c Mat, alpha float32, a, b Mat, beta float32) {
	gemm(c, alpha, a, b, beta, active.pairs && a.Cols%2 == 0 && min(a.Cols, c.Cols) >= 4*chunk && c.Rows >= 2*chunk)
}

func gemm(c Mat, alpha float32, a, b Mat, beta float32, pairs bool) {
	if a.Cols != b.Rows || c.Rows != a.Rows || c.Cols != b.Cols || c.transposed {
		panic(fmt.Sprintf("cannot multiply %d×%d by %d×%d into %d×%d", a.Rows, a.Cols, b.Rows, b.Cols, c.Rows, c.Cols))
	}
	if a.Cols == 0 {
		for r := range c.Rows {
			Scale(c.Row(r), beta)
		}
		return
	}
	g := gemmTasks.Get()
	*g = gemmTask{c, a, b, alpha, beta, pairs, g.aPairs}
	if depth := g.depth(); pairs {
		grow(&g.aPairs, roundUp(a.Rows, chunk)*roundUp(a.Cols, depth)/2)
		for k := 0; k < a.Cols; k += depth {
			memory, slice := g.sliceOfA(k)
			pair(memory, slice)
		}
	}
	spread(g, ceilDiv(c.Rows, gemmRows)*ceilDiv(c.Cols, gemmCols))
	*g = gemmTask{aPairs: g.aPairs}
	gemmTasks.Put(g)
}

// depth cuts the sums into even slices, and not a thin last one.
func (g *gemmTask) depth() int {
	per := 1
	if g.pairs {
		per = 2
	}
	return roundUp(ceilDiv(g.a.Cols, ceilDiv(g.a.Cols, per*gemmDepth)), per*chunk)
}

// sliceOfA returns the slice that starts at column k, and the memory for its pairs.
func (g *gemmTask) sliceOfA(k int) (memory []float32, slice Mat) {
	if g.pairs {
		memory = g.aPairs[roundUp(g.a.Rows, chunk)*k/2:]
	}
	return memory, g.a.Block(0, k, g.a.Rows, min(g.depth(), g.a.Cols-k))
}

func (g *gemmTask) do(i int) {
	s := gemmScratches.Get()
	defer gemmScratches.Put(s)
	if s.b == nil {
		s.b, s.c = aligned(gemmDepth*gemmCols), aligned(gemmRows*gemmCols)
		s.bPairs = aligned(gemmDepth * gemmCols)
	}
	across := ceilDiv(g.c.Cols, gemmCols)
	r, j := i/across*gemmRows, i%across*gemmCols
	rows, cols := min(gemmRows, g.c.Rows-r), min(gemmCols, g.c.Cols-j)
	target := g.c.Block(r, j, rows, cols)
	c := target
	if cols%chunk != 0 { // tiles write whole vectors, so a ragged edge is computed in a padded copy
		c = Mat{Rows: rows, Cols: cols, Stride: gemmCols, Data: s.c}
		Copy(c, target)
	}
	tile, width, beta := opTile, active.lanes*active.tileVectors, g.beta
	for k, depth := 0, g.depth(); k < g.a.Cols; k += depth {
		memory, a := g.sliceOfA(k)
		whole := g.b.Block(k, j, a.Cols, cols)
		if g.pairs {
			tile, a, whole = opPairTile, paired(memory, a), pair(s.bPairs, whole.T()).T()
		}
		a = a.Block(r, 0, rows, a.Cols)
		for col := 0; col < cols; col += width {
			b := Mat{Rows: a.Cols, Cols: min(width, cols-col), Stride: width, Data: s.b}
			if g.pairs && !whole.transposed { // pairing has packed it
				b.Data, b.Stride = whole.Data, whole.Stride
			} else {
				Copy(b, whole.Block(0, col, b.Rows, b.Cols))
			}
			next := stripOf(&g.b, k, j+col+width, width)
			if last := col+width >= cols; last && k+depth < g.a.Cols {
				next = stripOf(&g.b, k+depth, j, width)
			} else if last {
				next = stripOf(&g.b, 0, j+cols, width)
			}
			tiles(tile, c.Data[col:], c.Stride, g.alpha, &a, b.Data, b.Stride, roundUp(b.Cols, chunk), beta, next)
		}
		beta = 1
	}
	if cols%chunk != 0 {
		Copy(target, c)
	}
}

// pair returns m with half as many columns, in the given memory: column k holds columns k and k + half, in bfloat16.
func pair(memory []float32, m Mat) Mat {
	half := m.Cols / 2
	x, y := m.Block(0, 0, m.Rows, half), m.Block(0, half, m.Rows, half)
	if m.transposed {
		x, y = x.T(), y.T()
	}
	out := paired(memory, m)
	_, _ = memory[x.Rows*out.Stride-1], y.Data[(y.Rows-1)*y.Stride+y.Cols-1]
	over := func(from, n int) {
		run(opPair, &args{p: [4]unsafe.Pointer{at(memory[from:]), at(x.Data[from:]), at(y.Data[from:])}, ld: [4]int{4 * out.Stride, 4 * x.Stride, 4 * y.Stride}, rows: x.Rows, n: n})
	}
	if x.Cols < chunk {
		for r := range x.Rows {
			pairTwin(memory[r*out.Stride:][:x.Cols], x.Row(r), y.Row(r))
		}
	} else if over(0, x.Cols/chunk*chunk); x.Cols%chunk != 0 {
		over(x.Cols-chunk, chunk) // the ragged end, with some values done twice
	}
	return out
}

// paired is the view that pair returns.
func paired(memory []float32, m Mat) Mat {
	out := Mat{Rows: m.Rows, Cols: m.Cols / 2, Stride: roundUp(m.Cols/2, chunk), Data: memory, transposed: m.transposed}
	if m.transposed {
		out.Stride = roundUp(m.Rows, chunk)
	}
	return out
}

// tiles sets C = alpha·A·B + beta·C for a C and B of cols columns, in whole chunks.
func tiles(tile op, c []float32, cStride int, alpha float32, a *Mat, b []float32, bStride, cols int, beta float32, next nextLines) {
	down, across := a.steps()
	_, _, _ = c[(a.Rows-1)*cStride+cols-1], a.Data[(a.Rows-1)*down+(a.Cols-1)*across], b[(a.Cols-1)*bStride+cols-1]
	call := args{ld: [4]int{4 * cStride, 4 * down, 4 * bStride, 4 * across}, n: a.Cols, f: [2]float32{alpha, beta}}
	if beta != 0 {
		call.mask = 1
	}
	width := active.lanes * active.tileVectors
	for j := 0; j < cols; j += width {
		vectors := min(width, cols-j) / active.lanes
		for r := 0; r < a.Rows; r += tileRows {
			call.p = [4]unsafe.Pointer{at(c[r*cStride+j:]), at(a.Data[r*down:]), at(b[j:])}
			next.ask(&call)
			run(tile+op(tileRows*(vectors-1)+min(tileRows, a.Rows-r)-1), &call)
		}
	}
}
