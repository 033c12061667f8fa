package experiment

import (
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

func TestErrorsBySeedEqualSeparateRuns(t *testing.T) {
	lab, err := Open(t.Context(), Options{Cache: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	set := &dataset.Set{X: matrix.New(60, 12)}
	kernel.Key(1).Uniform(set.X.Data)
	train, test, cfg := set.Head(40), set.Slice(40, 60), rbm.Config{Hidden: 4, Epochs: 2, Seed: 5}
	for _, seeds := range []int{2, 3} {
		got, err := lab.ErrorsBySeed(train, test, cfg, []rbm.Level{{}}, seeds)
		if err != nil || len(got) != seeds {
			t.Fatalf("%d seeds gave %v, %v", seeds, got, err)
		}
		last := cfg
		last.Seed += uint64(seeds - 1)
		model, err := lab.RBM(train, last)
		if err != nil {
			t.Fatal(err)
		}
		if want, _ := model.ReconstructionError(test.X, last.Seed); got[seeds-1] != want || got[0] == want {
			t.Errorf("got %v, want the last alone to be %g", got, want)
		}
	}
	if _, err := lab.ErrorsBySeed(train, test, cfg, []rbm.Level{{}}, 0); err == nil {
		t.Error("0 seeds were accepted")
	}
}
