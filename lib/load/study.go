package load

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/samber/lo"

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

	folds *Folds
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
	unsupervised, folds := d.Train, cmp.Or(d.Folds, &Folds{Labelled: d.Test})
	switch {
	case d.Folds != nil:
		unsupervised = folds.Unlabelled
	case d.Valid == nil && d.Test == nil:
		pool, rest := lo.FilterReject(lo.Range(d.Train.Len()), func(row, _ int) bool { return row%3 == 0 })
		unsupervised, folds.Labelled = d.Train.Take(rest), d.Train.Take(pool)
	case d.Valid == nil || d.Valid.Labels == nil:
	case d.Test == nil || d.Test.Labels == nil:
		folds.Labelled = d.Valid
	default:
		folds.Labelled = new(*d.Valid)
		folds.Labelled.X, folds.Labelled.Labels = matrix.Stack(d.Valid.X, d.Test.X), slices.Concat(d.Valid.Labels, d.Test.Labels)
	}
	switch pool := folds.Labelled; {
	case pool == nil || pool.Labels == nil:
		return nil, advice.Errorf("the held-out rows have no labels, and a study classifies them: name the labels with {Label}, or keep the images in one folder a class")
	case pool.Len() < cmp.Or(folds.Len(), len(foldRoles)):
		return nil, fmt.Errorf("%d held-out rows cannot fill %d folds: give more data", pool.Len(), cmp.Or(folds.Len(), len(foldRoles)))
	case unsupervised == nil:
		return nil, errors.New("every row belongs to a fold, which leaves none to learn features from: give the file with its unlabelled rows")
	}
	for k := 0; k < len(foldRoles) && d.Folds == nil; k++ {
		folds.roles = append(folds.roles, lo.Times(folds.Labelled.Len(), func(row int) split { return foldRoles[(row+len(foldRoles)-k)%len(foldRoles)] }))
	}
	order := dataset.Permutation(unsupervised.Len(), 0)
	return &Study{unsupervised.Take(order[:min(limit, len(order))]), folds.Len(), folds}, nil
}

// foldRoles are those of five rows in turn, in the first fold. Each later fold starts one row further on.
var foldRoles = []split{test, valid, train, train, train}

// Fold returns the pool as fold k divides it, for 0 ≤ k < Folds.
func (s *Study) Fold(k int) dataset.Splits {
	if k < 0 || k >= s.Folds {
		panic(fmt.Sprintf("there is no fold %d: choose from 0 to %d", k, s.Folds-1))
	}
	return s.folds.Split(k)
}
