package load

import (
	"errors"
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Study divides data as the Toronto Face Database is divided: one large set
// to learn features from without labels, and a separate labelled pool that is
// cut into folds. No fold tests on an image that the features were learned from.
type Study struct {
	Unsupervised *dataset.Set // rows for the generative models, in random order
	Folds        int

	pool *dataset.Set
	tfd  *Folds
}

// Study returns the division of d, with at most limit rows in Unsupervised.
//
// A file in TFD's layout brings its own. Otherwise the pool is the validation
// and test rows or, where the source marks none, every third training row. It
// is dealt into five folds row by row, which keeps each of the built-in faces'
// people in one fold. Other data name no people, so one may be in several folds.
func (d *Data) Study(limit int) (*Study, error) {
	if limit < 1 {
		return nil, fmt.Errorf("a study cannot learn from %d rows: give a positive limit", limit)
	}
	s := &Study{Unsupervised: d.Train, Folds: 5, tfd: d.Folds}
	switch {
	case d.Folds != nil:
		s.Unsupervised, s.pool, s.Folds = d.Folds.Unlabelled, d.Folds.Labelled, d.Folds.Len()
	case d.Valid == nil && d.Test == nil:
		s.Unsupervised, s.pool = dealt(d.Train, 3, 1, 2), dealt(d.Train, 3, 0)
	case d.Valid == nil || d.Valid.Labels == nil:
		s.pool = d.Test
	case d.Test == nil || d.Test.Labels == nil:
		s.pool = d.Valid
	default:
		both := *d.Valid
		both.X, both.Labels = matrix.Stack(d.Valid.X, d.Test.X), slices.Concat(d.Valid.Labels, d.Test.Labels)
		s.pool = &both
	}
	switch {
	case s.pool == nil || s.pool.Labels == nil:
		return nil, advice.Errorf("the held-out rows have no labels, and a study classifies them: name the labels with {Label}, or keep the images in one folder a class")
	case s.pool.Len() < s.Folds:
		return nil, fmt.Errorf("%d held-out rows cannot fill %d folds: give more data", s.pool.Len(), s.Folds)
	case s.Unsupervised == nil:
		return nil, errors.New("every row belongs to a fold, which leaves none to learn features from: give the file with its unlabelled rows")
	}
	order := dataset.Permutation(s.Unsupervised.Len(), 0)
	s.Unsupervised = s.Unsupervised.Take(order[:min(limit, len(order))])
	return s, nil
}

// Fold returns the pool as fold k divides it, for 0 ≤ k < Folds. Outside TFD's
// layout a fifth is for testing, the next fifth for validation and the rest for training.
func (s *Study) Fold(k int) dataset.Splits {
	if k < 0 || k >= s.Folds {
		panic(fmt.Sprintf("there is no fold %d: choose from 0 to %d", k, s.Folds-1))
	}
	if s.tfd != nil {
		return s.tfd.Split(k)
	}
	n := s.Folds
	return dataset.Splits{
		Train: dealt(s.pool, n, (k+2)%n, (k+3)%n, (k+4)%n),
		Valid: dealt(s.pool, n, (k+1)%n),
		Test:  dealt(s.pool, n, k),
	}
}

// dealt deals the rows in turn into n hands and returns the chosen hands together.
func dealt(set *dataset.Set, n int, hands ...int) *dataset.Set {
	return set.Take(filter(sequence(set.Len()), func(row int) bool { return slices.Contains(hands, row%n) }))
}
