package backprop

import "github.com/boltzlab/boltzlab/lib/internal/kernel"

func (tr *Trainer) withTwins(examples int) int {
	if tr.Tangents == nil {
		return examples
	}
	return 2 * examples
}

func (tr *Trainer) drawMoves() {
	if tr.Tangents == nil {
		return
	}
	rows := make([]int, len(tr.batch))
	for i, example := range tr.batch {
		rows[i] = tr.Labelled[example]
	}
	tr.moves = tr.Tangents(tr.X.Take(rows), tr.t)
}

// compareTwins follows compare, and adds the gradient of Penalty·‖q − p‖², where p is an example's probabilities and q
// its twin's. Through a softmax, a gradient g at p becomes pₖ(gₖ − p·g) at the scores.
func (tr *Trainer) compareTwins() {
	top := &tr.Layers[len(tr.Layers)-1]
	p, g := make([]float32, top.out.Cols), make([]float32, top.out.Cols)
	for i, example := range tr.batch {
		own, q := top.out.Row(i), top.out.Row(len(tr.batch)+i)
		kernel.Axpy(q, 1, top.B.Value)
		Softmax(q)
		for k := range p { // compare left p less the targets
			p[k] = own[k] + float32(tr.Smoothing)/float32(len(p))
		}
		p[tr.Labels[tr.Labelled[example]]] += float32(1 - tr.Smoothing)
		for k := range g {
			g[k] = 2 * float32(tr.Penalty) * (q[k] - p[k])
		}
		pg, qg := kernel.Dot(p, g), kernel.Dot(q, g)
		for k := range g {
			own[k] -= p[k] * (g[k] - pg)
			q[k] *= g[k] - qg
		}
	}
}
