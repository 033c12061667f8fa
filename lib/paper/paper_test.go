package paper

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/compare"
)

func TestIDsAreUnique(t *testing.T) {
	seen := map[string]int{}
	for _, v := range Values() {
		seen[v.ID]++
	}
	for _, c := range Claims() {
		seen[c.ID]++
	}
	for _, f := range Figures() {
		for _, other := range Figures() {
			if strings.HasPrefix(f.ID, other.ID) { // figures are matched by prefix
				seen[f.ID]++
			}
		}
	}
	for id, n := range seen {
		if n != 1 {
			t.Errorf("%s is used %d times", id, n)
		}
	}
}

func TestPublishedValuesAreThoseOfThePapers(t *testing.T) {
	file := csv.NewReader(bytes.NewReader(lo.Must(os.ReadFile("testdata/published.csv"))))
	file.Comment = '#'
	rows := lo.Must(file.ReadAll())
	for _, row := range rows {
		if want := lo.Must(strconv.ParseFloat(row[1], 64)); Published(row[0]) != want || len(rows) != 26 {
			t.Errorf("%s is %g, and the paper prints %s", row[0], Published(row[0]), row[1])
		}
	}
}

func TestAControlThatPassesMakesATestInconclusive(t *testing.T) {
	for control, want := range map[bool]compare.Verdict{true: Inconclusive, false: compare.Holds} {
		if got := (Trial{Test: If(true).Because(""), Control: If(control).Because("")}).Record("").Verdict; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAgreement(t *testing.T) {
	errorRate, loglik := Value{Published: 2, Tolerance: 0.3}, Value{Published: 100, HigherIsBetter: true}
	for i, c := range [][2]string{
		{errorRate.agreement(2.3), "reproduced"}, {errorRate.agreement(2.31), "not reproduced"},
		{errorRate.agreement(1), "better than published"}, {loglik.agreement(99), "not reproduced"},
		{loglik.agreement(101), "better than published"}, {loglik.agreement(math.NaN()), "not reproduced"},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %q, want %q", i, c[0], c[1])
		}
	}
}

func TestRecordsBecomeResults(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/version1")); err != nil {
		t.Fatal(err)
	}
	for _, r := range []Record{
		{ID: "../mine", Measured: new(1.0)}, {ID: "../mine", Measured: new(-2.0)}, // the second replaces the first
		{ID: "p1/claim/background", Verdict: compare.Holds},
	} {
		if err := r.Save(dir); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "later.json"), []byte(`{"version":4}`), 0o600); err != nil {
		t.Fatal(err)
	}
	records, err := ReadRecords(dir)
	if err == nil || !strings.Contains(err.Error(), "version 4") {
		t.Errorf("got %v, want an error about the later format", err)
	}
	var b strings.Builder
	want := "id,published,measured,spread,preset,standing\np1/table1/rbm-1/original,1.42,1.5,0.25,quick,out of date\n../mine,,-2,,,current\n"
	if err := WriteResults(&b, records); err != nil || b.String() != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, &b, want)
	}
}

func TestScorecardHasARowForEverything(t *testing.T) {
	card := Scorecard([]Record{
		{ID: "p1/table1/rbm-1/original", Settings: find("p1/table1/rbm-1/original").Settings, Measured: new(2.5), Spread: new(0.01)},
		{ID: "p1/claim/background", Verdict: compare.DoesNotHold, Evidence: "why"},
		{ID: "p1-figure1"},
	})
	if want := len(Values()) + len(Claims()) + len(Figures()); len(card.Rows) != want {
		t.Errorf("got %d rows, want %d", len(card.Rows), want)
	}
	var text string
	for _, row := range card.Rows {
		text += strings.Join(row, "|") + "\n"
	}
	for _, want := range []string{
		"RBM-1, original: error %|1.42|2.50 ± 0.01|not reproduced, even by a fit",
		"RBM-1, permuted: error %|2.24|–|not run yet",
		"background|claimed|why|does not hold",
		"architecture of an RBM|–|–|regenerated",
		"TFD, CAE-2: log-likelihood|2110|–|not tested",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no row with %q", want)
		}
	}
}
