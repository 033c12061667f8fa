package notebook

import (
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Todo stands for the answer to an exercise until you have one.
var Todo = math.NaN()

// Agree checks your answer against another, and says whether they differ anywhere by more than the tolerance.
// Each is a number, a slice of numbers or a matrix. An answer that is nil or [Todo] is one still to be written.
func (s *Session) Agree(what string, yours, other any, tolerance float64) {
	got, want := Must(numbersOf(yours)), Must(numbersOf(other))
	if len(got) == 0 || len(got) == 1 && math.IsNaN(got[0]) {
		s.Say("✎ %s: no answer yet.", what)
		return
	}
	if len(got) != len(want) {
		s.Say("✗ %s: **%d values, where there should be %d.**", what, len(got), len(want))
		return
	}
	gaps := make([]float64, len(got))
	for i := range gaps {
		gaps[i] = math.Abs(got[i] - want[i])
	}
	if gap := slices.Max(gaps); gap <= tolerance {
		s.Say("✓ %s: the largest difference is %.2g, and %g is allowed.", what, gap, tolerance)
	} else {
		s.Say("✗ %s: **the largest difference is %.2g,** and only %g is allowed.", what, gap, tolerance)
	}
}

func numbersOf(value any) ([]float64, error) {
	switch v := value.(type) {
	case nil:
		return nil, nil
	case int:
		return []float64{float64(v)}, nil
	case float32:
		return []float64{float64(v)}, nil
	case float64:
		return []float64{v}, nil
	case []float64:
		return v, nil
	case []float32:
		return figure.Floats(v), nil
	case *matrix.Matrix:
		if v == nil {
			return nil, nil
		}
		return figure.Floats(v.Data), nil
	}
	return nil, fmt.Errorf("cannot compare a %T: give a number, a slice of floats or a matrix", value)
}
