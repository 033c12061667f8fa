package load

import (
	"fmt"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
)

// InRandomOrder returns the splits with their rows in a fixed random order. Files are often sorted by class,
// and their first rows are then no fair sample.
func (d *Data) InRandomOrder() dataset.Splits {
	return d.Map(func(set *dataset.Set) *dataset.Set {
		if !set.Shuffled {
			set = set.Take(dataset.Permutation(set.Len(), 0))
			set.Shuffled = true
		}
		return set
	})
}

// Labelled returns training, validation and test examples in random order, for experiments that need classes.
// Where the source has no test split it holds out a seventh of the training examples, and where it has no
// validation split, a sixth of the rest. That gives MNIST its usual 50,000, 10,000 and 10,000.
func (d *Data) Labelled() (dataset.Splits, error) {
	const fewest = 50
	s := d.InRandomOrder()
	for _, set := range []*dataset.Set{s.Train, s.Valid, s.Test} {
		if set != nil && set.Labels == nil {
			return s, advice.Errorf("the examples have no labels, and these experiments need classes: name the labels with {Label}, or keep the images in one folder a class")
		}
	}
	if s.Train.Len() < fewest {
		return s, fmt.Errorf("%d examples are too few to train, validate and test on: give at least %d", s.Train.Len(), fewest)
	}
	if s.Test == nil {
		split := lo.Must(s.HoldOut(s.Train.Len() / 7))
		s.Train, s.Test = split.Train, split.Valid
	}
	if s.Valid == nil {
		return s.HoldOut(s.Train.Len() / 6)
	}
	return s, nil
}
