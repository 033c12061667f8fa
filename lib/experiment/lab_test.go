package experiment

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/run"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// listener records what a Lab reports, and interrupts it after so many reports.
type listener struct {
	mu        sync.Mutex
	notices   string
	reports   int
	stopAfter int
	stop      func()
}

func (w *listener) Progress(string, int, int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.reports++; w.reports == w.stopAfter {
		w.stop()
	}
}

func (w *listener) Notice(text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.notices += text + "\n"
}

func listenedLab(t *testing.T, dir string, stopAfter int) (*Lab, *listener) {
	ctx, stop := context.WithCancel(t.Context())
	w := &listener{stopAfter: stopAfter, stop: stop}
	lab, err := Open(ctx, Options{dir, w})
	if err != nil {
		t.Fatal(err)
	}
	return lab, w
}

func coinFlips() (*dataset.Set, rbm.Config, []rbm.Level) {
	x := matrix.New(60, 12)
	kernel.Key(1).Uniform(x.Data)
	levels, _ := rbm.Levels(60, 12, 10)
	return (&dataset.Set{X: x}).Binarize(127), rbm.Config{Hidden: 10, Epochs: 6, Chains: 4, Momentum: 0.5}, levels
}

func TestAnInterruptedRunResumesToTheSameBits(t *testing.T) {
	set, cfg, levels := coinFlips()
	plain, _ := listenedLab(t, "", 0)
	want, err := plain.Partitioned(set, cfg, levels)
	if err != nil {
		t.Fatal(err)
	}
	for _, stopAfter := range []int{3, 12, 20} { // one in each level
		dir := t.TempDir()
		lab, _ := listenedLab(t, dir, stopAfter)
		if _, err := lab.Partitioned(set, cfg, levels); !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "checkpoint is kept") {
			t.Fatalf("stopped after %d: %v", stopAfter, err)
		}
		lab, heard := listenedLab(t, dir, 0)
		got, err := lab.Partitioned(set, cfg, levels)
		if err != nil || !reflect.DeepEqual(got[2].Model, want[2].Model) || !strings.Contains(heard.notices, "resuming") {
			t.Errorf("stopped after %d: the model differs, or %v, or no notice in %q", stopAfter, err, heard.notices)
		}
		if entries, _ := lab.Cache().List(); len(entries) != len(levels) {
			t.Errorf("the cache holds %v", entries)
		}
	}
}

func TestTheCacheAnswersOnlyTheSameQuestion(t *testing.T) {
	set, cfg, _ := coinFlips()
	lab, _ := listenedLab(t, t.TempDir(), 0)
	plain, _ := listenedLab(t, "", 0)
	for i, change := range []func(){func() {}, func() { cfg.Seed++ }, func() { cfg.Rate = 0.1 }, func() { set.X.Data[700] = 0.5 }} {
		change()
		want, _ := plain.RBM(set, cfg)
		for range 2 {
			if got, err := lab.RBM(set, cfg); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("change %d gave a stale model, or %v", i, err)
			}
		}
		if entries, _ := lab.Cache().List(); len(entries) != i+1 {
			t.Errorf("%d entries after %d questions", len(entries), i+1)
		}
	}
}

func TestLabsShareAResultAndMendADamagedOne(t *testing.T) {
	dir := t.TempDir()
	var computed atomic.Int32
	ask := func(part any) *listener {
		lab, heard := listenedLab(t, dir, 0)
		if got, err := run.Cached(lab.run, "answer", []any{part}, func(run.Runner) (int, error) { computed.Add(1); return 42, nil }); got != 42 {
			t.Error(got, err)
		}
		return heard
	}
	var kernels sync.WaitGroup
	for range 4 {
		kernels.Go(func() { ask(1) })
	}
	if kernels.Wait(); computed.Load() != 1 {
		t.Errorf("computed %d times", computed.Load())
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*.entry"))
	_ = os.Truncate(files[0], 30)
	if heard := ask(1); !strings.Contains(heard.notices, "damaged") || ask(1).notices != "" || computed.Load() != 2 {
		t.Errorf("computed %d times, with the notice %q", computed.Load(), heard.notices)
	}
	ask(ask)
	if ask(ask); computed.Load() != 4 {
		t.Error("what a function computes was cached")
	}
}

func TestCrossValidationEqualsFoldsByHand(t *testing.T) {
	set, cfg, levels := coinFlips()
	dir, folds := t.TempDir(), Folds{K: 3, Seed: 5}
	lab, _ := listenedLab(t, dir, 30)
	if _, err := lab.Folds([]*dataset.Set{set}, cfg, folds, levels); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	lab, _ = listenedLab(t, dir, 0)
	scores, err := lab.Folds([]*dataset.Set{set}, cfg, folds, levels)
	if entries, _ := lab.Cache().List(); err != nil || len(entries) != 3 {
		t.Fatal(entries, err)
	}
	for i := range levels {
		levels[i].Samples = levels[i].Samples * 2 / 3
	}
	for i := range 3 {
		train, held := set.Fold(i, 3, 5)
		cfg.Seed = uint64(i)
		stages, _ := lab.Partitioned(train, cfg, levels)
		for j, s := range stages {
			if want, _ := s.Model.BlockError(held.X, s.Level.Partition, cfg.Seed); scores[0].Error.Groups[j].Repeats[i] != want {
				t.Errorf("fold %d, level %d: %g, want %g", i, j, scores[0].Error.Groups[j].Repeats[i], want)
			}
		}
	}
}

func TestASweepStopsAtTheFirstFailure(t *testing.T) {
	lab, _ := listenedLab(t, "", 0)
	var started atomic.Int32
	_, err := Sweep(lab, "jobs", lo.Range(1000), func(lab *Lab, i int) (int, error) {
		if started.Add(1); i == 0 {
			panic("job 0 broke")
		}
		<-lab.Context().Done()
		return 0, lab.Context().Err()
	})
	if err == nil || err.Error() != "job 0 broke" || started.Load() == 1000 {
		t.Errorf("%v after %d jobs", err, started.Load())
	}
}

func TestAfreshKeepsWorkOnlyUntilItSucceeds(t *testing.T) {
	lab, heard := listenedLab(t, t.TempDir(), 0)
	computed := 0
	for i, outcome := range []error{os.ErrPermission, nil, nil} {
		err := lab.Afresh("command", func(lab *Lab) error {
			_, _ = run.Cached(lab.run, "part", nil, func(run.Runner) (int, error) { computed++; return 1, nil })
			return outcome
		})
		if want := max(i, 1); !errors.Is(err, outcome) || computed != want {
			t.Errorf("call %d: computed %d times, want %d; %v", i, computed, want, err)
		}
	}
	if strings.Count(heard.notices, "Resuming") != 1 {
		t.Errorf("notices: %q", heard.notices)
	}
}
