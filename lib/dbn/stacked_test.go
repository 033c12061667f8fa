package dbn_test

import (
	"math"
	"slices"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// stackedDistance is the total variation distance of the chains' lowest hidden states from that RBM's own p(h).
func stackedDistance(t *testing.T, m *dbn.DBN) (sum float64) {
	const chains, burnIn, steps = 32, 200, 1500
	bottom := m.Layers[0]
	chain, err := m.Stacked(matrix.New(chains, bottom.W.Cols), 1, 1)
	if err != nil {
		t.Fatal(err)
	}
	p := marginal(bottom)
	for step := range burnIn + steps {
		for frames, r := chain.Next(), 0; r < chains && step >= burnIn; r++ {
			p[source(bottom, frames.Row(r))] -= 1.0 / (chains * steps)
		}
	}
	for _, off := range p {
		sum += math.Abs(off) / 2
	}
	return sum
}

func TestStackedTemperingSamplesTheLowestRBMWhateverIsAbove(t *testing.T) {
	for _, m := range []*dbn.DBN{random(3, 3), random(3, 3, 2), random(3, 3, 4, 2)} {
		if d := stackedDistance(t, m); d > 0.015 {
			t.Errorf("depth %d: %.3f from the exact distribution", m.Depth(), d)
		}
	}
}

func TestStackedTemperingCrossesWhereGibbsCannot(t *testing.T) {
	// Every unit wants to agree with every other. The small RBM above has the same two modes, with a low pass between.
	agreeing := func(visible, hidden int, w float32) *rbm.RBM {
		return &rbm.RBM{W: matrix.Fill(hidden, visible, w), B: slices.Repeat([]float32{-w * float32(hidden) / 2}, visible), C: slices.Repeat([]float32{-w * float32(visible) / 2}, hidden)}
	}
	m := dbn.New(agreeing(6, 4, 4), agreeing(4, 1, 3))
	if alone, helped := stackedDistance(t, m.Head(1)), stackedDistance(t, m); alone < 0.4 || helped > 0.03 {
		t.Errorf("distance %.3f alone and %.3f with the stack", alone, helped)
	}
}

func TestUnrollingKeepsTheLikelihoodAndMakesTheBoundTight(t *testing.T) {
	one, x := random(3, 4), matrix.States(3)
	want, _ := one.LogLikelihood(x, 0)
	exact, _ := one.Unroll().LogLikelihood(x, 0)
	bound, _ := one.Unroll().LowerBound(x, 0, 1)
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-4 }
	if len(want) != 8 || !slices.EqualFunc(exact, want, near) || !slices.EqualFunc(bound, want, near) {
		t.Errorf("likelihood %.3f and bound %.3f, want %.3f", exact, bound, want)
	}
}

func TestDeepLikelihoodAgainstEnumeration(t *testing.T) {
	m, x := random(3, 3, 4, 2), matrix.States(3)
	logZ, _ := m.Layers[2].ExactLogZ(t.Context())
	got, err := m.LogLikelihood(x, logZ)
	for s := range x.Rows {
		want := 0.0
		for h, p := range firstLayer(m) {
			for i := range 3 {
				p *= math.Abs(1 - bit(s, 2-i) - mean(m.Layers[0], h, i))
			}
			want += p
		}
		if err != nil || math.Abs(got[s]-math.Log(want)) > 1e-4 {
			t.Fatalf("state %d: %v, want %g (%v)", s, got, math.Log(want), err)
		}
	}
}
