package load

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// scale brings all parts into [0, 1] by one map, fitted to the training split
// alone, and returns for each feature the values that became 0 and 1.
func (r *reader) scale(parts []*part) (low, high []float32, err error) {
	training := parts[0]
	if r.Scale == "columns" && r.Resize != "" {
		return nil, nil, errors.New("--scale columns gives each pixel its own unit, so the images cannot be resized; use --scale minmax")
	}
	low, high = r.chooseRanges(training)
	if err := r.checkOutliers(training, low, high); err != nil {
		return nil, nil, err
	}
	unit := max(training.white, 1) // pictures arrive divided by their white
	for _, p := range parts {
		if p != training && r.Scale == "" && slices.Min(high)/unit > 32 && slices.Min(p.x.Data) >= 0 && slices.Max(p.x.Data) <= 1 && !allWhole(p.x.Data) {
			return nil, nil, fmt.Errorf("the training values reach %g but the %s values lie in 0 to 1; save them in one unit, or give --scale LOW:HIGH", slices.Max(high), p.split)
		}
		clipped := rescale(p, low, high, unit)
		if r.Scale == "" && p.x.Rows >= 20 && 10*clipped > len(p.x.Data) && training.x.Rows >= 100 ||
			r.Scale == "" && slices.Max(high) == 1 && slices.Min(low) == 0 && 20*clipped > len(p.x.Data) {
			return nil, nil, fmt.Errorf("%d of the %d %s values lie outside the range of the training values; save the splits in one unit, or give --scale LOW:HIGH",
				clipped, len(p.x.Data), p.split)
		}
		if clipped > 0 && p.split != unmarked {
			r.notef("%d of the %d %s values lay outside the range used for scaling, and were clipped.", clipped, len(p.x.Data), p.split)
		}
	}
	return low, high, nil
}

func (r *reader) chooseRanges(p *part) (low, high []float32) {
	low, high = slices.Clone(p.x.Row(0)), slices.Clone(p.x.Row(0))
	for i := range p.x.Rows {
		for j, v := range p.x.Row(i) {
			low[j], high[j] = min(low[j], v), max(high[j], v)
		}
	}
	unit := max(p.white, 1)
	for j := range low {
		low[j], high[j] = low[j]*unit, high[j]*unit
	}
	lo, hi := slices.Min(low), slices.Max(high)
	if lo == hi {
		r.notef("Every training value is %g, so there is nothing to learn.", lo)
	}
	all := func(a, b float32) (_, _ []float32) {
		return slices.Repeat([]float32{a}, len(low)), slices.Repeat([]float32{b}, len(low))
	}
	// The columns of a narrow or named table are different quantities.
	mixed := p.shape.Width == 0 && (len(low) < smallestSide*smallestSide || p.columns != nil && !isNumbered(p.columns))
	automatic := r.Scale == ""
	switch {
	case r.low < r.high:
		return all(float32(r.low), float32(r.high))
	case automatic && p.white > 0:
		if hi < p.white/8 {
			r.notef("The brightest pixel is %.0f of a possible %.0f; --scale minmax stretches the range.", hi, p.white)
		}
		return all(0, p.white)
	case automatic && lo >= 0 && hi <= 1:
		return all(0, 1)
	case automatic && lo >= 0 && hi <= 255 && (p.bytes || hi > 32 && !mixed):
		r.notef("Values run from %g to %g and were divided by 255; --scale says otherwise.", lo, hi)
		return all(0, 255)
	case r.Scale == "columns", automatic && mixed:
		r.notef("Each column's own range in the training split became 0 to 1; --scale minmax uses one range for all.")
		r.checkPrecision(low, high)
		return low, high
	}
	r.notef("The training split's range, %g to %g, became 0 to 1; --scale LOW:HIGH or columns says otherwise.", lo, hi)
	r.checkPrecision([]float32{lo}, []float32{hi})
	return all(lo, hi)
}

// checkPrecision warns of values, such as time stamps, whose differences float32 blurs.
func (r *reader) checkPrecision(low, high []float32) {
	for j := range low {
		size := math.Abs(float64(high[j]))
		if spread := float64(high[j] - low[j]); spread < size*1e-5 && (spread > 0 || size > 1<<24) {
			r.notef("Values near %g differ only in their last digits, and about seven digits are kept; subtract their offset before saving.", high[j])
			return
		}
	}
}

// rescale maps each feature's range to [0, 1] in place and counts the values outside it.
func rescale(p *part, low, high []float32, unit float32) (clipped int) {
	offset, width := make([]float64, len(low)), make([]float64, len(low))
	for j := range low {
		offset[j], width[j] = float64(low[j])/float64(unit), (float64(high[j])-float64(low[j]))/float64(unit)
		if width[j] == 0 {
			width[j] = 1
		}
	}
	const rounding = 1e-6
	for i := range p.x.Rows {
		row := p.x.Row(i)
		for j, v := range row {
			scaled := (float64(v) - offset[j]) / width[j]
			if scaled < 0 || scaled > 1 {
				if scaled < -rounding || scaled > 1+rounding {
					clipped++
				}
				scaled = min(max(scaled, 0), 1)
			}
			row[j] = float32(scaled)
		}
	}
	return clipped
}

func allWhole(values []float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return float64(v) != math.Trunc(float64(v)) })
}
