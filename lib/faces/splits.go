package faces

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

// Splits returns the first fold.
func (s *Set) Splits() dataset.Splits { return s.Fold(0) }

// Fold returns fold i, from 0 to 4: a fifth of the people for testing,
// another fifth for validation and the rest for training. Nobody is in two
// splits of a fold, and everybody is tested in exactly one fold. Like an index,
// an i out of range panics.
func (s *Set) Fold(i int) dataset.Splits {
	if i < 0 || i >= folds {
		panic(fmt.Sprintf("faces: there is no fold %d; use 0 to %d", i, folds-1))
	}
	var train, valid, test []int
	for row, f := range s.Faces {
		switch f.Person % folds {
		case i:
			test = append(test, row)
		case (i + 1) % folds:
			valid = append(valid, row)
		default:
			train = append(train, row)
		}
	}
	return dataset.Splits{Train: s.Take(train), Valid: s.Take(valid), Test: s.Take(test)}
}

// Factor is one cause of variation as a label for each row of a Set.
type Factor struct {
	Name   string
	Values []int // from 0 to Levels−1
	Levels int
}

// Factors returns identity, expression, lighting and pose, in that order. The
// last two are the angles Light and Yaw cut into five equally likely ranges.
func (s *Set) Factors() []Factor {
	const ranges = 5
	cut := func(angle, limit float64) int {
		return min(int((angle+limit)/(2*limit)*ranges), ranges-1)
	}
	factors := []Factor{
		{Name: "identity"},
		{Name: "expression", Levels: len(expressions)},
		{Name: "lighting", Levels: ranges},
		{Name: "pose", Levels: ranges},
	}
	for _, f := range s.Faces {
		for k, value := range []int{f.Person, f.Expression, cut(f.Light, maxLight), cut(f.Yaw, maxYaw)} {
			factors[k].Values = append(factors[k].Values, value)
			factors[k].Levels = max(factors[k].Levels, value+1)
		}
	}
	return factors
}
