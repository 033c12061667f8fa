package experiment_test

import (
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

func TestAPlanLearnsASmallTable(t *testing.T) {
	r := matrix.NewRandom(1)
	x := r.Uniform(150, 4).Scaled(0.3).Plus(r.Bernoulli(matrix.Fill(150, 1, 0.5)).Scaled(0.6))
	for _, units := range []string{"binary", "gaussian"} {
		p, err := experiment.NewPlan(&dataset.Set{X: x}, units, 1)
		if err != nil {
			t.Fatal(err)
		}
		m, err := rbm.Train(p.Train.X, p.RBM)
		if err != nil || p.Held.Len() != 15 || measure.Explained(m, p.Held.X) < 0.3 {
			t.Errorf("%s: got %v, or it explains too little of %d rows", units, err, p.Held.Len())
		}
	}
	if _, err := experiment.NewPlan(&dataset.Set{X: x.Slice(0, 4)}, "binary", 1); err == nil {
		t.Error("four examples got a plan")
	}
}
