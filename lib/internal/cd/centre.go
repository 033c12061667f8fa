package cd

import "github.com/boltzlab/boltzlab/lib/internal/kernel"

// A centre turns the plain gradient into the centred one. With Δ the mean over the data minus the mean
// over the model, μ the mean input and λ a moving mean of the hidden units on the data:
//
//	∇W = Δ[(h − λ)·(x − μ)ᵀ] = Δ[h·xᵀ] − Δh·μᵀ − λ·Δxᵀ,   ∇b = Δx − ∇Wᵀ·λ,   ∇c = Δh − ∇W·μ.
//
// The model keeps its usual parameters. Only the direction of the step changes. Weight decay is part of ∇W in all three:
// left out of the last two, it would have training settle where the model's means are not those of the data.
type centre struct {
	x, h       *kernel.Batch // rows (μ, Δx) and (Δh, λ), so that xᵀ·h is what ∇W loses
	mu, lambda []float32
	ofH, ofX   []float32     // h·λ and x·μ for each row of a batch
	states     *kernel.Batch // scratch space for a batch's states as numbers
	wx, wh     *kernel.Batch // W·x and Wᵀ·h for those rows
}

// slide is the share of the way that λ moves towards each batch's mean.
const slide = 0.01

func newCentre(b *block, means []float32) *centre {
	c := &centre{states: kernel.NewBatch(max(b.x0.Rows, b.x1.Rows, 2), len(b.b))}
	c.x, c.h = b.batches(2)
	c.wh, c.wx = b.batches(2)
	c.ofH, c.ofX = make([]float32, c.states.Rows), make([]float32, c.states.Rows)
	c.mu, c.lambda = c.x.Row(0), c.h.Row(1)
	if b.mean == nil { // standardised inputs have mean 0 already
		copy(c.mu, b.own(means))
	}
	if b.covariance != nil {
		for _, i := range b.covariance.places {
			c.mu[i] = 0
		}
	}
	for j := range c.lambda {
		c.lambda[j] = 0.5
	}
	return c
}

func (c *centre) term() kernel.Term { return kernel.Term{X: c.x, H: c.h, Weight: -1} }

// correct fills in the centring term of u, and takes ∇Wᵀ·λ and ∇W·μ from its biases, without forming ∇W.
func (c *centre) correct(u *kernel.Update, w *kernel.Weights) {
	data := u.Terms[0].H
	kernel.Scale(c.lambda, 1-slide)
	lambda, mu, dx, dh := c.h.Padded(1), c.x.Padded(0), c.x.Padded(1), c.h.Padded(0)
	data.AddRows(lambda, slide/float32(data.Rows))
	clear(lambda[len(c.lambda):]) // what lies beyond the last unit must not count
	clear(dx)
	clear(dh)
	for i, t := range u.Terms {
		c.states.Rows = t.X.Rows
		t.X.State(c.states.Mat)
		if i < u.Biased {
			c.states.AddRows(dx, t.Weight)
			t.H.AddRows(dh, t.Weight)
		}
		for r := range t.X.Rows {
			c.ofH[r], c.ofX[r] = kernel.Dot(t.H.Padded(r), lambda), kernel.Dot(c.states.Padded(r), mu)
		}
		c.states.AddWeighted(u.InSums, -t.Weight, c.ofH)
		t.H.AddWeighted(u.OutSums, -t.Weight, c.ofX)
	}
	if u.Decay > 0 {
		w.Forward(c.wx, c.x, kernel.Unit{})
		w.Backward(c.wh, c.h, kernel.Unit{})
		kernel.Axpy(u.OutSums, u.Decay, c.wx.Row(0))
		kernel.Axpy(u.InSums, u.Decay, c.wh.Row(1))
	}
}
