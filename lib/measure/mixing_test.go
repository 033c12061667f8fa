package measure

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// lazy returns chains that keep their class with probability stay and otherwise draw one afresh.
// Their autocorrelation is stayᵏ, so τ = (1 + stay)/(1 − stay).
func lazy(chains, steps, classes int, stay float64) Labels {
	r := rand.New(rand.NewPCG(1, 2))
	l := Labels{Classes: classes}
	for range chains {
		chain := make([]int, steps)
		for t := range chain {
			if chain[t] = r.IntN(classes); t > 0 && r.Float64() < stay {
				chain[t] = chain[t-1]
			}
		}
		l.Of = append(l.Of, chain)
	}
	return l
}

func TestVisitedMatchesCountingEachWindow(t *testing.T) {
	l := lazy(3, 60, 5, 0.6)
	for _, window := range []int{1, 7, 60} {
		want := make([]float64, 6)
		for _, chain := range l.Of {
			for from := 0; from+window <= len(chain); from++ {
				want[len(slices.Compact(slices.Sorted(slices.Values(chain[from:from+window]))))] += 1 / float64(3*(61-window))
			}
		}
		if got, err := l.Visited(window); err != nil || !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("window %d: got %v, %v, want %v", window, got, err, want)
		}
	}
	for _, window := range []int{0, 61} {
		if _, err := l.Visited(window); err == nil {
			t.Errorf("window %d was accepted", window)
		}
	}
}

func TestSharesAndTransitions(t *testing.T) {
	l := Labels{Of: [][]int{{0, 0, 1, 0}, {1, 1, 1, 1}}, Classes: 3}
	if got, err := l.shares(); err != nil || !slices.Equal(got, []float64{3. / 8, 5. / 8, 0}) {
		t.Errorf("shares: %v, %v", got, err)
	}
	// No step leads from the end of one chain to the start of the next.
	if got, err := l.Transitions(); err != nil || !slices.Equal(got.Data, []float32{0.5, 0.5, 0, 0.25, 0.75, 0, 0, 0, 0}) {
		t.Errorf("transitions: %v, %v", got, err)
	}
	l.Classes = 1
	if _, err := l.shares(); err == nil {
		t.Error("a label beyond the classes was accepted")
	}
}

func TestAutocorrelationTimeOfKnownChains(t *testing.T) {
	for _, stay := range []float64{0, 0.5, 0.9} {
		got, err := lazy(8, 8000, 4, stay).Autocorrelation()
		if err != nil {
			t.Fatal(err)
		}
		want := (1 + stay) / (1 - stay)
		if math.Abs(got.Time/want-1) > 0.12 || math.Abs(got.Rho[2]-stay*stay) > 0.02 || got.TooShort {
			t.Errorf("stay %g: τ = %.2f, want %.2f; ρ(2) = %.3f; too short: %v", stay, got.Time, want, got.Rho[2], got.TooShort)
		}
	}
}

func TestStuckChainsCountAsOneSampleEach(t *testing.T) {
	for name, l := range map[string]Labels{
		"apart":    lazy(6, 200, 10, 1),
		"together": {Of: [][]int{make([]int, 200), make([]int, 200)}, Classes: 3},
	} {
		got, err := l.Autocorrelation()
		if err != nil || math.Abs(got.EffectiveSize-float64(len(l.Of))) > 0.01 || !got.TooShort {
			t.Errorf("%s: effective size %v, too short %v, %v", name, got.EffectiveSize, got.TooShort, err)
		}
	}
}

func TestCleanNeedsConfidenceAndAMatch(t *testing.T) {
	examples := matrix.New(4500, 3) // blank, but for one in the first block and one in the last
	copy(examples.Row(0), []float32{1, 0, 0})
	copy(examples.Row(4499), []float32{0, 0.2, 0})
	frames := &matrix.Matrix{Rows: 6, Cols: 3, Data: []float32{
		0.1, 0, 0.07, // cosine 0.82
		1, 0, 0.8, // cosine 0.78
		1, 0, 0, // a copy, but the classifier is unsure
		0, 1, 0,
		0, 0, 0,
		1, 1, 0, // between the two
	}}
	probabilities := &matrix.Matrix{Rows: 6, Cols: 2, Data: []float32{1, 0, 1, 0, 0.85, 0.15, 0.05, 0.95, 1, 0, 1, 0}}
	got, err := CleanTest{Confidence: []float32{0.9, 0.9}, Cosine: []float32{0.8, 0.8}}.clean(frames, probabilities, examples)
	if want := []bool{true, false, false, true, false, false}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
	if frames.At(0, 0) != 0.1 || examples.At(4499, 1) != 0.2 {
		t.Error("Clean changed its arguments")
	}
}

