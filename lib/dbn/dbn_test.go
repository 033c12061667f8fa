package dbn_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// random returns a network with the given layer sizes, pixels first.
func random(sizes ...int) *dbn.DBN {
	r := rand.New(rand.NewPCG(3, 4))
	normal := func(n int, deviation float64) []float32 {
		v := make([]float32, n)
		for i := range v {
			v[i] = float32(deviation * r.NormFloat64())
		}
		return v
	}
	m := &dbn.DBN{}
	for i, hidden := range sizes[1:] {
		w := &matrix.Matrix{Rows: hidden, Cols: sizes[i], Data: normal(hidden*sizes[i], 1.5)}
		m.Layers = append(m.Layers, &rbm.RBM{W: w, B: normal(sizes[i], 0.5), C: normal(hidden, 0.5)})
	}
	return m
}

func gaussian(m *dbn.DBN) *dbn.DBN {
	l := m.Layers[0]
	l.Units, l.Mean, l.Scale = rbm.Gaussian, []float32{0.5, 0.2, 0.7}, []float32{0.1, 0.3, 0.2}
	return m
}

// In the exact calculations a state is a number whose bits are the units.
func bit(state, i int) float64 { return float64(state >> i & 1) }

// mean returns E[visible unit i | h].
func mean(l *rbm.RBM, h, i int) float64 {
	a := float64(l.B[i])
	for j := range l.C {
		a += bit(h, j) * float64(l.W.At(j, i))
	}
	if l.Units == rbm.Gaussian {
		return float64(l.Mean[i]) + float64(l.Scale[i])*a
	}
	return 1 / (1 + math.Exp(-a))
}

// marginal returns p(h) of a binary RBM, by summing exp(−E) over all states.
func marginal(l *rbm.RBM) []float64 {
	p, z := make([]float64, 1<<len(l.C)), 0.0
	for h := range p {
		for x := range 1 << len(l.B) {
			var score float64
			for i, b := range l.B {
				score += bit(x, i) * float64(b)
			}
			for j, c := range l.C {
				score += bit(h, j) * float64(c)
				for i := range l.B {
					score += bit(h, j) * bit(x, i) * float64(l.W.At(j, i))
				}
			}
			p[h] += math.Exp(score)
		}
		z += p[h]
	}
	for h := range p {
		p[h] /= z
	}
	return p
}

// firstLayer returns the exact p(h¹).
func firstLayer(m *dbn.DBN) []float64 {
	p := marginal(m.Layers[m.Depth()-1])
	for _, l := range slices.Backward(m.Layers[1:]) {
		below := make([]float64, 1<<len(l.B))
		for x := range below {
			for h, joint := range p {
				for i := range l.B {
					joint *= math.Abs(1 - bit(x, i) - mean(l, h, i))
				}
				below[x] += joint
			}
		}
		p = below
	}
	return p
}

// source returns the state of h¹ whose mean is the frame, or −1.
func source(l *rbm.RBM, frame []float32) int {
	for h := range 1 << len(l.C) {
		var gap float64
		for i, v := range frame {
			gap += math.Abs(float64(v) - mean(l, h, i))
		}
		if gap < 1e-4 {
			return h
		}
	}
	return -1
}

func TestChainsMatchEnumeration(t *testing.T) {
	const chains, steps = 50, 800
	for name, m := range map[string]*dbn.DBN{
		"depth 1": random(4, 3), "depth 2": random(4, 3, 2), "depth 4": random(4, 3, 4, 2, 3),
		"head of 4": random(4, 3, 4, 2, 3).Head(3), "Gaussian": gaussian(random(3, 3, 4, 2)),
	} {
		chain, err := m.Gibbs(matrix.New(chains, m.Layers[0].W.Cols), 3, 1)
		if err != nil {
			t.Fatal(err)
		}
		want, got := firstLayer(m), make([]float64, 8)
		for step := -10; step < steps; step++ {
			x := chain.Next()
			for c := 0; c < chains && step >= 0; c++ {
				h := source(m.Layers[0], x.Row(c))
				if h < 0 {
					t.Fatalf("%s: the frame %v is not E[x | h¹] for any h¹", name, x.Row(c))
				}
				got[h] += 1.0 / (chains * steps)
			}
		}
		for h := range want {
			if math.Abs(got[h]-want[h]) > 0.012 {
				t.Errorf("%s: p(h¹ = %03b) is %.4f, want %.4f", name, h, got[h], want[h])
			}
		}
	}
}

