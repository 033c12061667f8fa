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
}

type gemmScratch struct{ b, c []float32 }

var (
	gemmTasks     = newStock[gemmTask]()
	gemmScratches = newStock[gemmScratch]()
)

// Gemm sets C = alpha·A·B + beta·C. A and B may be transposed views. With beta 0, C is not read.
func Gemm(c Mat, alpha float32, a, b Mat, beta float32) {
	if a.Cols != b.Rows || c.Rows != a.Rows || c.Cols != b.Cols || c.transposed {
		panic(fmt.Sprintf("cannot multiply %d×%d by %d×%d into %d×%d", a.Rows, a.Cols, b.Rows, b.Cols, c.Rows, c.Cols))
	}
	if a.Cols == 0 {
		for r := range c.Rows {
			Scale(c.Row(r), beta)
		}
		return
	}
	g := gemmTasks.get()
	*g = gemmTask{c, a, b, alpha, beta}
	spread(g, ceilDiv(c.Rows, gemmRows)*ceilDiv(c.Cols, gemmCols))
	*g = gemmTask{}
	gemmTasks.put(g)
}

func (g *gemmTask) do(i int) {
	s := gemmScratches.get()
	defer gemmScratches.put(s)
	if s.b == nil {
		s.b, s.c = aligned(gemmDepth*gemmCols), aligned(gemmRows*gemmCols)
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
	depth := roundUp(ceilDiv(g.a.Cols, ceilDiv(g.a.Cols, gemmDepth)), chunk) // even slices, not a thin last one
	width, beta := active.lanes*active.tileVectors, g.beta
	for k := 0; k < g.a.Cols; k += depth {
		a := g.a.Block(r, k, rows, min(depth, g.a.Cols-k))
		for col := 0; col < cols; col += width {
			b := Mat{Rows: a.Cols, Cols: min(width, cols-col), Stride: width, Data: s.b}
			Copy(b, g.b.Block(k, j+col, b.Rows, b.Cols))
			tiles(c.Data[col:], c.Stride, g.alpha, &a, b.Data, width, roundUp(b.Cols, chunk), beta)
		}
		beta = 1
	}
	if cols%chunk != 0 {
		Copy(target, c)
	}
}

// tiles sets C = alpha·A·B + beta·C for a C and B of cols columns, in whole chunks.
func tiles(c []float32, cStride int, alpha float32, a *Mat, b []float32, bStride, cols int, beta float32) {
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
			run(opTile+op(tileRows*(vectors-1)+min(tileRows, a.Rows-r)-1), &call)
		}
	}
}
