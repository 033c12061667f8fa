package paper

import (
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/compare"
)

func TestFindingsFollowTheRecords(t *testing.T) {
	got := Findings([]Record{
		{ID: "p2/claim/mixing/cae", Verdict: compare.Holds, Strict: compare.DoesNotHold.Because("")},
		{ID: "p1/table1/rbm-1/original", Settings: find("p1/table1/rbm-1/original").Settings, Measured: new(1.5)}, {ID: "p1/table1/rbm-1/permuted", Settings: find("p1/table1/rbm-1/permuted").Settings, Measured: new(1.5)},
	})
	text := strings.Join(got, "\n")
	for _, want := range []string{
		"mixes faster holds as the paper tested it but does not hold under our stricter test; for the DBN the claim has no current result",
		"fit 1 of 1 original cells and predict 0 of 1 permuted cells",
	} {
		if len(got) != 10 || !strings.Contains(text, want) {
			t.Errorf("no %q in %d sentences:\n%s", want, len(got), text)
		}
	}
}

func TestAVerdictOnANumberUsesItsUncertainty(t *testing.T) {
	likelihood := Value{Published: -85, HigherIsBetter: true}
	errorRate := Value{ID: "p2/table1/mnist/x", Published: 1}
	for _, c := range [][2]string{
		{likelihood.judge(-84, 0.5), "better than published"}, {likelihood.judge(-84, 2), "better than published (within noise)"},
		{errorRate.judge(1.1, 0), "not reproduced (within noise)"}, {errorRate.judge(1.5, 0), "not reproduced"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
