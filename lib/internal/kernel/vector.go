package kernel

import (
	"fmt"
	"math"
	"unsafe"
)

// Sigmoid sets x = 1/(1 + e⁻ˣ). It never returns less than 2⁻⁴⁴.
func Sigmoid(x []float32) { elementwise(opSigmoid, 0, 0, x, x) }

// SigmoidGrad sets d = d·h·(1 − h): it passes a gradient back through h = σ(a).
func SigmoidGrad(d, h []float32) { elementwise(opSigmoidGrad, 0, 0, d, h) }

// Exp sets x = eˣ, kept between 2⁻¹²⁵ and 2¹²⁵.
func Exp(x []float32) { elementwise(opExp, 0, 0, x, x) }

// Softplus sets y = log(1 + eˣ), as max(x, 0) + log(1 + e^−|x|), which cannot overflow. y must not be x.
// It never gives less than 10⁻¹², which keeps its arithmetic clear of the slow subnormal numbers.
func Softplus(y, x []float32) {
	elementwise(opExpOfMinusAbs, 0, 0, y, x)
	elementwise(opSoftplus, 0, 0, y, x)
}

// Scale sets x = a·x.
func Scale(x []float32, a float32) { elementwise(opScale, a, 0, x, x) }

// Axpy sets y = a·x + y.
func Axpy(y []float32, a float32, x []float32) { elementwise(opAxpby, a, 1, y, x) }

// Axpby sets y = a·x + b·y.
func Axpby(y []float32, a float32, x []float32, b float32) { elementwise(opAxpby, a, b, y, x) }

// Mul sets y = y·x, element by element.
func Mul(y, x []float32) { elementwise(opMul, 0, 0, y, x) }

// Adam moves w against the gradient g, with running moments m and v, β₁ = 0.9, β₂ = 0.999
// and ε = 10⁻⁸ (Kingma and Ba, 2015). The first step is number 0.
func Adam(w, g, m, v []float32, rate float32, step int) {
	t := float64(step + 1)
	root := math.Sqrt(1 - math.Pow(0.999, t))
	elementwise(opAdam, rate*float32(root/(1-math.Pow(0.9, t))), float32(1e-8*root), w, g, m, v)
}

// Dot returns Σ x·y.
func Dot(x, y []float32) float32 {
	sameLength(x, y)
	sum, done := reduce(opDot, 0, 0, x, y)
	for j := done; j < len(x); j++ {
		sum += x[j] * y[j]
	}
	return sum
}

// SumExp returns Σ exp(a·(x − shift)).
func SumExp(x []float32, a, shift float32) float32 {
	sum, done := reduce(opSumExp, a, shift, x, x)
	var tail [chunk]float32
	for j, v := range x[done:] {
		tail[j] = a * (v - shift)
	}
	Exp(tail[:])
	for _, term := range tail[:len(x)-done] {
		sum += term
	}
	return sum
}

// reduce sums over the whole chunks, and says how many elements those hold.
func reduce(o op, f0, f1 float32, x, y []float32) (sum float32, done int) {
	if done = len(x) / chunk * chunk; done == 0 {
		return 0, 0
	}
	var s [chunk]float32
	run(o, &args{p: [4]unsafe.Pointer{at(x), at(y), at(s[:])}, rows: 1, n: done, f: [2]float32{f0, f1}})
	for j := range 4 {
		sum += (s[j] + s[j+4]) + (s[j+8] + s[j+12])
	}
	return sum, done
}

func sameLength(x, y []float32) {
	if len(x) != len(y) {
		panic(fmt.Sprintf("vectors of %d and %d values do not match", len(x), len(y)))
	}
}

// piece is how much of a long vector one thread takes at a time.
const piece = 1 << 14

// vectorTask is one elementwise routine over its operands.
type vectorTask struct {
	op       op
	f        [2]float32
	operands [4][]float32
	count    int
}

var vectorTasks = NewStock[vectorTask]()

func elementwise(o op, f0, f1 float32, operands ...[]float32) {
	v := vectorTask{op: o, f: [2]float32{f0, f1}, count: len(operands)}
	for k, x := range operands {
		sameLength(operands[0], x)
		v.operands[k] = x
	}
	n := len(operands[0])
	if n < 3*piece {
		v.over(0, n)
		return
	}
	shared := vectorTasks.Get()
	*shared = v
	spread(shared, ceilDiv(n, piece))
	*shared = vectorTask{}
	vectorTasks.Put(shared)
}

func (v *vectorTask) do(i int) { v.over(i*piece, min((i+1)*piece, len(v.operands[0]))) }

// over works on [from, to). The last few elements go through a padded copy, so that they too take the vector routine.
func (v *vectorTask) over(from, to int) {
	whole := (to - from) / chunk * chunk
	if whole > 0 {
		a := v.args(from, whole)
		for k := range v.count {
			a.p[k] = at(v.operands[k][from:])
		}
		run(v.op, &a)
	}
	if from += whole; from == to {
		return
	}
	var tails [4][chunk]float32
	a := v.args(from, chunk)
	for k := range v.count {
		copy(tails[k][:], v.operands[k][from:to])
		a.p[k] = at(tails[k][:])
	}
	run(v.op, &a)
	copy(v.operands[0][from:to], tails[0][:])
	for k := 2; k < v.count; k++ { // operand 1 is only read
		copy(v.operands[k][from:to], tails[k][:])
	}
}

func (v *vectorTask) args(from, n int) args {
	a := args{rows: 1, n: n, f: v.f}
	if v.op == opUniform || v.op == opBernoulli {
		a.p[3] = unsafe.Pointer(&laneSteps)
		a.f[0] = math.Float32frombits(math.Float32bits(a.f[0]) + uint32(from)*golden)
	}
	return a
}

// MaxAbs returns the largest magnitude in x, or NaN if x holds one.
func MaxAbs(x []float32) float32 {
	var largest uint32 // without their signs, floats are ordered like their bits, and NaN comes last
	for _, v := range x {
		largest = max(largest, math.Float32bits(v)<<1)
	}
	return math.Float32frombits(largest >> 1)
}
