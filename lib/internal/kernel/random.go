package kernel

import (
	"math"
	"math/bits"
	"slices"
)

// A Key names a stream of random numbers. A draw is a function of the key and its position alone,
// so it does not matter which thread makes it, or when: Key(seed).At(step).At(row).
type Key uint64

const (
	golden   = 0x9e3779b9
	golden64 = 0x9e3779b97f4a7c15
)

// laneSteps is each lane's distance along the Weyl sequence.
var laneSteps = func() (steps [chunk]uint32) {
	for j := range steps {
		steps[j] = uint32(j) * golden
	}
	return steps
}()

// At returns the key of branch i, which is unrelated to every other branch.
func (k Key) At(i int) Key { return Key(mix(mix(uint64(k)) + uint64(i+1)*golden64)) }

// Layer returns the key of layer i of a stack, from 0, so that layers which share a seed do not share their draws.
func (k Key) Layer(i int) Key {
	if i == 0 {
		return k
	}
	return k.At(i)
}

// mix is the output function of SplitMix64 (Steele, Lea and Flood, 2014).
func mix(x uint64) uint64 {
	x += golden64
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// halves packs the key's bits as the routines take them.
func (k Key) halves() (f0, f1 float32) {
	x := mix(uint64(k))
	return math.Float32frombits(uint32(x)), math.Float32frombits(uint32(x >> 32))
}

// Uniform fills dst with draws from [0, 1).
func (k Key) Uniform(dst []float32) {
	f0, f1 := k.halves()
	elementwise(opUniform, f0, f1, dst, dst)
}

// Bernoulli sets dst[i] to 1 with probability p[i], and else to 0. dst may be p.
func (k Key) Bernoulli(dst, p []float32) {
	f0, f1 := k.halves()
	elementwise(opBernoulli, f0, f1, dst, p)
}

// Sample sets each value of dst to 1 with the probability in p, and else to 0, with the draws that Batch.Draw makes.
func (k Key) Sample(dst, p Mat) {
	for j := 0; j < p.Cols; j += 64 {
		n := min(64, p.Cols-j)
		f0, f1 := (k + Key(j)*golden64).halves()
		for r := range p.Rows {
			first := math.Float32frombits(math.Float32bits(f0) + uint32(64*r)*golden)
			row := vectorTask{op: opBernoulli, f: [2]float32{first, f1}, count: 2}
			row.operands[0], row.operands[1] = dst.Row(r)[j:], p.Row(r)[j:]
			row.over(0, n)
		}
	}
}

// Perm fills dst with a random order of 0 … len(dst)−1.
func (k Key) Perm(dst []int) {
	start := mix(uint64(k))
	for i := range dst {
		j, _ := bits.Mul64(mix(start+uint64(i)*golden64), uint64(i+1))
		dst[i] = dst[j]
		dst[j] = i
	}
}

// quantiles[i] is the standard normal's quantile at i/cells.
var quantiles = func() (q [cells + 1]float32) {
	for i := 1; i < cells; i++ {
		q[i] = quantile(float64(i) / cells)
	}
	return q
}()

const cells = 1 << 12

func quantile(p float64) float32 { return float32(math.Sqrt2 * math.Erfinv(2*p-1)) }

// Normal fills dst with standard normal draws, by inverting the distribution function.
func (k Key) Normal(dst []float32) {
	k.Uniform(dst)
	for j, u := range dst {
		dst[j] = Quantile(u)
	}
}

// Quantile turns a uniform draw into a normal one: from a table where that is straight to 10⁻⁴, and exactly in the tails.
func Quantile(u float32) float32 {
	const tail = 32
	x := u * cells
	if i := int(x); i >= tail && i < cells-tail {
		return quantiles[i] + (x-float32(i))*(quantiles[i+1]-quantiles[i])
	}
	return quantile(float64(u) + 1.0/(1<<25))
}

// Choose picks count of the numbers below n at random, none twice until all have been picked.
func (k Key) Choose(n, count int) []int {
	order := make([]int, n)
	k.Perm(order)
	return slices.Repeat(order, (count+n-1)/n)[:count]
}
