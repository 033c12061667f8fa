package dataset

import "fmt"

// HoldOut returns the splits with the last n training examples as the validation
// set, in place of any other. It shares their memory.
func (s Splits) HoldOut(n int) (Splits, error) {
	rows := 0
	if s.Train != nil {
		rows = s.Train.Len()
	}
	if n < 1 || n >= rows {
		return Splits{}, fmt.Errorf("cannot hold out %d of %d training examples: hold out at least one and leave at least one", n, rows)
	}
	return Splits{Train: s.Train.Slice(0, rows-n), Valid: s.Train.Slice(rows-n, rows), Test: s.Test}, nil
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
