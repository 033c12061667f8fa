package cd

import (
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/visible"
)

// A learner trains one block by contrastive divergence.
type learner struct {
	*block
	cfg    Settings
	update kernel.Update
	db, dc []float32      // the last changes of b and c, for momentum
	chains *matrix.Matrix // the hidden states of PCD's chains, as a checkpoint holds them
	centre *centre
	input  *kernel.Batch // of the visible units, for the covariance
}

func newLearner(b *block, cfg Settings, means func() []float32) *learner {
	l := &learner{block: b, cfg: cfg, input: kernel.NewBatch(b.x0.Rows, len(b.b))}
	if cfg.Chains > 0 {
		b.x1, b.h1 = b.batches(cfg.Chains)
	}
	l.chains = matrix.New(cfg.Chains, len(b.c))
	l.db, l.dc = kernel.NewBias(make([]float32, len(b.b))), kernel.NewBias(make([]float32, len(b.c)))
	l.update = kernel.Update{Terms: []kernel.Term{{X: b.x0, H: b.h0}, {X: b.x1, H: b.h1}}, InSums: b.b, OutSums: b.c}
	if cfg.Momentum > 0 {
		l.update.Momentum, l.update.Velocity = float32(cfg.Momentum), kernel.NewWeights(len(b.b), len(b.c))
		l.update.InSums, l.update.OutSums = l.db, l.dc
	}
	if cfg.Centred {
		l.centre = newCentre(b, means())
		l.update.Terms = append(l.update.Terms, l.centre.term())
	}
	l.update.Biased = 2 // the centring term is for the weights alone
	return l
}

func (l *learner) state() [][]float32 {
	state := [][]float32{l.w.Data(), l.b, l.c, l.chains.Data}
	if l.update.Velocity != nil {
		state = append(state, l.update.Velocity.Data(), l.db, l.dc)
	}
	if l.centre != nil {
		state = append(state, l.centre.lambda)
	}
	if l.covariance != nil {
		state = append(state, l.covariance.a.Data)
	}
	if l.gapChains != nil {
		state = append(state, l.gapChains.Data)
	}
	return state
}

// learn makes one update from the given rows of the data. It is rbm.RBM.Contrast, with the same draws.
func (l *learner) learn(rows []int, rate float32, key kernel.Key) {
	// Positive phase: h⁰ = σ(c + W·x⁰).
	l.load(rows, key.At(-1))
	if l.cfg.SampleInputs && l.bits == nil && l.units.All(visible.Binary) {
		l.x0.Draw(key.At(0))
	}
	l.up(l.h0, l.x0, key.At(1))
	if l.gapChains != nil {
		l.keepGaps(rows)
	}
	if l.covariance != nil {
		l.w.Backward(l.input, l.h0, kernel.Unit{Bias: l.b})
		l.covariance.ascend(l.x0, l.input, rate)
	}

	// Negative phase. CD and PCD differ only in where the chain starts.
	h := l.h0
	if l.cfg.Chains > 0 {
		h = l.h1
	}
	for k := 1; k <= l.cfg.Steps; k++ {
		l.down(l.x1, h, key.At(2*k))
		l.units.Finish(l.x1, kernel.Mat{}, key.At(2*k))
		if h = l.h1; k == l.cfg.Steps && l.cfg.Chains == 0 {
			l.w.Forward(h, l.x1, kernel.Unit{Bias: l.c, Sigmoid: true}) // no step follows, so nothing is drawn
		} else {
			l.up(h, l.x1, key.At(2*k+1))
		}
	}
	l.ascend(rate)
}

// ascend adds α·(mean h⁰·x⁰ᵀ − mean h¹·x̃ᵀ) to W, α·(mean x⁰ − mean x̃) to b and α·(mean h⁰ − mean h¹) to c.
func (l *learner) ascend(rate float32) {
	u := &l.update
	u.Terms[0].Weight, u.Terms[1].Weight = rate/float32(l.x0.Rows), -rate/float32(l.x1.Rows)
	u.Decay = rate * float32(l.cfg.Decay)
	if u.Velocity != nil {
		kernel.Scale(l.db, u.Momentum)
		kernel.Scale(l.dc, u.Momentum)
	}
	if l.centre != nil {
		l.centre.correct(u, l.w)
	}
	l.w.Update(*u)
	if u.Velocity != nil {
		kernel.Axpy(l.b, 1, l.db)
		kernel.Axpy(l.c, 1, l.dc)
	}
}

// resume and pause move PCD's chains between the kernels' bits and the numbers that a checkpoint holds.
func (l *learner) resume() {
	if l.cfg.Chains > 0 {
		l.h1.Set(kernel.Of(*l.chains))
	}
}

func (l *learner) pause() {
	if l.cfg.Chains > 0 {
		l.h1.State(kernel.Of(*l.chains))
	}
}
