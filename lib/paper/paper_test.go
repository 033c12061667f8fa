package paper

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"reflect"
	"slices"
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

func TestAClaimMustPassItsMarginWithItsWholeInterval(t *testing.T) {
	gains := compare.Column{Name: "Gain"}
	gains.Add("clear", 2, 3, 4) // t is 4.303, so the interval is 3 ± 2.484
	gains.Add("small", 0.1, 0.11, 0.12)
	gains.Add("noisy", -1, 1, 3)
	gains.Add("once", 9)
	card := Scorecard(slices.Concat(
		Above("p2/claim/mixing", gains, 0.5),
		Within("Mine", gains.Only("small", "clear"), 0.5),
		[]Record{{ID: "extra/a-number", Measured: new(1.0)}}))
	want := [][]string{
		{"Deeper chains visit more classes", "Gain: clear must be over 0.5", "+3.0", "+0.5 to +5.5", "holds"},
		{"", "Gain: small must be over 0.5", "+0.110", "+0.085 to +0.135", "does not hold"},
		{"", "Gain: noisy must be over 0.5", "+1.0", "-4.0 to +6.0", "within noise"},
		{"", "Gain: once must be over 0.5", "+9.00", "–", "inconclusive"},
		{"Mine", "Gain: small must be within ±0.5", "+0.110", "+0.085 to +0.135", "holds"},
		{"", "Gain: clear must be within ±0.5", "+3.0", "+0.5 to +5.5", "does not hold"},
	}
	if !reflect.DeepEqual(card.Rows, want) {
		t.Errorf("got %q", card.Rows)
	}
}