func TestStepsThinTheChain(t *testing.T) {
	m, start := random(9, 20), matrix.New(2, 9)
	every, _ := m.Gibbs(start, 0, 1)
	second, _ := m.Gibbs(start, 2, 1)
	if every.Next(); !slices.Equal(every.Next().Data, second.Next().Data) {
		t.Error("one frame of two steps is not the second frame of one step")
	}
}

func TestNextAllocatesNothing(t *testing.T) {
	chain, err := gaussian(random(3, 70, 30, 9)).Gibbs(matrix.New(10, 3), 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	if n := testing.AllocsPerRun(50, func() { chain.Next() }); n > 0 {
		t.Errorf("%v allocations a step", n)
	}
}

func TestEncodeAndDecodePassMeans(t *testing.T) {
	one := func(w, b, c float32) *rbm.RBM {
		return &rbm.RBM{W: matrix.FromRows([][]float32{{w}}), B: []float32{b}, C: []float32{c}}
	}
	sigmoid := func(a float64) float64 { return 1 / (1 + math.Exp(-a)) }
	m, x := &dbn.DBN{Layers: []*rbm.RBM{one(2, -1, 0.5), one(-3, 0.25, 1)}}, matrix.FromRows([][]float32{{0.25}})
	for name, pair := range map[string][2]float64{
		"encode":  {float64(m.Encode(x).Data[0]), sigmoid(1 - 3*sigmoid(0.5+2*0.25))},
		"decode":  {float64(m.Decode(x).Data[0]), sigmoid(-1 + 2*sigmoid(0.25-3*0.25))},
		"depth 0": {float64(m.Head(0).Decode(m.Head(0).Encode(x)).Data[0]), 0.25},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-5 {
			t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestFilesKeepTheNetwork(t *testing.T) {
	m, path := gaussian(random(3, 5, 4)), filepath.Join(t.TempDir(), "m.safetensors")
	x := matrix.FromRows([][]float32{{0.1, 0.9, 0.4}})
	for depth, save := range map[int]func(string) error{1: m.Layers[0].Save, 2: m.Save} {
		if err := save(path); err != nil {
			t.Fatal(err)
		}
		got, err := dbn.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if want := m.Head(depth); !slices.Equal(got.Decode(got.Encode(x)).Data, want.Decode(want.Encode(x)).Data) {
			t.Errorf("depth %d: the loaded network reconstructs differently", depth)
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	m, start := random(2, 3, 2), matrix.New(1, 2)
	failure := func(_ any, err error) error { return err }
	other := m.Stored()
	other.Kind = "cae"
	for want, err := range map[string]error{
		"no layers":            failure(m.Head(0).Gibbs(start, 0, 0)),
		"no image":             failure(m.Gibbs(nil, 0, 0)),
		"have 5 values":        failure(m.Gibbs(matrix.New(1, 5), 0, 0)),
		"value 255":            failure(m.Gibbs(matrix.FromRows([][]float32{{0, 255}}), 0, 0)),
		"is -1":                failure(m.Gibbs(start, -1, 0)),
		"takes 2 inputs":       failure((&dbn.DBN{Layers: []*rbm.RBM{m.Layers[0], m.Layers[0]}}).Gibbs(start, 0, 0)),
		"kind \"cae\"":         failure(dbn.FromStored(other)),
		"layer 2: Rate is -1":  failure(dbn.Train(start, []rbm.Config{{}, {Rate: -1}}...)),
		"layer 2 has Gaussian": failure(dbn.Train(start, []rbm.Config{{}, {Units: rbm.Gaussian}}...)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
