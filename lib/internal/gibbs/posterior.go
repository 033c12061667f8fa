package gibbs

import (
	"math"

	"github.com/zeebo/xxh3"
	"gonum.org/v1/gonum/floats"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Posterior runs a batch of chains over the gaps of one example at a time.
type Posterior struct {
	layer
	evidence Evidence
	key      kernel.Key
	steps    int

	// After each step these hold a row for each chain: the input c + W·z of the hidden units, the states that were
	// drawn from it, and the means of the standardised visible units given those states and the known values.
	Input, Hidden, Means *matrix.Matrix
}

// NewPosterior makes room for so many chains.
func NewPosterior(m Model, chains int) *Posterior {
	return &Posterior{
		layer: newLayer(m, chains, kernel.Pack),
		Input: matrix.New(chains, m.W.Rows), Hidden: matrix.New(chains, m.W.Rows), Means: matrix.New(chains, m.W.Cols),
	}
}

// Start takes up an example, and makes so many steps. In the first half of them the hidden units heed their input
// more and more, so that the chains spread over the modes that fit the known values.
func (p *Posterior) Start(x []float32, steps int, key kernel.Key) {
	p.evidence, p.key, p.steps = p.model.Evidence(x), key, 0
	p.x.Set(kernel.Of(*matrix.New(p.Means.Rows, p.Means.Cols)))
	for t := range steps {
		p.step(min(1, 2*float32(t)/float32(steps)))
	}
}

// Next makes one Gibbs step.
func (p *Posterior) Next() { p.step(1) }

func (p *Posterior) step(β float32) {
	key := p.key.At(p.steps)
	p.steps++
	p.up.Forward(p.h, p.x, kernel.Unit{Bias: p.c})
	kernel.Copy(kernel.Of(*p.Input), p.h.Mat)
	kernel.Scale(p.h.Data, β)
	kernel.Sigmoid(p.h.Data)
	p.h.Draw(key.At(0))
	p.h.State(kernel.Of(*p.Hidden))

	p.down.Forward(p.x, p.h, p.units.Fused(p.b, key.At(1)))
	p.units.Finish(p.x, kernel.Of(*p.Means), key.At(1))
	p.x.State(p.x.Mat)
	for r := range p.x.Rows {
		p.evidence.Hold(p.Means.Row(r), p.x.Row(r))
	}
	p.x.UseValues() // a known value may be a grey level
}

// X returns the states of the standardised visible units.
func (p *Posterior) X() *matrix.Matrix {
	z := matrix.New(p.Means.Rows, p.Means.Cols)
	p.x.State(kernel.Of(*z))
	return z
}

// LogMass estimates log Σₕ p*(h)·p(known values | h), with p*(h) = exp(cᵀ·h + LogSum(b + Wᵀ·h)), from so many
// more steps. It is importance sampling: the hidden states that the chains draw come from the mixture q of the
// distributions p(h | z) that they pass through, so each state counts by its term of the sum, divided by q(h).
// Like any such estimate its logarithm errs low, the more so as the gaps leave more about h open.
func (p *Posterior) LogMass(steps int) float64 {
	var inputs, states []*matrix.Matrix
	for range steps {
		p.Next()
		inputs, states = append(inputs, p.Input.Clone()), append(states, p.Hidden.Clone())
	}
	a, h := matrix.Stack(inputs...), matrix.Stack(states...)
	offsets := make([]float64, a.Rows)
	for s, sum := range a.Softplus().RowSums() {
		offsets[s] = -float64(sum)
	}
	terms := Mixture(h, a, offsets) // log q(h), times the number of states
	u, scratch := matrix.Mul(h, p.model.W).Plus(matrix.Row(p.model.B)), make([]float32, p.Means.Cols)
	for s := range terms {
		known := float64(p.evidence.logP(u.Row(s), scratch))
		terms[s] = known + float64(kernel.Dot(h.Row(s), p.model.C)) + p.units.LogSum(u.Row(s)) - terms[s]
	}
	if p.model.DropsAxes() {
		return math.NaN() // such a model has a density only along its axes
	}
	return floats.LogSumExp(terms) + p.evidence.constant
}

// KeyOf returns a key that depends on the values of a row alone, so that its draws are the same in any file.
func KeyOf(row []float32) kernel.Key {
	x := matrix.Row(row)
	return kernel.Key(xxh3.Hash(kernel.Bytes(matrix.Where(x.Known(), x, matrix.Fill(1, x.Cols, math.MaxFloat32)).Data))) // NaN has many forms
}
