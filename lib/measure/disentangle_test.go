package measure

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// disentangled measures units that are functions of two independent factors, a with 2 levels and b with levelsB.
func disentangled(t *testing.T, rows, levelsB, best int, units ...func(a, b int) float64) *Disentangling {
	t.Helper()
	codes, factors := matrix.New(rows, len(units)), [][]int{make([]int, rows), make([]int, rows)}
	for i := range rows {
		a, b := i%2, i/2%levelsB
		factors[0][i], factors[1][i] = a, 1000*b // gaps between levels must not matter
		for j, unit := range units {
			codes.Set(i, j, float32(unit(a, b)))
		}
	}
	d, err := Disentangle(t.Context(), codes, factors, DisentangleConfig{Best: best})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestInformationOfKnownChannels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	units := []struct {
		name  string
		value func(a, b int) float64
		bits  [2]float64
	}{
		{"a", func(a, _ int) float64 { return float64(a) }, [2]float64{1, 0}},
		{"b on another scale", func(_, b int) float64 { return -math.Exp(float64(5 * b)) }, [2]float64{0, 2}},
		{"a flipped one time in ten", func(a, _ int) float64 { return float64(a ^ random.IntN(10)/9) }, [2]float64{1 + 0.1*math.Log2(0.1) + 0.9*math.Log2(0.9), 0}},
		{"both", func(a, b int) float64 { return float64(4*a + b) }, [2]float64{1, 2}},
		{"exclusive or", func(a, b int) float64 { return float64(a ^ b&1) }, [2]float64{0, 0}},
		{"constant", func(_, _ int) float64 { return 3 }, [2]float64{0, 0}},
	}
	for _, unit := range units {
		d := disentangled(t, 20000, 4, 1, unit.value)
		for k, want := range unit.bits {
			if got := float64(d.Bits.At(0, k)); math.Abs(got-want) > 0.015 {
				t.Errorf("%s: %.3f bits about factor %d, want %.3f", unit.name, got, k, want)
			}
		}
	}
}

func TestScoresTellSeparateUnitsFromMixedOnes(t *testing.T) {
	constant := func(_, _ int) float64 { return 0 }
	separate := disentangled(t, 4000, 2, 1, func(a, _ int) float64 { return float64(a) }, func(_, b int) float64 { return float64(b) }, constant)
	mixed := disentangled(t, 4000, 2, 1, func(a, b int) float64 { return float64(a + b) }, func(a, b int) float64 { return float64(a - b) })
	for k := range 2 {
		s, m := separate.Factors[k], mixed.Factors[k]
		got := []float64{s.Entropy, float64(s.Best[0]), s.Information, s.Specialisation, s.Purity, m.Information, m.Specialisation}
		want := []float64{1, float64(k), 1, 1, 0.5, 0.5, 0} // one of the two units that vary is pure
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.02 }) {
			t.Errorf("factor %d: got %.3f, want %v", k, got, want)
		}
	}
}

func TestARareUnitThatKeepsToOneClassIsPure(t *testing.T) {
	for _, sign := range []float64{1, -1} {
		d := disentangled(t, 4000, 20, 1, func(_, b int) float64 { return sign * float64(b/19) })
		if got := d.Factors[1].Purity; math.Abs(got-1) > 1e-6 {
			t.Errorf("sign %v: purity %v, want 1", sign, got)
		}
	}
}

// Uncorrected, 10 bins and 50 levels over 500 examples would show about 9·49/(2·500·ln 2) = 0.64 bits.
func TestNoiseScoresNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	d := disentangled(t, 500, 50, 10, slices.Repeat([]func(a, b int) float64{func(_, _ int) float64 { return random.Float64() }}, 200)...)
	for k, mean := range d.Bits.ColumnMeans() {
		if f := d.Factors[k]; mean > 0.01 || f.Information > 0.03 || math.Abs(f.Purity) > 0.02 {
			t.Errorf("factor %d: %.3f bits a unit, and %+v", k, mean, f)
		}
	}
}

func TestDisentangleRefusesBadInput(t *testing.T) {
	codes, broken, levels := matrix.New(40, 2), matrix.New(40, 2), slices.Repeat([]int{0, 1}, 20)
	broken.Set(7, 1, float32(math.NaN()))
	try := func(codes *matrix.Matrix, cfg DisentangleConfig, factors ...[]int) error {
		_, err := Disentangle(t.Context(), codes, factors, cfg)
		return err
	}
	for want, err := range map[string]error{
		"1 Bins":                      try(codes, DisentangleConfig{Bins: 1}, levels),
		"-1 Shuffles":                 try(codes, DisentangleConfig{Shuffles: -1}, levels),
		"at least 60 examples":        try(codes, DisentangleConfig{Bins: 30}, levels),
		"no factors":                  try(codes, DisentangleConfig{}),
		"unit 1 is NaN for example 7": try(broken, DisentangleConfig{}, levels),
		"39 values for 40":            try(codes, DisentangleConfig{}, levels[1:]),
		"unlabelled":                  try(codes, DisentangleConfig{}, slices.Repeat([]int{0, -1}, 20)),
		"is 0 for every example":      try(codes, DisentangleConfig{}, make([]int, 40)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
