package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/classify"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/run"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
)

// FineTune trains a multi-layer perceptron whose hidden layers start as a copy of the stack's.
// A nil stack starts them at random.
func (l *Lab) FineTune(set *dataset.Set, stack classify.Stack, cfg classify.MLPConfig) (*classify.MLP, error) {
	if set == nil || set.X == nil {
		return nil, errors.New("there is no data to train the MLP on: this data set may lack the split that you asked for")
	}
	if err := cmp.Or(l.training.check(set.X.Cols), set.Complete("an MLP")); err != nil {
		return nil, err
	}
	start := func() (descent.Trainer[*classify.MLP], error) {
		return classify.NewMLPTrainer(set.X, set.Labels, stack, cfg)
	}
	mlp, _, err := run.Fit(l.run, l.training.watch(nil), "MLP", []any{set.X, set.Labels, stack, cfg}, start)
	return mlp, err
}

// A Score is a classifier's result on a test set.
type Score struct {
	About     store.About
	Error     float64   // percentage of the labelled test rows that it gets wrong
	Predicted []int     // its class for each test row
	Loss      []float32 // an MLP's training curve

	// For an SVM, the cost that was chosen and the validation error at each that was tried.
	C     float64
	Valid []float64
}

// describe adds what a score, which the cache may have given, was made from.
func (s *Score) describe(data dataset.Splits, model any) {
	all := *data.Train // stands for the rows that were pooled
	all.X = &matrix.Matrix{Rows: data.Train.Len() + len(lo.FromPtr(data.Valid).Labels)}
	s.About = store.Describe(model).And(store.About{"labelled": all.String(), "tested on": data.Test.String()})
}

func newScore(predicted []int, test *dataset.Set) Score {
	return Score{Error: classify.ErrorRate(predicted, test.Labels), Predicted: predicted}
}

// ScoreMLP is FineTune on the training and validation rows together, scored on the test rows.
// To choose settings, pass the validation rows as the test set and no Valid.
func (l *Lab) ScoreMLP(data dataset.Splits, stack classify.Stack, cfg classify.MLPConfig) (Score, error) {
	if err := cmp.Or(l.training.none(), checkLabelled(data)); err != nil {
		return Score{}, err
	}
	score, err := run.Cached(l.run, "MLP's test error", []any{data, stack, cfg}, func(job run.Runner) (Score, error) {
		mlp, err := (&Lab{run: job}).FineTune(pooled(data), stack, cfg)
		if err != nil {
			return Score{}, err
		}
		score := newScore(mlp.Predict(data.Test.X), data.Test)
		score.Loss = mlp.Loss
		return score, nil
	})
	score.describe(data, stack)
	return score, err
}

// ScoreSVM scores a linear SVM on the pixels joined to each encoder's features. It trains one for each cost C on
// the training rows, takes the first with the lowest validation error, trains it again with the validation
// rows added, and only then looks at the test rows. A single cost needs no validation rows.
// A best cost at either end of the list gives a notice.
func (l *Lab) ScoreSVM(data dataset.Splits, costs []float64, encoders ...classify.Encoder) (Score, error) {
	if err := cmp.Or(l.training.none(), checkLabelled(data)); err != nil {
		return Score{}, err
	}
	if len(costs) == 0 || !(slices.Min(costs) > 0) {
		return Score{}, fmt.Errorf("the SVM's costs are %v: give one or more positive numbers, such as 0.03", costs)
	}
	if len(costs) > 1 && data.Valid == nil {
		return Score{}, fmt.Errorf("there are no validation rows to choose among %d costs: set some aside, or give one cost", len(costs))
	}
	score, err := run.Cached(l.run, "SVM's test error", []any{data, costs, encoders}, func(job run.Runner) (Score, error) {
		// The features can take most of a gigabyte: release them before the next SVM makes its own.
		defer debug.FreeOSMemory()
		return searchSVM(job, data, costs, encoders)
	})
	score.describe(data, lo.LastOrEmpty(encoders))
	if low, high := slices.Min(costs), slices.Max(costs); err == nil && low < high && (score.C == low || score.C == high) {
		l.run.Notice(fmt.Sprintf("An SVM's best cost, %g, is at the edge of the list (%g to %g), so a wider list may do better.", score.C, low, high))
	}
	return score, err
}

func searchSVM(job run.Runner, data dataset.Splits, costs []float64, encoders []classify.Encoder) (Score, error) {
	all := pooled(data)
	features, err := inBlocks(job, all.X, func(x *matrix.Matrix) *matrix.Matrix { return classify.Features(x, encoders...) })
	if err != nil {
		return Score{}, err
	}
	all.X = features
	var valid []float64
	best := 0
	for i := 0; i < len(costs) && len(costs) > 1; i++ {
		svm, err := trainSVM(job, all.Head(data.Train.Len()), costs[i])
		if err != nil {
			return Score{}, err
		}
		held := all.Slice(data.Train.Len(), all.Len())
		if valid = append(valid, classify.ErrorRate(svm.Predict(held.X), held.Labels)); valid[i] < valid[best] {
			best = i
		}
	}
	svm, err := trainSVM(job, all, costs[best])
	if err != nil {
		return Score{}, err
	}
	score := newScore(svm.Predict(classify.Features(data.Test.X, encoders...)), data.Test)
	score.C, score.Valid = costs[best], valid
	return score, nil
}

// trainSVM trains on the first rows of a search's features. It uses the search's own cache, so their number is key enough.
func trainSVM(job run.Runner, set *dataset.Set, cost float64) (*classify.SVM, error) {
	title := fmt.Sprintf("SVM on %d features, C = %g", set.X.Cols, cost)
	start := func() (descent.Trainer[*classify.SVM], error) {
		return classify.NewSVMTrainer(set.X, set.Labels, classify.SVMConfig{C: cost})
	}
	svm, _, err := run.Fit(job, run.Watch{}, title, []any{set.Len(), cost}, start)
	if err == nil && !svm.Converged {
		job.Notice(title + " ran out of passes before it converged: a lower cost converges sooner.")
	}
	return svm, err
}

// pooled returns the training rows followed by the validation rows.
func pooled(data dataset.Splits) *dataset.Set {
	all := *data.Train
	if data.Valid != nil {
		all.X, all.Labels = matrix.Stack(all.X, data.Valid.X), slices.Concat(all.Labels, data.Valid.Labels)
	}
	return &all
}

// checkLabelled finds, before any training, what would stop a classifier from being scored.
func checkLabelled(data dataset.Splits) error {
	if data.Train == nil || data.Test == nil {
		return errors.New("scoring a classifier needs training and test rows: set some rows aside with Set.Fold")
	}
	for i, set := range []*dataset.Set{data.Train, data.Valid, data.Test} {
		switch name := []string{"training", "validation", "test"}[i]; {
		case set == nil:
		case len(set.Labels) != set.Len() || !slices.ContainsFunc(set.Labels, func(label int) bool { return label != dataset.Unlabelled }):
			return fmt.Errorf("the %s rows have no labels: a classifier cannot be trained or scored without them", name)
		case set.X.Cols != data.Train.X.Cols:
			return fmt.Errorf("the %s rows have %d values and the training rows %d: give them the same shape", name, set.X.Cols, data.Train.X.Cols)
		}
	}
	return complete(data, "a classifier")
}
