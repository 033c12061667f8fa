package kernel

import (
	"fmt"
	"math"
)

// panelCols is the width of a panel: 64 of its rows fit in the first-level cache.
const panelCols = 128

// Weights is an inputs × outputs matrix laid out for products with a few rows at a time: in panels of
// columns, each of which one thread owns. It keeps scratch space, so one goroutine uses it at a time.
type Weights struct {
	in, out int
	data    []float32
	panels  []panel
	fixed   *fixed // nil unless PackFixed has rounded them

	// The call in progress, for its helpers.
	src, dst *Batch
	unit     Unit
	update   Update
	turned   []uint64

	x, y *Batch // Mul's operands
}

type panel struct {
	Mat               // in × at most panelCols
	first   int       // its first column
	offset  int       // its place in data
	partial []float32 // its share of a product with the transpose
	scratch []float32
}

// Unit says what becomes of a product.
type Unit struct {
	Bias    []float32 // added if not nil; from NewBias
	Sigmoid bool
	Draw    bool // sample binary states, with Key
	Key     Key
}

// NewBias returns a copy of values with the room after it that the routines need.
func NewBias(values []float32) []float32 {
	bias := aligned(roundUp(len(values), chunk))[:len(values)]
	copy(bias, values)
	return bias
}

// NewWeights returns a zero matrix.
func NewWeights(in, out int) *Weights {
	rows := roundUp(in, chunk)
	w := &Weights{in: in, out: out, data: aligned(rows * roundUp(out, chunk))}
	for j := 0; j < out; j += panelCols {
		cols := min(panelCols, out-j)
		stride := roundUp(cols, chunk)
		m := Mat{Rows: in, Cols: cols, Stride: stride, Data: w.data[j*rows:][:rows*stride]}
		w.panels = append(w.panels, panel{Mat: m, first: j, offset: j * rows})
	}
	return w
}

// Pack copies b, which may be a transposed view.
func Pack(b Mat) *Weights {
	w := NewWeights(b.Rows, b.Cols)
	for _, p := range w.panels {
		Copy(p.Mat, b.Block(0, p.first, p.Rows, p.Cols))
	}
	return w
}

// UnpackT writes the transpose of w to dst.
func (w *Weights) UnpackT(dst Mat) {
	for _, p := range w.panels {
		Copy(dst.Block(p.first, 0, p.Cols, p.Rows), p.T())
	}
}

// Data returns the memory of w, in its own order and with zeros between.
func (w *Weights) Data() []float32 { return w.data }

// Mul sets dst = x·w.
func (w *Weights) Mul(dst, x Mat) {
	if x.Rows == 0 {
		return
	}
	if w.x == nil || len(w.x.Data) < x.Rows*w.x.Stride {
		w.x, w.y = NewBatch(x.Rows, w.in), NewBatch(x.Rows, w.out)
	}
	w.x.Set(x)
	w.Forward(w.y, w.x, Unit{})
	Copy(dst, w.y.Mat)
}

// Forward sets dst = unit(x·w).
func (w *Weights) Forward(dst, x *Batch, unit Unit) {
	w.begin(dst, x, unit, w.out, w.in)
	if w.fixed != nil && x.binary {
		w.fixed.list(x)
	}
	divide((*forward)(w), len(w.panels))
}

// Backward sets dst = unit(h·wᵀ).
func (w *Weights) Backward(dst, h *Batch, unit Unit) {
	w.begin(dst, h, unit, w.in, w.out)
	if len(w.panels) == 1 { // no shares to add up
		w.addBias(0, dst.Stride)
		w.addBackward(&w.panels[0], func(j, _ int) ([]float32, int) { return dst.Data[j:], dst.Stride })
		w.activate(0, dst.Stride)
		return
	}
	divide((*backward)(w), len(w.panels))
	divide((*gather)(w), ceilDiv(w.in, panelCols))
}

func (w *Weights) begin(dst, src *Batch, unit Unit, dstCols, srcCols int) {
	if dst.Cols != dstCols || src.Cols != srcCols {
		panic(fmt.Sprintf("weights from %d to %d units cannot take %d to %d", srcCols, dstCols, src.Cols, dst.Cols))
	}
	dst.Rows, dst.binary = src.Rows, unit.Draw
	w.dst, w.src, w.unit = dst, src, unit
}

