// Package visible describes the visible layer of an RBM, in which each column of a table gets units of its own kind.
//
// Given the hidden units, a visible unit has the input a = b + Wᵀ·h, and the columns are independent:
//
//	a binary unit is 1 with the probability σ(a);
//	a category is a group of units of which exactly one is on, unit k with the probability exp(aₖ)/Σ exp(a);
//	a Gaussian unit is normal, with the mean a and the variance 1.
//
// The second is a softmax unit (Salakhutdinov, Mnih and Hinton 2007). This package is the readable version.
// The engines do the same faster, and are tested against it.
package visible

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Kind says which states some units can take.
type Kind string

// The kinds of unit.
const (
	Binary   Kind = "binary"
	Softmax  Kind = "softmax"
	Gaussian Kind = "gaussian"
)

// A Group is the units [From, To): those of one categorical column, or a run of binary or of Gaussian units.
type Group struct {
	Kind Kind `json:"kind"`
	From int  `json:"from"`
	To   int  `json:"to"`
}

// A Layer lists the groups in order.
type Layer []Group

// Of returns a layer of n units of one kind.
func Of(kind Kind, n int) Layer { return Layer{{kind, 0, n}} }

// Append adds n units at the end of the layer. As with the built-in append, use the result in place of l.
func (l Layer) Append(kind Kind, n int) Layer {
	if last := len(l) - 1; last >= 0 && l[last].Kind == kind && kind != Softmax {
		l[last].To += n
		return l
	}
	return append(l, Group{kind, l.Len(), l.Len() + n})
}

// Len returns the number of units.
func (l Layer) Len() int {
	if len(l) == 0 {
		return 0
	}
	return l[len(l)-1].To
}

// All reports whether every unit is of the given kind.
func (l Layer) All(kind Kind) bool {
	return !slices.ContainsFunc(l, func(g Group) bool { return g.Kind != kind })
}

// Real returns the places of the Gaussian units.
func (l Layer) Real() (places []int) {
	for _, g := range l {
		for i := g.From; i < g.To && g.Kind == Gaussian; i++ {
			places = append(places, i)
		}
	}
	return places
}

// Means returns the mean of each unit, for each row of inputs.
func (l Layer) Means(inputs *matrix.Matrix) *matrix.Matrix {
	means := inputs.Sigmoid() // which is right for the binary units
	for r := range inputs.Rows {
		for _, g := range l {
			a, mean := inputs.Row(r)[g.From:g.To], means.Row(r)[g.From:g.To]
			switch g.Kind {
			case Gaussian:
				copy(mean, a)
			case Softmax:
				logSum := logSumExp(a)
				for k := range a {
					mean[k] = float32(math.Exp(float64(a[k]) - logSum))
				}
			}
		}
	}
	return means
}

// Draw returns states of the units that have the given means.
func (l Layer) Draw(means *matrix.Matrix, random *matrix.Random) *matrix.Matrix {
	if l.All(Binary) {
		return random.Bernoulli(means)
	}
	if l.All(Gaussian) {
		return means.Plus(random.Normal(means.Rows, means.Cols))
	}
	states, uniform := matrix.New(means.Rows, means.Cols), random.Uniform(means.Rows, means.Cols)
	for r := range means.Rows {
		mean, u, state := means.Row(r), uniform.Row(r), states.Row(r)
		for _, g := range l {
			if g.Kind == Softmax {
				state[g.From+Choose(mean[g.From:g.To], u[g.From])] = 1
				continue
			}
			for i := g.From; i < g.To; i++ {
				if g.Kind == Gaussian { // a normal number is the normal distribution's quantile at a uniform one
					state[i] = mean[i] + float32(math.Sqrt2*math.Erfinv(2*(float64(u[i])+0x1p-25)-1))
				} else if u[i] < mean[i] {
					state[i] = 1
				}
			}
		}
	}
	return states
}

// Choose lays the probabilities p end to end, and returns the one in which u, from 0 to 1, falls.
func Choose(p []float32, u float32) int {
	k := 0
	for _, share := range p[:len(p)-1] {
		if u -= share; u >= 0 {
			k++
		}
	}
	return k
}

// LogSum sums out the layer, for one row of inputs a. It returns log Σₓ exp(aᵀ·x), in which a Gaussian unit
// gives log ∫ exp(a·z) N(z; 0, 1) dz = ½a².
func (l Layer) LogSum(a []float32) (sum float64) {
	for _, g := range l {
		if g.Kind == Softmax {
			sum += logSumExp(a[g.From:g.To])
			continue
		}
		for _, input := range a[g.From:g.To] {
			if g.Kind == Gaussian {
				sum += float64(input) * float64(input) / 2
			} else {
				sum += logSumExp([]float32{0, input})
			}
		}
	}
	return sum
}

// Biases is the reverse of Means: it returns inputs that give the units these means. No probability is put below least.
func (l Layer) Biases(means []float32, least float64) []float32 {
	biases := slices.Clone(means)
	for _, g := range l {
		for i := g.From; i < g.To; i++ {
			switch p := min(max(float64(means[i]), least), 1-least); g.Kind {
			case Binary:
				biases[i] = float32(math.Log(p / (1 - p)))
			case Softmax:
				biases[i] = float32(math.Log(p))
			}
		}
	}
	return biases
}

func logSumExp(a []float32) float64 {
	wide := make([]float64, len(a))
	for k, v := range a {
		wide[k] = float64(v)
	}
	return floats.LogSumExp(wide)
}
