package experiment

import (
	"errors"

	"github.com/boltzlab/boltzlab/lib/classify"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/store"
)

// A Judge labels the frames of chains. Its labels are a model's, not a
// person's: report its error with them.
type Judge struct {
	// Classifier gives each row's probability of each class. It may be your own.
	Classifier interface {
		Probabilities(x *matrix.Matrix) *matrix.Matrix
	}
	// Error is the percentage of held-out real images that it labels wrongly.
	Error float64
}

// Judge trains an MLP with 500 hidden units on data.Train for 8 epochs, and
// measures its error on data.Valid or, without that, on data.Test.
func (l *Lab) Judge(data dataset.Splits) (*Judge, error) {
	held := data.Valid
	if empty(held) {
		held = data.Test
	}
	if empty(data.Train) || empty(held) || data.Train.Labels == nil || held.Labels == nil {
		return nil, errors.New("a judge needs labelled training images and labelled held-out images: use HoldOut, or run chains with a nil judge if the data have no labels")
	}
	if err := l.training.none(); err != nil {
		return nil, err
	}
	mlp, err := l.FineTune(data.Train, nil, classify.MLPConfig{Hidden: []int{500}, Epochs: 8, Seed: 1})
	if err != nil {
		return nil, err
	}
	wrong, err := cached(l, "the judge's error", []any{mlp, held.X, held.Labels}, func(store.Key) (float64, error) {
		return classify.ErrorRate(mlp.Predict(held.X), held.Labels), nil
	})
	if err != nil {
		return nil, err
	}
	return &Judge{Classifier: mlp, Error: wrong}, nil
}

// cleanTest finds the thresholds of a clean frame on the validation examples, or else on a part of the training examples.
func (l *Lab) cleanTest(judge *Judge, data dataset.Splits) (test measure.CleanTest, err error) {
	const most = 3000
	if judge == nil {
		return test, nil
	}
	if empty(data.Valid) {
		if data, err = data.HoldOut(min(most, max(1, data.Train.Len()/5))); err != nil {
			return test, err
		}
	}
	held := data.Valid.X.Take(randomRows(data.Valid.Len(), min(most, data.Valid.Len()), 0))
	return cached(l, "the thresholds of a clean frame", []any{judge, held, data.Train.X}, func(store.Key) (measure.CleanTest, error) {
		return measure.NewCleanTest(held, judge.Classifier.Probabilities(held), data.Train.X)
	})
}
