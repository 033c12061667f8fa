package dbm

import (
	"math"
	"path/filepath"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

func sure[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// small is a machine 3-4-2 with standard normal parameters.
func small() *DBM {
	r := matrix.NewRandom(1)
	return &DBM{W1: r.Normal(4, 3), W2: r.Normal(2, 4), B: r.Normal(1, 3).Data, C1: r.Normal(1, 4).Data, C2: r.Normal(1, 2).Data}
}

// enumerate sums exp(−E) over every joint state. It returns p(x), in the order of matrix.States, and log Z.
func enumerate(m *DBM) (p []float64, logZ float64) {
	dot := func(a, b []float32) (sum float64) {
		for i := range a {
			sum += float64(a[i]) * float64(b[i])
		}
		return sum
	}
	xs, h1s, h2s, z := matrix.States(3), matrix.States(4), matrix.States(2), 0.0
	p = make([]float64, xs.Rows)
	for s := range xs.Rows * h1s.Rows * h2s.Rows {
		x, h1, h2 := xs.Row(s%8), h1s.Row(s/8%16), h2s.Row(s/128)
		score := dot(m.B, x) + dot(m.C1, h1) + dot(m.C2, h2)
		for j, on := range h1 {
			score += float64(on) * dot(m.W1.Row(j), x)
		}
		for k, on := range h2 {
			score += float64(on) * dot(m.W2.Row(k), h1)
		}
		p[s%8], z = p[s%8]+math.Exp(score), z+math.Exp(score)
	}
	for s := range p {
		p[s] /= z
	}
	return p, math.Log(z)
}

func TestLikelihoodAndBoundAgainstEnumeration(t *testing.T) {
	m, x := small(), matrix.States(3)
	p, logZ := enumerate(m)
	if got := sure(m.Folded().ExactLogZ(t.Context())); math.Abs(got-logZ) > 1e-4 {
		t.Errorf("the folded RBM has log Z %g, want %g", got, logZ)
	}
	exact, bound := sure(m.LogLikelihood(x, logZ)), sure(m.LowerBound(x, logZ, 0))
	for s, p := range p {
		if gap := math.Log(p) - bound[s]; math.Abs(exact[s]-math.Log(p)) > 1e-4 || gap < 0 || gap > 0.5 {
			t.Errorf("state %d: log p %g and bound %g, want %g and a little less", s, exact[s], bound[s], math.Log(p))
		}
	}
}

func TestChainsFollowTheEnumeratedDistribution(t *testing.T) {
	const chains, steps = 64, 1000
	m := small()
	p, _ := enumerate(m)
	chain := sure(m.Gibbs(matrix.New(chains, 3), 2, 1))
	for range steps {
		chain.Next()
		for x, r := chain.X(), 0; r < chains; r++ {
			p[int(4*x.At(r, 0)+2*x.At(r, 1)+x.At(r, 2))] -= 1.0 / (chains * steps)
		}
	}
	for s, off := range p {
		if math.Abs(off) > 0.01 {
			t.Errorf("the share of state %d is %.3f off", s, off)
		}
	}
}

func TestTrainingNearsTheDataEntropyAndResumes(t *testing.T) {
	x := matrix.New(200, 3)
	for r := range x.Rows {
		copy(x.Row(r), [][]float32{{1, 1, 0}, {0, 0, 1}}[r%2])
	}
	start := sure(Above(sure(rbm.New(x, rbm.Config{Hidden: 4})), 2, 1))
	start.W1 = matrix.NewRandom(2).Normal(4, 3)
	cfg := Config{Epochs: 200, Batch: 20, Rate: 0.3}
	whole, resumed := sure(NewTrainer(start, x, cfg)), sure(NewTrainer(start, x, cfg))
	for s := range whole.Steps() {
		if s == 100 {
			for i, state := range whole.State() {
				copy(resumed.State()[i], state)
			}
		}
		if whole.Step(s) != nil || s >= 100 && resumed.Step(s) != nil {
			t.Fatal("training diverged")
		}
	}
	m := whole.Model()
	_, logZ := enumerate(m)
	if got := stat.Mean(sure(m.LogLikelihood(x, logZ)), nil); got < -math.Ln2-0.1 {
		t.Errorf("log-likelihood %.3f, where the best is %.3f", got, -math.Ln2)
	}
	path := filepath.Join(t.TempDir(), "m.safetensors")
	if err := resumed.Model().Save(path); err != nil || !reflect.DeepEqual(sure(Load(path)), m) {
		t.Errorf("the resumed and saved model differs (%v)", err)
	}
}
