package dbn

import (
	"math"
	"testing"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/visible"
)

func TestANetworkOverCategoriesFillsAndBoundsAsEnumerationDoes(t *testing.T) {
	r, gap := matrix.NewRandom(3), matrix.Gap()
	layer := func(visibles, hidden int) *rbm.RBM {
		return &rbm.RBM{W: r.Normal(hidden, visibles).Scaled(1.5), B: r.Normal(1, visibles).Data, C: r.Normal(1, hidden).Data}
	}
	m := New(layer(6, 4), layer(4, 3))
	m.Layers[0].Units, m.Layers[0].Groups = rbm.Mixed, visible.Of(visible.Softmax, 3).Append(visible.Softmax, 3)

	// The first column is known to be at its level 1. joint[k] is p(that, and level k in the second).
	h, joint, z, evidence := matrix.States(4), make([]float64, 3), 0.0, 0.0
	given := m.Layers[0].Visible(h)
	for s, f := range m.Layers[1].FreeEnergy(h) {
		z += math.Exp(-f)
		for k := range joint {
			p := math.Exp(-f) * float64(given.At(s, 1)*given.At(s, 3+k))
			joint[k], evidence = joint[k]+p, evidence+p
		}
	}
	row := matrix.Row([]float32{0, 1, 0, gap, gap, gap})
	many := row.Take(make([]int, 3000))
	filled, drawn := m.Fill(row), m.DrawGaps(many, 1).ColumnMeans()
	for k, p := range joint {
		if math.Abs(float64(filled.Data[3+k])-p/evidence) > 0.08 || math.Abs(float64(drawn[3+k])-p/evidence) > 0.035 {
			t.Errorf("level %d is filled as %.3f and drawn in %.3f of the rows, want %.3f", k, filled.Data[3+k], drawn[3+k], p/evidence)
		}
	}
	bounds, err := m.LowerBound(many, math.Log(z), 1)
	var mean float64
	for _, b := range bounds {
		mean += b / float64(len(bounds))
	}
	if exact := math.Log(evidence / z); err != nil || mean > exact || math.IsNaN(mean) {
		t.Errorf("the bound is %g (%v), above the log-likelihood of %g", mean, err, exact)
	}
}
