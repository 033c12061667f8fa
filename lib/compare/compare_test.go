package compare_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/paper"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

// The repeats differ by far more than the groups do, so only a paired test can tell them apart.
func scores() compare.Column {
	c := compare.Column{Name: "score"}
	c.Add("pixels", 10, 20, 30)
	c.Add("A-1", 11, 21.1, 30.9)
	c.Add("A-2", 13, 23, 33.1)
	c.Add("B-1", 9, 19.1, 28.9)
	return c
}

func TestVerdictsArePaired(t *testing.T) {
	c := scores()
	for i, test := range []struct {
		got  paper.Test
		want paper.Verdict
	}{
		{c.Higher("A-2", "A-1", "pixels"), paper.Holds}, {c.Higher("A-1", "pixels", "A-2"), paper.DoesNotHold},
		{c.Lower("B-1", "pixels"), paper.Holds}, {c.HigherBy(2, "A-1", "pixels"), paper.DoesNotHold},
		{c.Deeper("pixels"), paper.Mixed}, {c.Deeper(""), paper.Holds},
		{c.Over("pixels").Within(2, "A-1", "B-1"), paper.Holds}, {c.Over("pixels").Within(2), paper.DoesNotHold},
		{c.Under("pixels").Above(0, "B-1"), paper.Holds}, {c.Over("pixels").ShareOf("A-2").Above(0.5, "A-1"), paper.DoesNotHold},
		{c.Times(2, "A-2", "pixels"), paper.DoesNotHold}, {c.Times(0.5, "B-1", "pixels"), paper.Holds},
	} {
		if test.got.Verdict != test.want {
			t.Errorf("case %d: got %v, want %s", i, test.got, test.want)
		}
	}
}

func TestRisesWithFollowsTheSign(t *testing.T) {
	c := scores()
	bent := func(sign float64) compare.Column {
		return c.Of("x", func(v float64) float64 { return sign * (v + 0.2*math.Sin(3*v)) })
	}
	if up, down := c.RisesWith(bent(1)), c.RisesWith(bent(-1)); up.Verdict != paper.Holds || down.Verdict != paper.DoesNotHold {
		t.Errorf("got %v and %v", up, down)
	}
}

func TestATableJoinsColumnsByName(t *testing.T) {
	other := compare.Column{Name: "count"}
	other.Add("A-1", 7)
	other.Add("new", 8)
	got := compare.Table(scores().Only("pixels", "A-1"), other)
	if want := "[[pixels 20 ± 10 –] [A-1 21 ± 10 7] [new – 8]]"; fmt.Sprint(got.Rows) != want || !strings.Contains(got.Note, "3 repeats") {
		t.Errorf("got %v, noted %q", got.Rows, got.Note)
	}
	if note := compare.Table(other).Note; note != "" {
		t.Errorf("single runs announce a spread: %q", note)
	}
}

func TestAWrongNameListsTheRightOnes(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "pixels; A-1") {
			t.Errorf("got %q", got)
		}
	}()
	scores().Mean("C-1")
}

func TestSavedCountsOnlyWhereTwoDiffer(t *testing.T) {
	if d := compare.Saved([]int{0, 0, 0, 1}, []int{1, 1, 0, 1}, []int{1, 1, 1, 1}); d.Mean != 50 || d.N != 4 {
		t.Errorf("got %v", d)
	}
}

func TestHeatBlendsTheEnergyAndRewiringKeepsTheWeights(t *testing.T) {
	r := matrix.NewRandom(1)
	top := &rbm.RBM{W: r.Normal(3, 8), B: r.Normal(1, 8).Data, C: r.Normal(1, 3).Data}
	m, x, h := compare.Model{DBN: dbn.New(top)}, matrix.Fill(1, 8, 1), matrix.Fill(1, 3, 1)
	before, weights := top.Energy(x, h)[0], slices.Clone(top.W.Data)
	examples := matrix.Fill(1, 8, 0.2)
	independent := -8 * math.Log(0.2/0.8)
	for _, p := range top.Hidden(examples).Data {
		independent -= math.Log(float64(p / (1 - p)))
	}
	want := 0.25*before + 0.75*independent
	if hot := m.Heated(4, examples).(sampling.Gibbs).Model.Layers[0].Energy(x, h)[0]; math.Abs(hot-want) > 1e-4 {
		t.Errorf("an energy of %g became %g, not %g", before, hot, want)
	}
	rewired := m.Rewired(1).DBN.Layers[0].W.Data
	sorted := func(w []float32) []float32 { return slices.Sorted(slices.Values(w)) }
	if slices.Equal(rewired, weights) || !slices.Equal(sorted(rewired), sorted(weights)) || !slices.Equal(top.W.Data, weights) {
		t.Errorf("%v became %v, and left %v", weights, rewired, top.W.Data)
	}
}

func TestShortChainsCanLoseButNotWin(t *testing.T) {
	var runs compare.Chains
	add := func(name string, size float64, short bool) {
		run := func(seconds float64) *experiment.ChainRun {
			return &experiment.ChainRun{Seconds: seconds, ClassMemory: measure.Memory{EffectiveSize: size, TooShort: short}}
		}
		runs.Add(name, run(1), run(1+1/size), run(1))
	}
	add("long", 100, false)
	add("short and slow", 10, true)
	add("short and fast", 1000, true)
	for pair, want := range map[[2]string]paper.Verdict{
		{"long", "short and slow"}: paper.Holds, {"short and slow", "long"}: paper.DoesNotHold,
		{"long", "short and fast"}: paper.Inconclusive, {"short and fast", "long"}: paper.Inconclusive,
	} {
		if got := runs.Faster(pair[0], pair[1]); got.Verdict != want {
			t.Errorf("%q: got %v, want %s", pair, got, want)
		}
	}
}
