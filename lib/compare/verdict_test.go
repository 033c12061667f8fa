package compare

import (
	"math"
	"testing"
)

// Student's sleep data (1908): extra hours of sleep under two drugs. The
// expected values are those of R's t.test(paired = TRUE).
func TestPairedOnStudentsSleepData(t *testing.T) {
	first := []float64{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2}
	second := []float64{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}
	got := Paired(first, second)
	if off := max(math.Abs(got.Mean+1.58), math.Abs(got.Low+2.4598858), math.Abs(got.High+0.7001142), math.Abs(got.P-0.002833)); off > 1e-6 {
		t.Errorf("got %+v", got)
	}
	if same, shifted := Paired([]float64{1, 2}, []float64{1, 2}), Paired([]float64{2, 3}, []float64{1, 2}); same.P != 1 || shifted.P != 0 {
		t.Errorf("equal lists gave %+v, shifted lists %+v", same, shifted)
	}
}

func TestVerdicts(t *testing.T) {
	// For 1, 2, 3 the interval is 2 ± 4.303/√3, with t from a printed table.
	d := Paired([]float64{1, 2, 3}, []float64{0, 0, 0})
	if math.Abs(d.High-4.484) > 1e-3 || d.String() != "+2.0 (95% interval -0.5 to +4.5, n = 3)" {
		t.Errorf("got %v", d)
	}
	positive := func(differences ...float64) Verdict { return meanOf(differences).Above(0) }
	across := func(a, b Verdict) Verdict { return Across(a.Because(""), b.Because("")).Verdict }
	for i, c := range [][2]Verdict{
		{d.Above(0), WithinNoise}, {d.Above(-1), Holds}, {d.Above(5), DoesNotHold},
		{d.within(5), Holds}, {d.within(1), WithinNoise}, {Paired([]float64{1, 2}, []float64{6, 7.1}).within(1), DoesNotHold},
		{positive(5, 5.1, 5.2), Holds}, {positive(-5, -5.1), DoesNotHold}, {positive(0, 0), WithinNoise},
		{positive(5), Inconclusive}, {positive(), Inconclusive}, {positive(5, math.NaN()), Inconclusive}, {positive(5, math.Inf(-1)), Inconclusive},
		{across(Holds, WithinNoise), Mixed}, {across(Holds, Holds), Holds}, {across(DoesNotHold, WithinNoise), DoesNotHold},
		{allOf(Holds, WithinNoise), WithinNoise}, {allOf(WithinNoise, DoesNotHold), DoesNotHold}, {allOf(), WithinNoise},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %q, want %q", i, c[0], c[1])
		}
	}
}