// One class is tight and easy to tell, like trousers, and the other loose and hard, like coats.
func TestRealExamplesOfEveryClassAreCleanAlike(t *testing.T) {
	const each = 1000
	draw := func(seed uint64) (x, probabilities *matrix.Matrix) {
		r := matrix.NewRandom(seed)
		tight, loose := r.Normal(each, 30).Scaled(0.1).Plus(matrix.Fill(1, 30, 1)), r.Normal(each, 30).Plus(matrix.Fill(1, 30, -0.5))
		sure, unsure := r.Uniform(each, 1).Scaled(0.01).OneMinus(), r.Uniform(each, 1).Scaled(0.45)
		return matrix.Stack(tight, loose), matrix.Stack(matrix.Join(sure, sure.OneMinus()), matrix.Join(unsure, unsure.OneMinus()))
	}
	training, _ := draw(1)
	held, p := draw(2)
	test, err := NewCleanTest(held, p, training)
	if err != nil {
		t.Fatal(err)
	}
	fresh, p := draw(3)
	clean, _ := test.clean(fresh, p, training)
	if tight, loose := share(clean[:each]), share(clean[each:]); math.Abs(tight-0.9) > 0.04 || math.Abs(loose-0.9) > 0.04 {
		t.Errorf("%.2f of the tight class and %.2f of the loose one are clean, want 0.95² of each", tight, loose)
	}
	if scribbles, _ := test.clean(matrix.NewRandom(4).Normal(each, 30), p.Slice(0, each), training); share(scribbles) > 0 {
		t.Errorf("%.2f of the scribbles pass for the tight class", share(scribbles))
	}
}

func ExampleLabels_Visited() {
	labels := Labels{Of: [][]int{{0, 0, 0, 1, 2, 2}}, Classes: 3}
	visited, _ := labels.Visited(3)
	fmt.Println(visited, labels.MeanVisited(3))
	// Output: [0 0.25 0.5 0.25] 2
}

func TestFrozenChainsFailEveryMeasureThatTheirStartsWouldPass(t *testing.T) {
	frozen := Labels{Classes: 4}
	for class := range 4 {
		frozen.Of = append(frozen.Of, slices.Repeat([]int{class}, 100))
	}
	top := frozen.TopShare()
	memory, _ := frozen.Autocorrelation()
	if top != 1 || frozen.Changes() != 0 || !math.IsInf(memory.RHat, 1) {
		t.Errorf("top share %g, %d changes, R̂ %g", top, frozen.Changes(), memory.RHat)
	}
	quick, _ := lazy(4, 2000, 4, 0.5).Autocorrelation()
	slow, _ := lazy(4, 2000, 4, 0.999).Autocorrelation()
	if quick.RHat > 1.01 || slow.RHat < 1.1 {
		t.Errorf("R̂ is %.3f for quick chains and %.3f for slow ones", quick.RHat, slow.RHat)
	}
}

func TestOnlyCleanFramesAreVisits(t *testing.T) {
	got := Labels{Of: [][]int{{3, 0, 1, 2, 2}}, Classes: 4}.only([][]bool{{false, true, false, false, true}})
	if want := []int{0, 0, 0, 0, 2}; !slices.Equal(got.Of[0], want) {
		t.Errorf("got %v, want %v", got.Of[0], want)
	}
}

func TestPrecisionAndRecallAgainstSortedDistances(t *testing.T) {
	naive := func(points, centres *matrix.Matrix) (share float64) {
		distances := func(x []float32) []float64 {
			d := centres.Minus(matrix.Row(x))
			return figure.Floats(d.Times(d).RowSums())
		}
		for i := range points.Rows {
			for j, d := range distances(points.Row(i)) {
				if d <= slices.Sorted(slices.Values(distances(centres.Row(j))))[3] {
					share += 1 / float64(points.Rows)
					break
				}
			}
		}
		return share
	}
	examples, narrow := uniform(50, 3, 1), uniform(40, 3, 2).Scaled(0.6)
	precision, recall, err := precisionRecall(narrow, examples, 3)
	if err != nil || math.Abs(precision-naive(narrow, examples)) > 1e-9 || math.Abs(recall-naive(examples, narrow)) > 1e-9 || precision < recall+0.3 {
		t.Errorf("precision %g and recall %g, want %g and %g (%v)", precision, recall, naive(narrow, examples), naive(examples, narrow), err)
	}
}

func TestParzenWarnsOfAnotherScale(t *testing.T) {
	data, samples := uniform(50, 20, 1), uniform(50, 20, 2)
	for name, x := range map[string]*matrix.Matrix{
		"−1 to 1": samples.Scaled(2).Minus(matrix.Fill(1, 20, 1)), "0 to 255": samples.Scaled(255),
		"": samples.Plus(matrix.NewRandom(1).Normal(50, 20)),
	} {
		if b, err := chooseBandwidth(x, data, nil); err != nil || strings.Contains(b.Warning, "one scale") != (name != "") {
			t.Errorf("%q: warning %q (%v)", name, b.Warning, err)
		}
	}
}
