package rbm

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// smallModel returns an RBM with parameters of about the given size.
func smallModel(seed uint64, visible, hidden int, size float64) *RBM {
	rng := rand.New(rand.NewPCG(seed, 0))
	m := &RBM{W: matrix.New(hidden, visible), B: make([]float32, visible), C: make([]float32, hidden)}
	for _, values := range [][]float32{m.W.Data, m.B, m.C} {
		for i := range values {
			values[i] = float32(size * rng.NormFloat64())
		}
	}
	return m
}

// everyState lists the states of n binary units; bit i of the row's number is unit i.
func everyState(n int) *matrix.Matrix {
	all := matrix.New(1<<n, n)
	for i := range all.Data {
		all.Data[i] = float32(i / n >> (i % n) & 1)
	}
	return all
}

// jointTable returns p(x, h) for every pair of states, and Z, from the definition alone.
func jointTable(m *RBM) (p [][]float64, z float64) {
	p = make([][]float64, 1<<len(m.B))
	for x := range p {
		for h := range 1 << len(m.C) {
			minusE := 0.0
			for i, b := range m.B {
				minusE += float64(x>>i&1) * float64(b)
				for j := range m.C {
					minusE += float64(x>>i&1*(h>>j&1)) * float64(m.W.At(j, i))
				}
			}
			for j, c := range m.C {
				minusE += float64(h>>j&1) * float64(c)
			}
			p[x] = append(p[x], math.Exp(minusE))
			z += math.Exp(minusE)
		}
	}
	for _, row := range p {
		for h := range row {
			row[h] /= z
		}
	}
	return p, z
}

func total(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum
}

func within[F float32 | float64](t *testing.T, what string, got F, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Fatalf("%s is %g, want %g ± %g", what, got, want, tolerance)
	}
}

