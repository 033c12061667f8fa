package notebook

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/paper"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

func session(t *testing.T) (*Session, *recorder) {
	folders(t)
	return open(t, Quick)
}

func (r *recorder) text() (all string) {
	for _, o := range r.outputs {
		all += o.text + "\n"
	}
	return all
}

func wantAll(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

var bits = &dataset.Set{X: matrix.States(8)}

func TestAResultShowsTheDefaultsThatMadeIt(t *testing.T) {
	s, r := session(t)
	models := Vary("rate %v", []float64{0, 0.5}, 2, func(rate float64, seed uint64) *rbm.RBM {
		return s.RBM(bits, rbm.Config{Hidden: 4, Rate: rate, Seed: seed})
	})
	seeds := models.Of("seed", func(m *rbm.RBM) float64 { return float64(m.Origin.Seed) })
	s.Show("Two rates", compare.Table(seeds))
	wantAll(t, r.text(), "Two rates", "Settings: RBM 8-4; trained on 256 examples; epochs 15; batch 10. rate 0: rate 0.06. rate 0.5: rate 0.5.")
	wantAll(t, fmt.Sprint(seeds.Line("").X, seeds.Get("rate 0")), "[0 0.5] [1 2]")

	path := filepath.Join(t.TempDir(), "t.CSV")
	s.Save(path)
	saved, _ := os.ReadFile(path)
	wantAll(t, string(saved), "rate 0.5,1.5,0.70710678,1,2,quick")
}

func TestFoldsNameTheirLevelsAndPublishThem(t *testing.T) {
	s, r := session(t)
	cfg := rbm.Config{Hidden: 4, Epochs: 1}
	named := *bits
	named.Name = "MNIST"
	got := s.Folds([]*dataset.Set{&named}, cfg, experiment.Folds{K: 2}, []rbm.Level{{}}, []rbm.Level{{Samples: 128}}, s.Levels(bits, cfg))[0]
	wantAll(t, fmt.Sprintf("%q", got.Error.Names()), `["single" "single, 50% of the data" "RBM-2" "RBM-1"]`)
	wantAll(t, r.text(), "starts at RBM-2")
	if published := s.Publish("p1/table1/%s/original", got.Error); published.Mean("single, 50% of the data") != 2.55 || published.Name != "published, for other settings" {
		t.Errorf("got %v", published)
	}
	if records := s.Records(); len(records) != 4 || records[0].Margin <= 0 || *records[0].Measured != got.Error.Mean("single") {
		t.Errorf("got %+v", records)
	}
}

func TestOtherDataGetNoPublishedColumnAndNoFindings(t *testing.T) {
	s, _ := session(t)
	publish := func(data string) compare.Column {
		about := store.About{"trained on": "60000 examples of " + data + ", binarised at 30", "epochs": "15", "folds": "10 of 10"}
		ours := compare.Numbers("Error", compare.Groups[float64]{{Name: "RBM-1", About: about, Repeats: []float64{1.5}}})
		return s.Publish("p1/table1/%s/original", ours)
	}
	if got := publish("MNIST"); got.Name != "published" || len(paper.Findings(s.Records("p1/"))) != 1 || len(s.Records("p2/")) != 0 {
		t.Errorf("on MNIST, got %v", got)
	}
	// The record from MNIST stays in the cache, and must not pass for this cell's.
	if header := compare.Table(publish("Fashion")).Header; len(header) != 1 || len(paper.Findings(s.Records("p1/"))) != 0 {
		t.Errorf("on other data, got the columns %q and %q", header, paper.Findings(s.Records()))
	}
}

func TestAgreeCanFail(t *testing.T) {
	s, r := session(t)
	s.Agree("near", []float32{1, 2}, matrix.Row([]float32{1, 2.05}), 0.1)
	s.Agree("far", 1.0, 2.0, 0.1)
	s.Agree("broken", []float64{1, math.NaN()}, []float64{1, 2}, 0.1)
	s.Agree("short", 1.0, []float64{1, 1}, 0.1)
	s.Agree("open", Todo, 2.0, 0.1)
	s.Agree("passed on", []float32{float32(-2 * Todo), float32(math.Exp(Todo) + 1)}, []float64{1, 2}, 0.1)
	s.Agree("no slice", []float64(nil), 2.0, 0.1)
	s.Agree("not a number", math.Log(-1), 2.0, 0.1)
	s.Agree("half done", []float64{1, Todo}, []float64{1, 2}, 0.1)
	wantAll(t, r.text(), "✓ near", "✗ far", "✗ broken", "✗ short", "✎ open", "✎ passed on", "✎ no slice", "✗ not a number", "✗ half done")
}

func TestExpectSpeaksOnlyWhenTheTextIsWrong(t *testing.T) {
	s, r := session(t)
	s.Expect("two is even", true)
	s.Expect("three is even", false)
	if got := r.text(); strings.Contains(got, "two") || !strings.HasPrefix(got, "✗ ") || !strings.Contains(got, "three is even") {
		t.Errorf("got %q", got)
	}
}

func TestASessionWithNoPresetNamesNone(t *testing.T) {
	folders(t)
	s, table := New(), figure.Table{Header: []string{"a"}, Rows: [][]string{{"b"}}}
	if got := string(s.render(".md", table)) + string(s.render(".csv", table)); strings.Contains(strings.ToLower(got), "preset") {
		t.Errorf("got %s", got)
	}
}

func TestFilmsFromDifferentStartsHaveTheirOwnRandomNumbers(t *testing.T) {
	s, _ := session(t)
	coins := sampling.Independent{Images: bits.X} // its frames do not depend on the start
	film := func(row int) []float32 { return s.Film(coins, bits.X.Slice(row, 9), 10, 1).Data }
	if first := film(1); !slices.Equal(first, film(1)) || slices.Equal(first, film(2)) {
		t.Error("the same start must give the same film, and another start another")
	}
}

func TestDepthsTakeOneFamilyAlone(t *testing.T) {
	s, _ := session(t)
	models := s.Depths(2, func(seed uint64) (*cae.CAE, *dbn.DBN) {
		return nil, s.DBN(bits, rbm.Config{Hidden: 4, Epochs: 3, Seed: seed}, rbm.Config{Hidden: 2, Epochs: 1, Seed: seed})
	})
	width := models.Of("units", func(m compare.Model) float64 { return float64(m.Encode(bits.X).Cols) })
	wantAll(t, fmt.Sprint(width.Names(), width.Line("").X, width.Line("").Y, width.Line("").Notes), "[DBN-1 DBN-2] [1 2] [4 2]", "epochs 3 then 1")
}

// The race detector is this test's other half.
func TestJobsWorkInTheirOwnLabsAndOneMayDiverge(t *testing.T) {
	s, r := session(t)
	watched := s.With(experiment.Training{Valid: bits})
	models := Vary("rate %v", []float64{0.1, 5000, 0.2}, 2, func(rate float64, seed uint64) *rbm.RBM {
		if s.Context() == s.Lab.Context() {
			t.Error("a job has the cell's context, so it would not stop with the others")
		}
		return watched.RBM(bits, rbm.Config{Hidden: 4, Epochs: 3, Rate: rate, Seed: seed})
	})
	wantAll(t, fmt.Sprint(models.Names(), len(r.sketches), r.text()), "[rate 0.1 rate 0.2] 0", `"rate 5000" is left out`)
}
