package cd

import (
	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// An unknown cell is one more hidden variable: the gradient of log p(known cells) has, in its positive phase, the
// mean over the gaps given the known cells. So each example keeps a Gibbs chain over its own gaps, which
// moves on whenever the example is in a batch. Its state is that of the hidden units.

// gapSteps is the length of that move.
const gapSteps = 2

// drawGaps fills the gaps of the given rows of the data, which stand in x0.
func (b *block) drawGaps(rows []int, key kernel.Key) {
	evidence := make([]gibbs.Evidence, len(rows))
	for r, from := range rows {
		evidence[r] = gibbs.NewEvidence(b.x0.Row(r))
		if b.covariance != nil {
			b.covariance.release(&evidence[r], b.data.Row(from))
		}
	}
	hidden := b.gapChains.Take(rows)
	b.h0.Set(kernel.Of(*hidden))
	states := matrix.New(len(rows), len(b.b))
	for step := range gapSteps {
		if step > 0 {
			b.up(b.h0, b.x0, key.At(2*step))
		}
		b.down(b.x0, b.h0, key.At(2*step+1))
		b.units.Finish(b.x0, kernel.Mat{}, key.At(2*step+1))
		b.x0.State(kernel.Of(*states))
		for r, e := range evidence {
			e.Hold(nil, states.Row(r))
		}
		b.x0.Set(kernel.Of(*states))
	}
}

// keepGaps stores the hidden states that were drawn for those rows.
func (b *block) keepGaps(rows []int) {
	hidden := matrix.New(len(rows), len(b.c))
	b.h0.State(kernel.Of(*hidden))
	for r, from := range rows {
		copy(b.gapChains.Row(from), hidden.Row(r))
	}
}