func ok[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEnergiesAndConditionalsAgreeWithEnumeration(t *testing.T) {
	m := smallModel(1, 4, 3, 1)
	p, z := jointTable(m)
	xs, hs := everyState(4), everyState(3)
	free, up, down := m.FreeEnergy(xs), m.Hidden(xs), m.Visible(hs)
	for x := range p {
		within(t, "p(x)", math.Exp(-free[x])/z, total(p[x]), 1e-6)
		for h := range p[x] {
			within(t, "p(x, h)", math.Exp(-m.Energy(xs.Slice(x, x+1), hs.Slice(h, h+1))[0])/z, p[x][h], 1e-6)
			var pOfH float64
			for other := range p {
				pOfH += p[other][h]
			}
			within(t, "p(h | x)", chance(up.Row(x), h), p[x][h]/total(p[x]), 1e-6)
			within(t, "p(x | h)", chance(down.Row(h), x), p[x][h]/pOfH, 1e-6)
		}
	}
}

// chance returns the probability of a state of independent units.
func chance(on []float32, state int) float64 {
	p := 1.0
	for i, v := range on {
		p *= math.Abs(float64(1-state>>i&1) - float64(v))
	}
	return p
}

func stateNumber(units []float32) (n int) {
	for i, v := range units {
		n |= int(v) << i
	}
	return n
}

func TestGibbsFrequenciesMeetExactProbabilities(t *testing.T) {
	m := smallModel(2, 4, 3, 1)
	p, _ := jointTable(m)
	const chains = 40000
	chain := ok(m.NewChain(matrix.New(chains, 4), 1))
	for range 30 {
		chain.Next()
	}
	var counts [16][8]float64
	x, h := chain.X(), chain.H()
	for r := range chains {
		counts[stateNumber(x.Row(r))][stateNumber(h.Row(r))]++
	}
	for x := range p {
		for h, want := range p[x] {
			within(t, "frequency", counts[x][h]/chains, want, (4.5*math.Sqrt(want*chains)+2)/chains)
		}
	}
}

func TestGaussianChainMatchesTheIntegralOfItsFreeEnergy(t *testing.T) {
	m := smallModel(3, 1, 2, 1)
	m.Units, m.Mean, m.Scale = Gaussian, []float32{5}, []float32{2}
	grid := matrix.New(4000, 1)
	for i := range grid.Data {
		grid.Data[i] = -15 + 0.01*float32(i)
	}
	var z, first, second float64
	for i, f := range m.FreeEnergy(grid) {
		x, p := float64(grid.Data[i]), math.Exp(-f)
		z, first, second = z+p, first+p*x, second+p*x*x
	}
	const chains = 20000
	chain := ok(m.NewChain(matrix.New(chains, 1), 1))
	for range 30 {
		chain.Next()
	}
	var mean, square float64
	for _, x := range chain.X().Data {
		mean, square = mean+float64(x)/chains, square+float64(x*x)/chains
	}
	within(t, "mean", mean, first/z, 0.08)
	within(t, "variance", square-mean*mean, second/z-first*first/z/z, 0.3)
}

func TestReconstructionErrorIsItsExpectation(t *testing.T) {
	m := smallModel(4, 4, 3, 1.5)
	xs, hs := everyState(4), everyState(3)
	up, down := m.Hidden(xs), m.Visible(hs)
	want := 0.0
	for x := range xs.Rows {
		for h := range hs.Rows {
			for i, p := range down.Row(h) {
				want += 100 * chance(up.Row(x), h) * math.Abs(float64(xs.At(x, i)-p)) / 64
			}
		}
	}
	rows := make([]int, 16*3001)
	for i := range rows {
		rows[i] = i % 16
	}
	within(t, "error", ok(m.ReconstructionError(xs.Take(rows), 1)), want, 0.5)
}

func TestSavedModelsComeBackWhole(t *testing.T) {
	for _, units := range []Units{Binary, Gaussian} {
		m := finish(t, ok(newTrainer(greyData(30, 7), Config{Hidden: 3, Epochs: 2, Units: units})), 0)
		m.Origin.Settings, m.Origin.Seed = `{"a":1}`, math.MaxUint64
		path := filepath.Join(t.TempDir(), "m.safetensors")
		if err := m.Save(path); err != nil {
			t.Fatal(err)
		}
		if back := ok(Load(path)); !reflect.DeepEqual(back, m) {
			t.Errorf("saved %+v, loaded %+v", m, back)
		}
	}
}

func TestAClampedChainSamplesTheConditional(t *testing.T) {
	m := smallModel(2, 4, 3, 1)
	p, _ := jointTable(m)
	const chains, given = 40000, 0b01 // unit 0 on and unit 1 off
	chain := ok(m.NewChain(everyState(4).Take(slices.Repeat([]int{given}, chains)), 1))
	chain.Clamp(matrix.Row([]float32{1, 1, 0, 0}))
	for range 30 {
		chain.Next()
	}
	var counts, want [16]float64
	for r, x := 0, chain.X(); r < chains; r++ {
		counts[stateNumber(x.Row(r))]++
	}
	for x := given; x < 16; x += 4 {
		want[x] = total(p[x])
	}
	for x, mass := range want {
		share := mass / total(want[:])
		within(t, "frequency", counts[x]/chains, share, 4.5*math.Sqrt(share/chains))
	}
}

// A large model's chains use weights of 14 bits. With 12 hidden units their distribution can still be listed.
func TestRoundedWeightsLeaveAChainsDistributionAlone(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long under the race detector")
	}
	const visible, hidden, chains, steps = 11_000, 12, 40, 250
	m := smallModel(4, visible, hidden, 0.02)
	m.C = matrix.Row(m.W.RowSums()).Scaled(-0.5).Plus(matrix.Row(m.C).Scaled(30)).Data
	h, rounded := everyState(hidden), *m
	step := float64(kernel.MaxAbs(m.W.Data)) / 8191
	rounded.W = m.W.Map(func(w float32) float32 { return float32(math.Round(float64(w)/step) * step) })
	distribution := func(m *RBM) []float64 {
		p := m.HiddenFreeEnergy(h)
		least := slices.Min(p)
		for s, f := range p {
			p[s] = math.Exp(least - f)
		}
		floats.Scale(1/total(p), p)
		return p
	}
	p := distribution(m)
	within(t, "total variation", floats.Distance(p, distribution(&rounded), 1)/2, 0, 0.001)

	chain, sum := ok(m.NewChain(matrix.Fill(chains, visible, 0.5), 1)), matrix.New(chains, hidden)
	for range steps {
		chain.Next()
		sum.Add(1.0/steps, chain.H())
	}
	for j, got := range sum.ColumnMeans() {
		var want float64
		for s, share := range p {
			want += share * float64(h.At(s, j))
		}
		within(t, "the mean of a hidden unit", got, want, 0.025)
	}
}
