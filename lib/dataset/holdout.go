package dataset

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// HoldOut returns the splits with n of the training examples as the validation set, in place of any other.
//
// Files are often sorted, by class or by date, so it cuts the rows into n equal runs and draws one from each.
// The draw depends only on the two numbers of rows. From a set that is Shuffled, as MNIST is, it takes the last n.
func (s Splits) HoldOut(n int) (Splits, error) {
	rows := 0
	if s.Train != nil {
		rows = s.Train.Len()
	}
	if n < 1 || n >= rows {
		return Splits{}, fmt.Errorf("cannot hold out %d of %d training examples: hold out at least one and leave at least one", n, rows)
	}
	if s.Train.Shuffled {
		return Splits{Train: s.Train.Slice(0, rows-n), Valid: s.Train.Slice(rows-n, rows), Test: s.Test}, nil
	}
	held, random := make([]int, n), rand.NewPCG(1, 1)
	for i := range held {
		from, to := i*rows/n, (i+1)*rows/n
		held[i] = from + int(random.Uint64()%uint64(to-from))
	}
	train := s.Train.Where(func(row int) bool {
		_, isHeld := slices.BinarySearch(held, row)
		return !isHeld
	})
	return Splits{Train: train, Valid: s.Train.Take(held), Test: s.Test}, nil
}

// Head returns the first so many examples of each split, or all of one that has fewer.
func (s Splits) Head(train, valid, test int) Splits {
	head := func(set *Set, n int) *Set {
		if set == nil {
			return nil
		}
		return set.Head(n)
	}
	return Splits{head(s.Train, train), head(s.Valid, valid), head(s.Test, test)}
}

// Map returns what f makes of each split.
func (s Splits) Map(f func(*Set) *Set) Splits {
	for _, set := range []**Set{&s.Train, &s.Valid, &s.Test} {
		if *set != nil {
			*set = f(*set)
		}
	}
	return s
}
