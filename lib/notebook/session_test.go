package notebook

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/paper"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

func session(t *testing.T) (*Session, *recorder) {
	folders(t)
	s, r := New(Quick), &recorder{}
	s.screen, s.bar.screen = r, r
	t.Cleanup(s.Close)
	return s, r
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
	wantAll(t, r.text(), "Two rates", "RBM: hidden 4, epochs 15, batch 10, rate 0.06/0.5.")
	wantAll(t, fmt.Sprint(seeds), "{rate 0 0 [1 2]} {rate 0.5 0.5 [1 2]}")

	path := filepath.Join(t.TempDir(), "t.CSV")
	s.Save(path)
	saved, _ := os.ReadFile(path)
	wantAll(t, string(saved), "rate 0.5,1.50 ± 0.71")
}

func TestFoldsNameTheirLevelsAndPublishThem(t *testing.T) {
	s, r := session(t)
	cfg := rbm.Config{Hidden: 4, Epochs: 1}
	got := s.Folds([]*dataset.Set{bits}, cfg, experiment.Folds{K: 2}, []rbm.Level{{}}, []rbm.Level{{Samples: 128}}, s.Levels(bits, cfg))[0]
	wantAll(t, fmt.Sprintf("%q", got.Error.Names()), `["single" "single, 50% of the data" "RBM-2" "RBM-1"]`)
	wantAll(t, r.text(), "starts at RBM-2")
	if published := s.Publish("p1/table1/%s/original", got.Error); published.Mean("single, 50% of the data") != 2.55 {
		t.Errorf("got %v", published)
	}
	if records := s.Records(); len(records) != 4 || records[0].Margin <= 0 || *records[0].Measured != got.Error.Mean("single") {
		t.Errorf("got %+v", records)
	}
}

func TestAVerdictFromAnEditedCellSaysSo(t *testing.T) {
	running := fingerprint.Running
	t.Cleanup(func() { fingerprint.Running = running })
	fingerprint.Running = func() (fingerprint.Cell, error) {
		return fingerprint.ParseCell([]byte("package main\n\nfunc main() { println(50) }\n"))
	}
	s, r := session(t)
	s.Decide("p1/claim/levels-win", paper.Trial{Test: paper.Holds.Because("It won.")})
	wantAll(t, r.text(), "holds", "Not at the lesson")
}

func TestAgreeCanFail(t *testing.T) {
	s, r := session(t)
	s.Agree("near", []float32{1, 2}, matrix.Row([]float32{1, 2.05}), 0.1)
	s.Agree("far", 1.0, 2.0, 0.1)
	s.Agree("broken", []float64{1, math.NaN()}, []float64{1, 2}, 0.1)
	s.Agree("short", 1.0, []float64{1, 1}, 0.1)
	s.Agree("open", Todo, 2.0, 0.1)
	wantAll(t, r.text(), "✓ near", "✗ far", "✗ broken", "✗ short", "✎ open")
}

func TestAdviceOnFlagsIsGivenInGo(t *testing.T) {
	for advice, want := range map[string]string{
		"give --ignore 1 or --label 1":       `give Ignore: []string{"1"} or Label: "1"`,
		"; --label none keeps it":            `; Label: "none" keeps it`,
		"; --label says otherwise.":          "; the option Label says otherwise.",
		"give --shape 28x20.":                `give Shape: "28x20".`,
		`give --decimal "," or --skip 3`:     `give Decimal: "," or Skip: 3`,
		"--transpose undoes that; --max-gib": "Transpose: true undoes that; the option MaxGiB",
	} {
		if got := inGo(advice); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTimeLeftIgnoresWhatWasCached(t *testing.T) {
	r, start := &recorder{}, time.Now()
	b := &bar{screen: r}
	b.update("folds", 0, 100, start)
	b.update("folds", 70, 100, start.Add(1500*time.Millisecond))
	for step := 1; step <= 10; step++ {
		b.update("folds", 70+step, 100, start.Add(time.Duration(3*step+1)*time.Second))
	}
	wantAll(t, r.statuses[len(r.statuses)-1], "80%, 60 s left")
}

func TestFilmsFromDifferentStartsHaveTheirOwnRandomNumbers(t *testing.T) {
	s, _ := session(t)
	coins := sampling.Independent{Images: bits.X} // its frames do not depend on the start
	film := func(row int) []float32 { return s.Film(coins, bits.X.Slice(row, 9), 10, 1).Data }
	if first := film(1); !slices.Equal(first, film(1)) || slices.Equal(first, film(2)) {
		t.Error("the same start must give the same film, and another start another")
	}
}
