package measure

import (
	"math"
	"strings"
	"testing"
)

// Student's sleep data (1908): extra hours of sleep under two drugs. The
// expected values are those of R's t.test(paired = TRUE).
func TestPairedTTestOnStudentsSleepData(t *testing.T) {
	first := []float64{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2}
	second := []float64{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}
	got, err := PairedTTest(first, second)
	if err != nil {
		t.Fatal(err)
	}
	off := max(math.Abs(got.Mean+1.58), math.Abs(got.Low+2.4598858), math.Abs(got.High+0.7001142), math.Abs(got.P-0.002833))
	if off > 1e-6 || math.Abs(got.T+4.0621) > 1e-4 || got.DF != 9 {
		t.Errorf("got %+v", got)
	}
}

func TestPairedTTestWithoutSpread(t *testing.T) {
	same, _ := PairedTTest([]float64{1, 2}, []float64{1, 2})
	shifted, _ := PairedTTest([]float64{2, 3}, []float64{1, 2})
	if same.P != 1 || same.T != 0 || shifted.P != 0 || !math.IsInf(shifted.T, 1) {
		t.Errorf("equal lists gave %+v, shifted lists %+v", same, shifted)
	}
}

func TestPairedTTestRefusesBadLists(t *testing.T) {
	for want, lists := range map[string][2][]float64{
		"2 and 3": {{1, 2}, {1, 2, 3}},
		"1 and 1": {{1}, {2}},
		"NaN":     {{1, math.NaN()}, {1, 2}},
	} {
		if _, err := PairedTTest(lists[0], lists[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one that mentions %q", err, want)
		}
	}
}