// addBias starts cols columns of the result, from column j on.
func (w *Weights) addBias(j, cols int) {
	if w.unit.Bias != nil {
		blockwise(opScale, w.dst.Rows, cols, w.dst.Data[j:], w.dst.Stride, w.unit.Bias[j:j+cols], 0, 1, 0)
		return
	}
	for r := range w.dst.Rows {
		clear(w.dst.Data[r*w.dst.Stride+j:][:cols])
	}
}

// activate finishes them.
func (w *Weights) activate(j, cols int) {
	dst := w.dst
	if w.unit.Sigmoid {
		blockwise(opSigmoid, dst.Rows, cols, dst.Data[j:], dst.Stride, dst.Data[j:], dst.Stride, 0, 0)
	}
	if w.unit.Draw {
		dst.draw(w.unit.Key, j, min(j+cols, dst.Cols))
	}
}

// addProduct adds units [k, k+n) of the source, times the rows of b, to dst. n is at most 64.
func (w *Weights) addProduct(dst []float32, dstStride, k, n int, b []float32, bStride, cols int, next nextRows) {
	if w.src.binary {
		addRows(dst, dstStride, b, bStride, w.src.word(k/64), cols, next)
		return
	}
	a := w.src.Block(0, k, w.src.Rows, n)
	count := ceilDiv(a.Rows, tileRows) * ceilDiv(cols, active.lanes*active.tileVectors)
	tiles(opTile, dst, dstStride, 1, &a, b, bStride, cols, 1, next.inOrder(bStride, count))
}

type forward Weights

func (f *forward) do(i int) {
	w, p := (*Weights)(f), &f.panels[i]
	w.addBias(p.first, p.Stride)
	defer w.activate(p.first, p.Stride)
	if w.fixed != nil && w.src.binary {
		w.fixed.add(w.dst, w.in, p.first, p.first+p.Stride)
		return
	}
	for k := 0; k < w.in; k += 64 {
		var next nextRows
		if len(w.data) > fetchAbove && k+64 < w.in {
			next = nextRows{p.Data[(k+64)*p.Stride:], w.src.used(k/64 + 1)}
		}
		w.addProduct(w.dst.Data[p.first:], w.dst.Stride, k, min(64, w.in-k), p.Data[k*p.Stride:], p.Stride, p.Stride, next)
	}
}

type backward Weights

func (b *backward) do(i int) {
	w, p := (*Weights)(b), &b.panels[i]
	rows := w.src.Rows
	grow(&p.partial, rows*w.dst.Stride)
	w.addBackward(p, func(j, cols int) ([]float32, int) {
		clear(p.partial[j*rows:][:rows*cols])
		return p.partial[j*rows:], cols
	})
}

// addBackward adds a panel's share of the product with wᵀ, for the columns from j on, to target(j).
// It turns one small piece of the panel at a time, which costs less than keeping a transpose current.
func (w *Weights) addBackward(p *panel, target func(j, cols int) (dst []float32, stride int)) {
	grow(&p.scratch, 64*panelCols)
	for j := 0; j < w.dst.Stride; j += panelCols {
		cols := min(panelCols, w.dst.Stride-j)
		dst, stride := target(j, cols)
		for k := 0; k < p.Cols; k += 64 {
			transpose(p.scratch, cols, p.Data[j*p.Stride+k:], p.Stride, cols, min(64, p.Stride-k))
			var next nextRows
			if row := j + panelCols + k; len(w.data) > fetchAbove && row < w.in {
				next = nextRows{p.Data[row*p.Stride:], math.MaxUint64}
			}
			w.addProduct(dst, stride, p.first+k, min(64, p.Cols-k), p.scratch, cols, cols, next)
		}
	}
}

// gather adds up the panels' shares, always in the same order.
type gather Weights

func (g *gather) do(i int) {
	w, j := (*Weights)(g), i*panelCols
	rows, cols := w.dst.Rows, min(panelCols, w.dst.Stride-j)
	w.addBias(j, cols)
	for k := range w.panels {
		blockwise(opAxpby, rows, cols, w.dst.Data[j:], w.dst.Stride, w.panels[k].partial[j*rows:], cols, 1, 1)
	}
	w.activate(j, cols)
}

func grow(x *[]float32, n int) {
	if len(*x) < n {
		*x = aligned(n)
	}
}
