package figure

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

// An Axis labels and scales one direction of a figure.
type Axis struct {
	Label string
	// Log makes the scale logarithmic. Values that are not positive are left out.
	Log bool
	// Min and Max fix the range. If both are zero it fits the data; if only Max
	// is zero and Min is positive, the upper end does.
	Min, Max float64
	// Zero stretches a fitted range to include zero.
	Zero bool
	// Ticks are the marked values; by default, round numbers.
	Ticks []float64
	// Names replace the numbers at Ticks or, without Ticks, at 0, 1, 2, ….
	Names []string
}

func (a Axis) validate() error {
	switch {
	case !finite(a.Min) || !finite(a.Max) || a.Max != 0 && a.Min >= a.Max:
		return fmt.Errorf("axis %q runs from %g to %g: make Min less than Max, or leave both zero", a.Label, a.Min, a.Max)
	case a.Log && (a.Min < 0 || a.Min == 0 && a.Max != 0):
		return fmt.Errorf("logarithmic axis %q starts at %g: make Min positive", a.Label, a.Min)
	case len(a.Ticks) > 0 && len(a.Names) > 0 && len(a.Ticks) != len(a.Names):
		return fmt.Errorf("axis %q has %d ticks and %d names: give one name a tick", a.Label, len(a.Ticks), len(a.Names))
	}
	return nil
}

// shows reports whether v has a place on the axis.
func (a Axis) shows(v float64) bool { return finite(v) && (!a.Log || v > 0) }

// span returns the range that shows the values, with a little air at both ends.
func (a Axis) span(values []float64) (lo, hi float64) {
	if a.Min < a.Max {
		return a.Min, a.Max
	}
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if a.shows(v) {
			lo, hi = min(lo, v), max(hi, v)
		}
	}
	if lo > hi {
		lo, hi = 1, 1
	}
	if a.Log {
		air := max(math.Pow(hi/lo, 0.05), 1.02)
		lo, hi = lo/air, hi*air
	} else {
		lo, hi = a.linearSpan(lo, hi)
	}
	if a.Min > 0 {
		return a.Min, max(hi, a.Min*1.01)
	}
	return lo, hi
}

func (a Axis) linearSpan(lo, hi float64) (float64, float64) {
	if len(a.Names) > 0 && len(a.Ticks) == 0 {
		return min(lo, -0.5), max(hi, float64(len(a.Names))-0.5)
	}
	if a.Zero {
		lo, hi = min(lo, 0), max(hi, 0)
	}
	air := 0.05 * (hi - lo)
	if air <= 1e-10*math.Abs(hi) { // constant, up to rounding
		air = cmp.Or(0.1*math.Abs(hi), 1)
	}
	if a.Zero && lo == 0 {
		return 0, hi + air
	}
	return lo - air, hi + air
}

// apply styles one of gonum's axes, to run from lo to hi with about n ticks.
func (a Axis) apply(to *plot.Axis, lo, hi float64, n int) {
	to.Min, to.Max, to.Padding = lo, hi, 0
	to.Label.Text, to.Label.Padding = a.Label, 6
	to.Label.TextStyle.Font, to.Label.TextStyle.Color = labelText.Font, ink
	to.Label.TextStyle.Handler, to.Tick.Label.Handler = labelText.Handler, smallText.Handler
	to.Tick.Label.Font, to.Tick.Label.Color = smallText.Font, ink
	to.Color, to.Width = noteText.Color, 1
	to.Tick.Color, to.Tick.Width, to.Tick.Length = noteText.Color, 1, 4
	to.Tick.Marker = plot.TickerFunc(func(lo, hi float64) []plot.Tick { return a.ticks(lo, hi, n) })
	if a.Log {
		to.Scale = plot.LogScale{}
	}
}

func (a Axis) ticks(lo, hi float64, n int) []plot.Tick {
	values := a.Ticks
	switch {
	case len(values) > 0:
	case len(a.Names) > 0:
		values = counting(0, len(a.Names))
	case a.Log && hi/lo > 8:
		values = logTicks(lo, hi, n)
	default:
		values = roundTicks(lo, hi, n)
	}
	var ticks []plot.Tick
	for i, v := range values {
		label := number(v)
		if len(a.Names) > 0 {
			label = a.Names[i]
		}
		if lo <= v && v <= hi {
			ticks = append(ticks, plot.Tick{Value: v, Label: label})
		}
	}
	return ticks
}

// counting returns n whole numbers, starting at first.
func counting(first, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(first + i)
	}
	return values
}

// roundTicks returns at most about n multiples of 1, 2 or 5 times a power of ten.
func roundTicks(lo, hi float64, n int) []float64 {
	least := (hi - lo) / float64(n)
	step := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= least {
			step *= factor
			break
		}
	}
	var values []float64
	for i := range n + 1 {
		if v := (math.Ceil(lo/step) + float64(i)) * step; v <= hi+step*1e-9 {
			values = append(values, min(v, hi))
		}
	}
	return values
}

func logTicks(lo, hi float64, n int) []float64 {
	decades := math.Log10(hi / lo)
	factors := []float64{1}
	if 3*decades <= float64(n+2) {
		factors = []float64{1, 2, 5}
	}
	var values []float64
	for e := math.Floor(math.Log10(lo)); e <= math.Log10(hi); e += math.Ceil(decades / float64(n)) {
		for _, factor := range factors {
			values = append(values, factor*math.Pow(10, e))
		}
	}
	return values
}

// number writes a tick's value without the rounding error of its last digits.
func number(v float64) string {
	if v == 0 {
		return "0"
	}
	s := strconv.FormatFloat(v, 'g', 7, 64)
	if size := math.Abs(v); size >= 1e4 && size < 1e7 && v == math.Trunc(v) {
		for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
			s = s[:i] + "," + s[i:]
		}
	}
	return strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e−", "-", "−").Replace(s)
}
