package rbm

import (
	"math"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A path joins a base model with no weights, at β = 0, to an RBM, at β = 1. The model at β is the RBM with
//
//	weights β·W, hidden biases β·c and visible biases b₀ + β·(b − b₀).
//
// It holds a batch of chains, each at its own β. Annealing and tempering differ in how they move the βs.
type path struct {
	units    Units
	up, down *kernel.Weights
	b0, c    []float32
	db       []float32 // b − b₀
	x, h     *kernel.Batch
	beta     []float64 // of each chain
	scratch  []float32
}

// newPath makes room for so many chains. The visible units of the base have the means of the data, which
// keeps the path short; without data, b₀ is 0. The hidden units are not fitted: on MNIST that lost modes.
func (m *RBM) newPath(data *matrix.Matrix, chains int) *path {
	w := kernel.Of(*m.W)
	p := &path{
		units: m.Units, up: kernel.Pack(w.T()), down: kernel.Pack(w),
		b0: make([]float32, w.Cols), c: kernel.NewBias(m.C), db: kernel.NewBias(m.B),
		x: kernel.NewBatch(chains, w.Cols), h: kernel.NewBatch(chains, w.Rows),
		beta: make([]float64, chains), scratch: make([]float32, max(w.Rows, w.Cols)),
	}
	if data != nil {
		p.b0 = m.standardized(data).ColumnMeans()
		if m.Units == Binary {
			p.b0 = logits(p.b0)
		}
	}
	kernel.Axpy(p.db, -1, p.b0)
	return p
}

// logits replaces each p with log(p/(1 − p)), kept finite so that the base rules out no state.
func logits(means []float32) []float32 {
	for i, p := range means {
		p := min(max(float64(p), 0.001), 0.999)
		means[i] = float32(math.Log(p / (1 - p)))
	}
	return means
}

// look puts c + W·x in the rows of h, where logRatio and drawHidden expect it.
func (p *path) look() { p.up.Forward(p.h, p.x, kernel.Unit{Bias: p.c}) }

// logRatio returns log p*(x) at β = to, minus the same at chain r's own β, with the hidden units summed out.
func (p *path) logRatio(r int, to float64) float64 {
	from := p.beta[r]
	return (to-from)*float64(kernel.Dot(p.x.Row(r), p.db)) + p.hiddenSum(r, to) - p.hiddenSum(r, from)
}

// hiddenSum returns Σⱼ log(1 + exp(β·(cⱼ + Wⱼ·x))) for chain r.
func (p *path) hiddenSum(r int, beta float64) float64 {
	a := p.scratch[:p.h.Cols]
	copy(a, p.h.Row(r))
	kernel.Scale(a, float32(beta))
	return sumSoftplus(a)
}

// drawHidden draws h given x, each chain at its β.
func (p *path) drawHidden(key kernel.Key) {
	for r, beta := range p.beta {
		kernel.Scale(p.h.Row(r), float32(beta))
		kernel.Sigmoid(p.h.Row(r))
	}
	p.h.Draw(key)
}

// visibleMeans puts the mean of x given h in the rows of x.
func (p *path) visibleMeans() {
	p.down.Forward(p.x, p.h, kernel.Unit{Bias: p.db})
	for r, beta := range p.beta {
		kernel.Axpby(p.x.Row(r), 1, p.b0, float32(beta))
		if p.units == Binary {
			kernel.Sigmoid(p.x.Row(r))
		}
	}
}

// drawVisible replaces those means with a draw.
func (p *path) drawVisible(key kernel.Key) {
	if p.units == Gaussian {
		jitter(p.x, p.scratch[:p.x.Cols], key)
		return
	}
	p.x.Draw(key)
	p.x.State(p.x.Mat)
}

// sumSoftplus returns Σ log(1 + eᵃ) and overwrites a. It takes one logarithm for hundreds of terms:
// the sum is Σ max(a, 0) + log Π (1 + e^−|a|), and no factor is above 2.
func sumSoftplus(a []float32) (sum float64) {
	const sign, most = 1 << 31, 1000 // 2¹⁰⁰⁰ fits in a float64
	for ; len(a) > most; a = a[most:] {
		sum += sumSoftplus(a[:most])
	}
	for i, v := range a {
		a[i] = math.Float32frombits(math.Float32bits(v) | sign)
		sum += float64(v-a[i]) / 2
	}
	kernel.Exp(a)
	product := 1.0
	for _, v := range a {
		product *= 1 + float64(v)
	}
	return sum + math.Log(product)
}
