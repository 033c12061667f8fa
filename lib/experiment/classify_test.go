package experiment

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/classify"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// halves returns random rows labelled by which of their first two values is greater.
func halves() dataset.Splits {
	set := &dataset.Set{X: matrix.New(500, 6), Labels: make([]int, 500)}
	kernel.Key(1).Uniform(set.X.Data)
	for i := range set.Labels {
		if set.X.At(i, 0) > set.X.At(i, 1) {
			set.Labels[i] = 1
		}
	}
	return dataset.Splits{Train: set.Head(300), Valid: set.Slice(300, 400), Test: set.Slice(400, 500)}
}

// tripwire cancels a Lab's work at a given progress report.
type tripwire struct {
	left   int
	cancel func()
}

func (w *tripwire) Notice(string) {}

func (w *tripwire) Progress(string, int, int) {
	if w.left--; w.left == 0 {
		w.cancel()
	}
}

// trippedLab opens a Lab that is interrupted at the given report; at 0, never.
func trippedLab(t *testing.T, cache string, report int) *Lab {
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	lab, err := Open(ctx, Options{Cache: cache, Progress: &tripwire{report, cancel}})
	if err != nil {
		t.Fatal(err)
	}
	return lab
}

func TestCAEAndClassifiersResumeToTheUnbrokenResult(t *testing.T) {
	data := halves()
	layers := []cae.Config{{Hidden: 8, Epochs: 4, Contraction: 0.1}, {Hidden: 5, Epochs: 4, Contraction: 1}}
	stack, err := trippedLab(t, "", 0).CAE(data.Train, layers...)
	if err != nil {
		t.Fatal(err)
	}
	for name, work := range map[string]func(*Lab) (any, error){
		"CAE":      func(l *Lab) (any, error) { return l.CAE(data.Train, layers...) },
		"FineTune": func(l *Lab) (any, error) { return l.FineTune(data.Train, stack, classify.MLPConfig{Dropout: 0.1}) },
		"ScoreMLP": func(l *Lab) (any, error) { return l.ScoreMLP(data, stack, classify.MLPConfig{InputNoise: 0.1}) },
		"ScoreSVM": func(l *Lab) (any, error) { return l.ScoreSVM(data, []float64{10, 1}, stack.Head(1), stack) },
	} {
		cache := t.TempDir()
		if _, err := work(trippedLab(t, cache, 20)); !errors.Is(err, context.Canceled) {
			t.Fatalf("%s: error %v, want an interruption", name, err)
		}
		resumed, errResumed := work(trippedLab(t, cache, 0))
		unbroken, errUnbroken := work(trippedLab(t, "", 0))
		if err := errors.Join(errResumed, errUnbroken); err != nil || !reflect.DeepEqual(resumed, unbroken) {
			t.Errorf("%s: the resumed run differs from the unbroken one (error %v)", name, err)
		}
	}
}

func TestCAEIsCachedLayerByLayer(t *testing.T) {
	data, lab := halves(), trippedLab(t, t.TempDir(), 0)
	for _, top := range []int{3, 4} {
		if _, err := lab.CAE(data.Train, cae.Config{Hidden: 8, Epochs: 1}, cae.Config{Hidden: top, Epochs: 1}); err != nil {
			t.Fatal(err)
		}
	}
	if entries, err := lab.Cache().List(); err != nil || len(entries) != 6 {
		t.Errorf("%d entries (error %v), want one lower layer and two upper ones, each with its noise", len(entries), err)
	}
}

func TestScoreSVMChoosesWithoutTheTestLabels(t *testing.T) {
	data, lab, costs := halves(), trippedLab(t, t.TempDir(), 0), []float64{1e-6, 10}
	score, err := lab.ScoreSVM(data, costs)
	if err != nil {
		t.Fatal(err)
	}
	if score.C != 10 || score.Valid[1] >= score.Valid[0] || score.Error > 3 {
		t.Errorf("got C = %g, validation errors %v and %g%% test error on separable data", score.C, score.Valid, score.Error)
	}
	for i, label := range data.Test.Labels {
		data.Test.Labels[i] = 1 - label
	}
	flipped, err := lab.ScoreSVM(data, costs)
	if err != nil || !slices.Equal(flipped.Predicted, score.Predicted) || flipped.Error != 100-score.Error {
		t.Errorf("with the test labels flipped the error is %g (%v), want the same predictions and %g", flipped.Error, err, 100-score.Error)
	}
}

func TestABestCostAtTheEdgeOfTheListGetsANotice(t *testing.T) {
	for _, costs := range [][]float64{{1e-6, 10}, {1e-6, 10, 20}} {
		lab, heard := listenedLab(t, "", 0)
		score, err := lab.ScoreSVM(halves(), costs)
		if edge := len(costs) == 2; err != nil || strings.Contains(heard.notices, "edge of the list") != edge {
			t.Errorf("%g of %v (%v): %q", score.C, costs, err, heard.notices)
		}
	}
}

func TestScoresNameWhatIsMissing(t *testing.T) {
	data, lab := halves(), trippedLab(t, "", 0)
	for text, bad := range map[string]dataset.Splits{
		"needs training and test rows": {Train: data.Train},
		"no validation rows":           {Train: data.Train, Test: data.Test},
		"test rows have no labels":     {Train: data.Train, Test: &dataset.Set{X: data.Test.X}},
	} {
		if _, err := lab.ScoreSVM(bad, []float64{1, 2}); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("error %v, want one that says %q", err, text)
		}
	}
}
