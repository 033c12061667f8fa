package load

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
)

// Folds is the cross-validation scheme of a file in the layout of the Toronto
// Face Database. For such a file [Data].Train holds the chosen fold's training
// rows followed by the unlabelled rows, which is what a generative model uses.
type Folds struct {
	Labelled   *dataset.Set // every row that belongs to a fold, in the file's order
	Unlabelled *dataset.Set // the other rows, or nil; it shares memory with Data.Train

	// Identities gives the person in each row of Labelled, and
	// UnlabelledIdentities in each row of Unlabelled: -1 where unknown.
	Identities, UnlabelledIdentities []int

	roles [][]split // for each fold, the role of each row of Labelled
}

// Len returns the number of folds.
func (f *Folds) Len() int { return len(f.roles) }

// Split returns the labelled rows as fold k divides them, for 0 ≤ k < Len().
// A split with no rows is nil.
func (f *Folds) Split(k int) dataset.Splits {
	take := func(s split) *dataset.Set {
		if rows := rowsWith(f.roles[k], s); len(rows) > 0 {
			return f.Labelled.Take(rows)
		}
		return nil
	}
	return dataset.Splits{Train: take(train), Valid: take(valid), Test: take(test)}
}

func rowsWith(roles []split, s split) []int {
	return filter(lo.Range(len(roles)), func(i int) bool { return roles[i] == s })
}

// tfdIndex carries what Folds needs until the parts have become sets.
type tfdIndex struct {
	folds    Folds
	labelled *part
}

func isTFD(arrays []*array) bool {
	return find(arrays, "images") != nil && find(arrays, "labs_ex") != nil && find(arrays, "folds") != nil
}

// readTFD reads images (N×H×W), labs_ex and labs_id (N, with -1 for unknown)
// and folds (N×K: 0 unlabelled, 1 training, 2 validation, 3 test).
func (r *reader) readTFD(arrays []*array) ([]*part, error) {
	r.uses("fold")
	r.format += ", TFD's layout"
	images := find(arrays, "images")
	labels, err := r.arrayLabels(find(arrays, "labs_ex"), images)
	if err != nil {
		return nil, err
	}
	v, shape, err := r.viewOf(images, len(labels))
	if err != nil {
		return nil, err
	}
	if v.len() != len(labels) {
		return nil, fmt.Errorf("%v has %d examples but labs_ex has %d labels", images, v.len(), len(labels))
	}
	roles, err := tfdRoles(find(arrays, "folds"), len(labels))
	if err != nil {
		return nil, err
	}
	identities, err := tfdIdentities(find(arrays, "labs_id"), len(labels))
	if err != nil {
		return nil, err
	}
	k := cmp.Or(r.Fold, r.model.Source.Fold, 1)
	if r.source.Fold = k; k > len(roles) {
		return nil, advice.Errorf("{Fold} is %d, but the file has %d folds", k, len(roles))
	}

	inFold := func(i int) bool {
		return slices.ContainsFunc(roles, func(fold []split) bool { return fold[i] != unmarked })
	}
	labelled := filter(lo.Range(len(labels)), inFold)
	unlabelled := filter(lo.Range(len(labels)), func(i int) bool { return !inFold(i) })
	fold := roles[k-1]
	var parts []*part
	for s, rows := range [][]int{labelled, append(rowsWith(fold, train), unlabelled...), rowsWith(fold, valid), rowsWith(fold, test)} {
		if len(rows) == 0 {
			if split(s) <= train {
				return nil, advice.Errorf("fold %d has no labelled training rows; {Array images} reads the images alone", k)
			}
			continue
		}
		x, err := r.gather(images, v, rows)
		if err != nil {
			return nil, err
		}
		parts = append(parts, &part{split: split(s), x: x, shape: shape, labels: pick(labels, rows), fractions: images.fractions})
	}
	r.tfd = &tfdIndex{labelled: parts[0], folds: Folds{Identities: pick(identities, labelled), UnlabelledIdentities: pick(identities, unlabelled)}}
	for _, fold := range roles {
		r.tfd.folds.roles = append(r.tfd.folds.roles, pick(fold, labelled))
	}
	r.notef("Fold %d of %d was used ({Fold} chooses): the training split is its %d training rows followed by the %d unlabelled rows; {Array images} reads all rows in the file's order.",
		k, len(roles), len(rowsWith(fold, train)), len(unlabelled))
	return parts[1:], nil
}

func tfdRoles(folds *array, n int) ([][]split, error) {
	at, err := folds.values()
	if err != nil {
		return nil, err
	}
	axis := slices.Index(folds.dims, n)
	if len(folds.dims) != 2 || axis < 0 {
		return nil, fmt.Errorf("array %v should have a row for each of the %d images", folds, n)
	}
	strides := folds.strides()
	roles := make([][]split, folds.dims[1-axis])
	for k := range roles {
		roles[k] = make([]split, n)
		for i := range n {
			value := at(i*strides[axis] + k*strides[1-axis])
			if value != math.Trunc(value) || value < 0 || value > 3 {
				return nil, fmt.Errorf("array \"folds\": row %d of fold %d is %g; it should be 0 (unlabelled), 1 (training), 2 (validation) or 3 (test)", i+1, k+1, value)
			}
			roles[k][i] = split(value)
		}
	}
	return roles, nil
}

func tfdIdentities(a *array, n int) ([]int, error) {
	identities := slices.Repeat([]int{-1}, n)
	if a == nil {
		return identities, nil
	}
	at, err := a.values()
	if err != nil {
		return nil, err
	}
	if product(a.dims) != n {
		return nil, fmt.Errorf("array %v should have a value for each of the %d images", a, n)
	}
	for i := range identities {
		if value := at(i); value >= 0 {
			identities[i] = int(value)
		}
	}
	return identities, nil
}
