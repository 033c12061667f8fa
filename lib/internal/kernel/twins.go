package kernel

import (
	"math"
	"math/bits"
	"unsafe"
)

// The twins say in plain Go what each assembly routine does. Below, operand k is the block at a.p[k].

// row returns n floats of row r of operand k.
func (a *args) row(k, r, n int) []float32 {
	return unsafe.Slice((*float32)(unsafe.Add(a.p[k], r*a.ld[k])), n)
}

func (a *args) words(k int) []uint64 { return unsafe.Slice((*uint64)(a.p[k]), a.rows) }

func runTwin(o op, a *args) {
	switch {
	case o >= opPairTile:
		tileTwin(a, int(o-opPairTile)%6+1, (int(o-opPairTile)/6+1)*active.lanes, true)
	case o >= opTile:
		tileTwin(a, int(o-opTile)%6+1, (int(o-opTile)/6+1)*active.lanes, false)
	case o == opPair:
		for r := range a.rows {
			pairTwin(a.row(0, r, a.n), a.row(1, r, a.n), a.row(2, r, a.n))
		}
	case o == opAddFixed:
		addFixedTwin(a)
	case o >= opAddRows:
		addRowsTwin(a, int(o-opAddRows+1)*chunk)
	case o >= opSample:
		sampleTwin(a, int(o-opSample+1)*chunk)
	case o == opTranspose:
		for r := range a.rows {
			for c, x := range a.row(1, r, a.n) {
				a.row(0, c, a.rows)[r] = x
			}
		}
	case o == opDot || o == opSumExp:
		sumTwin(o, a)
	case o == opAdam:
		adamTwin(a.row(0, 0, a.n), a.row(1, 0, a.n), a.row(2, 0, a.n), a.row(3, 0, a.n), a.f[0], a.f[1])
	default:
		for r := range a.rows {
			elementTwin(o, a, a.row(0, r, a.n), a.row(1, r, a.n))
		}
	}
}

// elementTwin updates y from x. For routines of one operand, x is y.
func elementTwin(o op, a *args, y, x []float32) {
	for j := range y {
		switch o {
		case opScale:
			y[j] = a.f[0] * x[j]
		case opAxpby:
			y[j] = a.f[0]*x[j] + a.f[1]*y[j]
		case opMul:
			y[j] *= x[j]
		case opSigmoidGrad:
			y[j] *= x[j] * (1 - x[j])
		case opSigmoid: // the limit keeps products of probabilities clear of the slow subnormal numbers
			y[j] = 1 / (1 + boundedExp(-y[j], 44))
		case opExp:
			y[j] = boundedExp(y[j], 125)
		case opExpOfMinusAbs:
			y[j] = boundedExp(min(x[j], -x[j]), 125)
		case opSoftplus:
			y[j] = max(x[j], 0) + float32(math.Log1p(max(float64(y[j]), 1e-12)))
		case opUniform:
			y[j] = a.uniform(j)
		case opBernoulli:
			p := x[j]
			y[j] = 0
			if a.uniform(j) < p {
				y[j] = 1
			}
		}
	}
}

// boundedExp returns eˣ, kept between 2^−limit and 2^limit.
func boundedExp(x float32, limit float64) float32 {
	return float32(math.Exp(min(max(float64(x), -limit*math.Ln2), limit*math.Ln2)))
}

// sumTwin leaves numbers in operand 2 that add up to the sum.
func sumTwin(o op, a *args) {
	sums, y := a.row(2, 0, chunk), a.row(1, 0, a.n)
	for j, x := range a.row(0, 0, a.n) {
		if o == opDot {
			sums[j%chunk] += x * y[j]
		} else {
			sums[j%chunk] += boundedExp(a.f[0]*(x-a.f[1]), 125)
		}
	}
}

