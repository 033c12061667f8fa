package paper

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/store"
)

func TestRecordsOfEveryVersionOpenWhole(t *testing.T) {
	for folder, want := range map[string]Record{
		"version1": {Preset: "quick", Retired: true},
		"version2": {Preset: "paper", Retired: true, Made: []byte(`{"cell":"c0","lesson":true,"uses":"experiment.Lab.CrossValidate rbm","code":"5e"}`)},
		"version3": {Preset: "paper", Settings: store.About{"epochs": "15"}, Code: "5e"},
	} {
		want.ID, want.Measured, want.Spread = "p1/table1/rbm-1/original", new(1.5), new(0.25)
		if got, err := ReadRecords("testdata/" + folder); err != nil || !reflect.DeepEqual(got, []Record{want}) {
			t.Errorf("%s: got %+v, %v", folder, got, err)
		}
	}
}

func TestARecordIsSetBesideThePaperOnlyAtThePapersSettings(t *testing.T) {
	const id = "p1/table1/single-60000/original"
	theirs := store.About{"trained on": "60000 examples of MNIST, binarised at 30", "epochs": "15", "folds": "10 of 10", "rate": "any"}
	for want, change := range map[string]func(*Record){
		current:   func(*Record) {},
		otherwise: func(r *Record) { r.Settings = theirs.And(store.About{"trained on": "60000 examples of Fashion"}) },
		outOfDate: func(r *Record) { r.Code = "that of another library" },
	} {
		r := Record{ID: id, Measured: new(5.0), Settings: theirs}
		change(&r)
		found := Findings([]Record{r})
		var results strings.Builder
		if err := WriteResults(&results, []Record{r}); err != nil || !strings.Contains(results.String(), want) || (len(found) == 1) != (want == current) || strings.Contains(results.String(), "2.46") == (want == otherwise) {
			t.Errorf("got %q and %s, want %q", found, &results, want)
		}
	}
	dir := t.TempDir()
	err := errors.Join(Record{ID: id, Measured: new(5.0), Settings: theirs}.Save(dir), Record{ID: id, Measured: new(9.0)}.Save(dir))
	if kept, _ := ReadRecords(dir); err != nil || *kept[0].Measured != 5 {
		t.Errorf("a record at other settings replaced the one at the paper's: %v, %v", kept, err)
	}
}
