package spatial_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/partition"
	"github.com/boltzlab/boltzlab/lib/spatial"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// field draws m images in which pixels dy rows and dx columns apart have the
// correlation down^dy · across^dx.
func field(m, h, w int, down, across float64) *dataset.Set {
	rng := rand.New(rand.NewPCG(7, uint64(m)))
	set := &dataset.Set{X: matrix.New(m, h*w), Shape: dataset.Shape{Height: h, Width: w}}
	z := make([]float64, h*w)
	for row := range m {
		for i := range z {
			if z[i] = rng.NormFloat64(); i%w > 0 {
				z[i] = across*z[i-1] + math.Sqrt(1-across*across)*z[i]
			}
		}
		for i := range z {
			if i >= w {
				z[i] = down*z[i-w] + math.Sqrt(1-down*down)*z[i]
			}
			set.X.Set(row, i, float32(0.5+0.08*z[i]))
		}
	}
	return set
}

func measure(t *testing.T, set *dataset.Set, cfg spatial.Config) *spatial.Report {
	t.Helper()
	return must(spatial.Measure(t.Context(), set, cfg, nil))
}

func TestCurveEqualsThePairByPairDefinition(t *testing.T) {
	for _, s := range [][2]int{{4, 7}, {6, 3}, {1, 9}, {9, 1}} {
		h, w := s[0], s[1]
		set := field(300, h, w, 0.5, -0.7)
		cols := make([][]float64, h*w)
		for row := range set.Len() {
			set.X.Set(row, 2, 0.3) // a constant pixel
			for i, v := range set.X.Row(row) {
				cols[i] = append(cols[i], float64(v))
			}
		}
		variances, correlations, asOne := map[int][]float64{}, map[int][]float64{}, map[int][]float64{}
		for j := range cols {
			for i := range j + 1 {
				d := int(math.Round(math.Hypot(float64(i/w-j/w), float64(i%w-j%w))))
				variances[d] = append(variances[d], stat.Variance(floats.SubTo(make([]float64, 300), cols[i], cols[j]), nil))
				r := 1.0
				if i != 2 && j != 2 {
					r = stat.Correlation(cols[i], cols[j], nil)
					correlations[d] = append(correlations[d], r)
				}
				asOne[d] = append(asOne[d], r)
			}
		}
		r := measure(t, set, spatial.Config{})
		if c := r.Curve; len(c.Pairs) != len(variances) || r.Constant != 1 {
			t.Fatalf("%v: %d distances and %d constant pixels, want %d and 1", s, len(c.Pairs), r.Constant, len(variances))
		}
		for d, pairs := range r.Curve.Pairs {
			got := []float64{float64(pairs), r.Curve.Variogram[d], r.Curve.Correlation[d], r.Curve.CorrelationAsOne[d]}
			want := []float64{float64(len(asOne[d])), stat.Mean(variances[d], nil), stat.Mean(correlations[d], nil), stat.Mean(asOne[d], nil)}
			if !floats.EqualApprox(got, want, 1e-6) {
				t.Errorf("%v at distance %d: got %v, want %v", s, d, got, want)
			}
		}
	}
}

func TestDirectionsRecoverAKnownAnisotropy(t *testing.T) {
	r := measure(t, field(1000, 9, 12, 0.4, 0.9), spatial.Config{})
	for k, want := range []struct {
		name        string
		perStep, at float64
		pairs       int
	}{{"horizontal", 0.9, 2, 90}, {"vertical", 0.4, 2, 84}, {"falling diagonal", 0.36, math.Sqrt(8), 70}, {"rising diagonal", 0.36, math.Sqrt(8), 70}} {
		c := r.Directions[k]
		if c.Name != want.name || c.Pairs[2] != want.pairs || math.Abs(c.Distance[2]-want.at) > 1e-9 || math.Abs(c.Correlation[2]-want.perStep*want.perStep) > 0.03 {
			t.Errorf("two steps %s: %d pairs at %g correlate %g, want %+v", c.Name, c.Pairs[2], c.Distance[2], c.Correlation[2], want)
		}
	}
}

func TestTheDiagonalsAreToldApart(t *testing.T) {
	set := field(50, 2, 2, 0, 0)
	for row := range set.Len() {
		set.X.Set(row, 3, set.X.At(row, 0)) // top left = bottom right
	}
	d := measure(t, set, spatial.Config{}).Directions
	if falling, rising := d[2].Correlation[1], d[3].Correlation[1]; falling < 0.999 || rising > 0.5 {
		t.Errorf("falling %g, rising %g", falling, rising)
	}
}

func TestVerdicts(t *testing.T) {
	smooth := field(400, 12, 12, 0.8, 0.8)
	table := *smooth
	table.Shape = dataset.Shape{}
	for name, c := range map[string]struct {
		set  *dataset.Set
		want string
	}{
		"smooth":      {smooth, "good match"},
		"alternating": {field(400, 1, 60, 0, -0.8), "good match"},
		"faint":       {field(400, 1, 60, 0, 0.2), "weak match"},
		"noise":       {field(400, 12, 12, 0, 0), "poor match"},
		"all alike":   {field(400, 5, 5, 1, 1), "poor match"},
		"permuted":    {smooth.Permute(dataset.Permutation(144, 3)), "poor match"},
		"table":       {&table, spatial.NoLayout},
		"one column":  {&dataset.Set{X: matrix.New(5, 1)}, spatial.NoLayout},
	} {
		if r := measure(t, c.set, spatial.Config{}); r.Verdict != c.want || !strings.Contains(r.String(), c.want) {
			t.Errorf("%s: got %q, want %q", name, r, c.want)
		}
	}
}

