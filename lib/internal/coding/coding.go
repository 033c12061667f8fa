// Package coding takes the numbers that package load has found in a file to those that a model works on.
// It decides a [dataset.Coding] from training data, and applies a model's coding to later data.
package coding

import (
	"cmp"
	"math"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Split holds some examples in the units of their file, until a Coder changes them in place.
type Split struct {
	*dataset.Set
	Role      string  // such as "training", for messages; "" if it is not to be mentioned
	White     float32 // for pictures, which arrive divided by it: the file's value of white
	Fractions bool    // whether the file declares floats or booleans
}

// A Coder holds what the user asked for.
type Coder struct {
	Scale     string        // "", "minmax", "columns", or the text of Low and High
	Low, High float32       // equal unless they were given
	Resize    dataset.Shape // zero unless it was given

	Note func(format string, args ...any) // tells the user what was assumed
	Room func(rows, cols int) error       // refuses a matrix that is too large
}

// encode takes s from the file's units through c, and counts the values outside c's range.
func (k Coder) encode(s Split, c dataset.Coding) (outside int) {
	if s.White > 0 {
		white := matrix.Fill(1, 1, s.White)
		c.Low, c.High = matrix.Row(c.Low).Over(white).Data, matrix.Row(c.High).Over(white).Data
	}
	if outside = toUnit(c, s.X); outside > 0 && s.Role != "" {
		k.Note("%d of the %d %s values lie outside the range used for scaling%s.", outside, len(s.X.Data), s.Role, lo.Ternary(c.Clipped, ", and were clipped", ""))
	}
	return outside
}

func setRange(c *dataset.Coding, low, high float32, features int) {
	c.Low, c.High = matrix.Fill(1, features, low).Data, matrix.Fill(1, features, high).Data
	spanLevels(c)
}

// spanLevels gives each column of categories the range of their places.
func spanLevels(c *dataset.Coding) {
	for j, levels := range c.Levels {
		if levels != nil {
			c.Low[j], c.High[j] = 0, float32(len(levels)-1)
		}
	}
}

func isWhole(v float32) bool { return float64(v) == math.Trunc(float64(v)) }

func allWhole(values []float32) bool { return lo.EveryBy(values, isWhole) }

// toUnit turns rows in the file's units into (x − Low)/(High − Low).
// It returns how many values lay outside that range. Those are kept as they are, unless the coding is Clipped.
func toUnit(c dataset.Coding, x *matrix.Matrix) (outside int) {
	const rounding = 1e-6
	for r := range x.Rows {
		row := x.Row(r)
		for j, v := range row {
			low, width := float64(c.Low[j]), float64(c.High[j])-float64(c.Low[j])
			scaled := (float64(v) - low) / cmp.Or(width, 1)
			if scaled < 0 || scaled > 1 {
				beyond := scaled < -rounding || scaled > 1+rounding
				if beyond {
					outside++
				}
				if c.Clipped || !beyond {
					scaled = min(max(scaled, 0), 1)
				}
			}
			row[j] = float32(scaled)
		}
	}
	return outside
}
