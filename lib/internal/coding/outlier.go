package coding

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// checkOutliers refuses a stray value that sets the scale of every feature, and notes one that sets that of its own.
func (k Coder) checkOutliers(x *matrix.Matrix, c *dataset.Coding) error {
	shared := slices.Min(c.Low) == slices.Max(c.Low) && slices.Min(c.High) == slices.Max(c.High)
	if shared && c.Low[0] == 0 && c.High[0] == 1 || len(x.Data) < 10 {
		return nil
	}
	stride := lo.Ternary(shared, 1, x.Cols)
	for j := range stride {
		if c.Levels != nil && (shared || c.Levels[j] != nil) {
			continue
		}
		switch found := outlier(x, j, stride); {
		case found != "" && shared && k.Scale == "":
			return advice.Errorf("the %s, or else give {Scale LOW:HIGH} to clip it or {Scale minmax} to keep it", found)
		case found != "":
			k.Note("The %s.", found)
			return nil
		}
	}
	return nil
}

// outlier describes a rare value among some of x's that lies so far from the rest that it would flatten them in
// scaling, or returns "". They are every stride-th value of x, starting at from.
func outlier(x *matrix.Matrix, from, stride int) string {
	const few, far = 4, 4 // how many different values at either end are looked at; the gap, in spreads of the rest
	values, ends := x.Data, []float32{x.Data[from]}
	for i := from; i < len(values); i += stride {
		if v := values[i]; v == ends[0] || len(ends) == 2*few && v >= ends[few-1] && v <= ends[few] {
			continue
		}
		if at, known := slices.BinarySearch(ends, values[i]); !known {
			if ends = slices.Insert(ends, at, values[i]); len(ends) > 2*few {
				ends = slices.Delete(ends, few, few+1)
			}
		}
	}
	for cut := 1; cut < few*few; cut++ {
		a, b := cut%few, len(ends)-1-cut/few // the rest runs from ends[a] to ends[b]
		if a >= b || a > 0 && ends[a]-ends[a-1] < far*(ends[b]-ends[a]) || cut >= few && ends[b+1]-ends[b] < far*(ends[b]-ends[a]) {
			continue
		}
		var odd []int
		for i := from; i < len(values); i += stride {
			if values[i] < ends[a] || values[i] > ends[b] {
				odd = append(odd, i)
			}
		}
		if 5*len(odd)*stride < len(values) {
			return fmt.Sprintf("value %g in example %d, feature %d (both counted from 1) is one of %d far outside the rest, which run from %g to %g, and would set the scale; if it is an error or means no data, make it an empty cell",
				values[odd[0]], odd[0]/x.Cols+1, odd[0]%x.Cols+1, len(odd), ends[a], ends[b])
		}
	}
	return ""
}