// In a moving sum of five draws the correlation at distance d is 1 − d/5.
func TestRangeAndScoreOfAMovingSum(t *testing.T) {
	const n = 200
	noise, set := field(4000, 1, n+4, 0, 0), field(4000, 1, n, 0, 0)
	for row := range set.Len() {
		for i := range n {
			w := noise.X.Row(row)[i:]
			set.X.Set(row, i, (w[0]+w[1]+w[2]+w[3]+w[4])/5)
		}
	}
	r := measure(t, set, spatial.Config{})
	if r.Range != 5 || math.Abs(r.Score-0.8) > 0.02 {
		t.Errorf("range %d and score %g, want 5 and about 0.8", r.Range, r.Score)
	}
	// Under a random layout any distance has the mean over all pairs.
	low, high := r.Band()
	if all := 2 * (0.8 + 0.6 + 0.4 + 0.2) / n; low.Correlation[3] > all || high.Correlation[3] < all || high.Correlation[3] > 0.1 {
		t.Errorf("the band at distance 3 is %g to %g, want a narrow one round %g", low.Correlation[3], high.Correlation[3], all)
	}
}

func TestASampleOfPairsAgreesWithAllPairs(t *testing.T) {
	set := field(300, 30, 40, 0.8, 0.8)
	all := measure(t, set, spatial.Config{Permutations: 3})
	some := measure(t, set, spatial.Config{Permutations: 3, MaxPairs: 120_000})
	pairs := 0
	for _, p := range some.Curve.Pairs {
		pairs += p
	}
	if all.Sampled || !some.Sampled || pairs > 120_000 {
		t.Fatalf("sampled: %v and %v, with %d pairs", all.Sampled, some.Sampled, pairs)
	}
	if !floats.EqualApprox(all.Curve.Correlation[:25], some.Curve.Correlation[:25], 0.01) || math.Abs(all.Score-some.Score) > 0.01 {
		t.Errorf("all pairs give %v\nthe sample gives %v", all.Curve.Correlation, some.Curve.Correlation)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	holed, misshapen := field(5, 2, 2, 0, 0), field(5, 2, 2, 0, 0)
	holed.X.Set(3, 1, float32(math.NaN()))
	misshapen.Shape.Width = 3
	for want, set := range map[string]*dataset.Set{
		"is nil":     nil,
		"2 examples": field(2, 2, 2, 0, 0),
		"example 4 (counted from 1), column 2 has no value": holed,
		"shape is 2×3": misshapen,
		"are the same": {X: matrix.New(5, 4), Shape: holed.Shape},
	} {
		if _, err := spatial.Measure(t.Context(), set, spatial.Config{}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one that says %q", err, want)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := spatial.Measure(ended, field(5, 2, 2, 0, 0), spatial.Config{}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt: %v", err)
	}
}

func TestLearnPutsAShuffledSignalBackInOrder(t *testing.T) {
	const n = 64
	perm := dataset.Permutation(n, 5)
	set := field(3000, 1, n, 0, 0.9).Permute(perm)
	set.Shape = dataset.Shape{}
	order := must(spatial.Learn(t.Context(), set, nil)).Order
	for _, k := range []int{2, 5, 8} {
		cut := n - 1 // links between neighbours; the true runs cut k − 1 of them
		for i, j := range must(partition.Along(order, k)).Pairs {
			if d := perm[i] - perm[j]; d*d == 1 {
				cut--
			}
		}
		if cut > k+1 {
			t.Errorf("%d learned blocks cut %d links, want about %d", k, cut, k-1)
		}
	}
}

func TestLearnFindsGroupsAmongConstantFeatures(t *testing.T) {
	// Features 0 to 15 are noisy copies of four coins, by i mod 4; the rest are 0.
	rng := rand.New(rand.NewPCG(1, 1))
	set := &dataset.Set{X: matrix.New(2000, 24)}
	for row := range set.Len() {
		coins := rng.IntN(16)
		for i := range 16 {
			if (coins>>(i%4)&1 == 1) != (rng.Float64() < 0.1) {
				set.X.Set(row, i, 1)
			}
		}
	}
	o := must(spatial.Learn(t.Context(), set, nil))
	if math.Abs(o.Information[0]-1) > 0.01 || o.Information[20] != 0 {
		t.Errorf("a coin holds %g bits and a constant %g", o.Information[0], o.Information[20])
	}
	p := must(partition.Balanced(o.Order, o.Information, 4))
	for j := range 16 {
		for i := range j {
			if p.Together(i, j) != (i%4 == j%4) {
				t.Fatalf("the blocks %v are not the four groups", p.Blocks)
			}
		}
	}
}

func TestMNISTEqualsWhatNumPyComputes(t *testing.T) {
	var want spatial.Curve
	if err := json.Unmarshal(must(os.ReadFile("testdata/mnist.json")), &want); err != nil {
		t.Fatal(err)
	}
	got := measure(t, must(dataset.MNIST()).Train.Head(2000), spatial.Config{Permutations: 1}).Curve
	if !slices.Equal(got.Pairs, want.Pairs) || !floats.EqualApprox(got.Variogram, want.Variogram, 1e-5) || !floats.EqualApprox(got.CorrelationAsOne, want.CorrelationAsOne, 1e-5) {
		t.Errorf("got %v, want %v", got, want)
	}
}
