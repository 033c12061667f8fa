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