func adamTwin(w, g, m, v []float32, rate, epsilon float32) {
	const tiny = 1e-30 // stops m and v from decaying into subnormal numbers
	for j := range w {
		m[j] = 0.9*m[j] + tiny + 0.1*g[j]
		v[j] = 0.999*v[j] + tiny + 0.001*g[j]*g[j]
		w[j] -= rate * m[j] / (float32(math.Sqrt(float64(v[j]))) + epsilon)
	}
}

// uniform returns draw number j: a Weyl sequence through an integer hash
// (the multipliers are Chris Wellons's lowbias32), keyed by the bits of a.f.
func (a *args) uniform(j int) float32 {
	x := math.Float32bits(a.f[0]) + uint32(j)*golden
	x = (x^x>>16)*0x7feb352d ^ math.Float32bits(a.f[1])
	x = (x ^ x>>15) * 0x846ca68b
	x = (x ^ x>>16) * 0x7feb352d
	return float32(x>>8) / (1 << 24)
}

// sampleTwin draws one word a row from the probabilities in operand 1.
func sampleTwin(a *args, width int) {
	for r := range a.rows {
		var word uint64
		for j, p := range a.row(1, r, width) {
			if a.uniform(64*r+j) < p {
				word |= 1 << j
			}
		}
		a.words(0)[r] = word & a.mask
	}
}

// addRowsTwin adds to each row of operand 0 those rows of operand 1 whose bits are set in its word.
func addRowsTwin(a *args, width int) {
	for r, word := range a.words(2) {
		y := a.row(0, r, width)
		for ; word != 0; word &= word - 1 {
			for j, x := range a.row(1, bits.TrailingZeros64(word), width) {
				y[j] += x
			}
		}
	}
}

// addFixedTwin sums the rows of 16-bit numbers that lie at each of operand 2's n offsets from operand 1. It adds
// the whole number in the bits of f[1], multiplies by f[0], and adds the result to operand 0.
func addFixedTwin(a *args) {
	var sums [stripCols]uint32
	for _, offset := range unsafe.Slice((*uint64)(a.p[2]), a.n) {
		for j, word := range (*[stripCols / 2]uint32)(unsafe.Add(a.p[1], offset)) {
			sums[j] += word & 0xffff
			sums[j+stripCols/2] += word >> 16
		}
	}
	y := a.row(0, 0, stripCols)
	for j, sum := range sums {
		y[j] += a.f[0] * float32(int32(sum+math.Float32bits(a.f[1])))
	}
}

// tileTwin sets C = f[0]·A·B + f[1]·C for operands C, A, B. A has n columns, ld[3] bytes apart.
// With a zero mask, C is not read. With pairs, each value of A and B holds two numbers.
func tileTwin(a *args, rows, width int, pairs bool) {
	for r := range rows {
		var buffer [4 * chunk]float32
		sum := buffer[:width]
		for k := range a.n {
			left := *(*float32)(unsafe.Add(a.p[1], r*a.ld[1]+k*a.ld[3]))
			for j, right := range a.row(2, k, width) {
				if pairs {
					sum[j] += upper(left)*upper(right) + lower(left)*lower(right)
				} else {
					sum[j] += left * right
				}
			}
		}
		c := a.row(0, r, width)
		for j, s := range sum {
			if a.mask == 0 {
				c[j] = a.f[0] * s
			} else {
				c[j] = a.f[0]*s + a.f[1]*c[j]
			}
		}
	}
}

// pairTwin rounds x and y to bfloat16, the upper half of a float's bits, and stores both in one float's place.
func pairTwin(pairs, x, y []float32) {
	const half = 1 << 15
	for j := range pairs {
		pairs[j] = math.Float32frombits((math.Float32bits(x[j])+half)>>16 | (math.Float32bits(y[j])+half)>>16<<16)
	}
}

func lower(pair float32) float32 { return math.Float32frombits(math.Float32bits(pair) << 16) }
func upper(pair float32) float32 { return math.Float32frombits(math.Float32bits(pair) >> 16 << 16) }
