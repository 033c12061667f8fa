package paper

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
)

func TestRecordsOfEveryVersionOpenWhole(t *testing.T) {
	for folder, want := range map[string]Record{
		"version1": {Preset: "quick", Made: Maker{Retired: true}},
		"version2": {Preset: "paper", Made: Maker{Cell: "c0", Lesson: true, Uses: "experiment.Lab.CrossValidate rbm", Code: "5e"}},
	} {
		want.ID, want.Measured, want.Spread = "p1/table1/rbm-1/original", new(1.5), new(0.25)
		if got, err := ReadRecords("testdata/" + folder); err != nil || !reflect.DeepEqual(got, []Record{want}) {
			t.Errorf("%s: got %+v, %v", folder, got, err)
		}
	}
}

func TestOnlyACurrentRecordGetsAVerdict(t *testing.T) {
	cells, err := os.ReadFile("../internal/lessons/cells.txt")
	if err != nil {
		t.Fatal(err)
	}
	sound := Maker{Cell: strings.Fields(string(cells))[0], Lesson: true, Uses: "rbm", Code: fingerprint.Library.Sum("rbm")}
	for _, c := range []struct {
		change       func(*Record)
		value, claim string
	}{
		{func(*Record) {}, "not reproduced, even by a fit", "holds"},
		{func(r *Record) { r.Preset = "quick" }, "not comparable", "holds, at quick"},
		{func(r *Record) { r.Made.Lesson = false }, "not at the lesson's settings", "not at the lesson's settings"},
		{func(r *Record) { r.Made.Code = fingerprint.Library.Sum("cae") }, "out of date: run notebook 02", "out of date: run notebook 03"},
		{func(r *Record) { r.Made.Cell = "that of an older lesson" }, "out of date: run notebook 02", "out of date: run notebook 03"},
		{func(r *Record) { r.Made.Retired = true }, "out of date: run notebook 02", "out of date: run notebook 03"},
	} {
		records := []Record{
			{ID: "p1/table1/single-60000/original", Preset: "paper", Measured: new(5.0), Made: sound},
			{ID: "p1/claim/background", Preset: "paper", Verdict: Holds, Evidence: "why", Made: sound},
		}
		c.change(&records[0])
		c.change(&records[1])
		verdicts := map[string]string{}
		for _, row := range Scorecard(records).Rows {
			verdicts[row[3]] = row[4]
		}
		if verdicts["5.00"] != c.value || verdicts["why"] != c.claim {
			t.Errorf("got %q and %q, want %q and %q", verdicts["5.00"], verdicts["why"], c.value, c.claim)
		}
	}
}
