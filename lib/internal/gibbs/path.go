package gibbs

import (
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
)

// A Path joins a base model with no weights, at β = 0, to an RBM, at β = 1. The model at β is the RBM with
//
//	weights β·W, hidden biases β·c and visible biases b₀ + β·(b − b₀).
//
// It holds a batch of chains, each at its own β. Annealing and tempering differ in how they move the βs.
type Path struct {
	layer
	b0, db  []float32 // b₀, and b − b₀
	Beta    []float64 // of each chain
	scratch []float32
}

// NewPath makes room for so many chains, from the base whose visible biases are b0.
func NewPath(m Model, b0 []float32, chains int) *Path {
	p := &Path{newLayer(m, chains, kernel.Pack), b0, kernel.NewBias(m.B), make([]float64, chains), make([]float32, m.W.Rows)}
	kernel.Axpy(p.db, -1, p.b0)
	return p
}

// X returns chain r's standardised visible units, or their means.
func (p *Path) X(r int) []float32 { return p.x.Row(r) }

// State returns the memory in which Pause leaves the hidden states, and from which Resume takes them.
func (p *Path) State() []float32 { return p.h.Data }

// Pause writes the hidden states out as numbers.
func (p *Path) Pause() { p.h.State(p.h.Mat) }

// Resume reads them back: to draw from zeros and ones is to copy them.
func (p *Path) Resume() { p.h.Draw(0) }

// Look puts c + W·x in the rows of h, where LogRatio and DrawHidden expect it.
func (p *Path) Look() { p.up.Forward(p.h, p.x, kernel.Unit{Bias: p.c}) }

// LogRatio returns log p*(x) at β = to, minus the same at chain r's own β, with the hidden units summed out.
func (p *Path) LogRatio(r int, to float64) float64 {
	from := p.Beta[r]
	return (to-from)*float64(kernel.Dot(p.x.Row(r), p.db)) + p.hiddenSum(r, to) - p.hiddenSum(r, from)
}

// hiddenSum returns Σⱼ log(1 + exp(β·(cⱼ + Wⱼ·x))) for chain r.
func (p *Path) hiddenSum(r int, beta float64) float64 {
	a := p.scratch[:p.h.Cols]
	copy(a, p.h.Row(r))
	kernel.Scale(a, float32(beta))
	return SumSoftplus(a)
}

// DrawHidden draws h given x, each chain at its β.
func (p *Path) DrawHidden(key kernel.Key) {
	for r, beta := range p.Beta {
		kernel.Scale(p.h.Row(r), float32(beta))
		kernel.Sigmoid(p.h.Row(r))
	}
	p.h.Draw(key)
}

// VisibleMeans puts the mean of x given h in the rows of x.
func (p *Path) VisibleMeans() {
	p.down.Forward(p.x, p.h, kernel.Unit{Bias: p.db})
	for r, beta := range p.Beta {
		kernel.Axpby(p.x.Row(r), 1, p.b0, float32(beta))
	}
	p.units.Means(p.x)
}

// DrawVisible replaces those means with a draw.
func (p *Path) DrawVisible(key kernel.Key) {
	if p.units.Draw(p.x, key); p.units.binary {
		p.x.State(p.x.Mat)
	}
}
