package main

import "math"

func (b builder) float(d vec, x float64) { b.constant(d, math.Float32bits(float32(x))) }

func (b builder) scale() {
	const x, alpha = 0, 1
	b.scalars(alpha)
	b.each(2, func() {
		b.load(x, p1, 0)
		b.op(mul, x, x, alpha)
		b.store(x, p0, 0)
	})
}

func (b builder) axpby() {
	const x, y, alpha, beta = 0, 1, 2, 3
	b.scalars(alpha, beta)
	b.each(2, func() {
		b.load(y, p0, 0)
		b.load(x, p1, 0)
		b.op(mul, y, y, beta)
		b.fma(y, x, alpha, y)
		b.store(y, p0, 0)
	})
}

func (b builder) product() {
	const x, y = 0, 1
	b.each(2, func() {
		b.load(y, p0, 0)
		b.load(x, p1, 0)
		b.op(mul, y, y, x)
		b.store(y, p0, 0)
	})
}

func (b builder) pair() {
	const x, y, half = 0, 1, 2
	b.constant(half, 1<<15)
	b.each(3, func() {
		for v := range vec(2) {
			b.load(v, p1+reg(v), 0)
			b.op(addInt, v, v, half)
			b.shiftRight(v, v, 16)
		}
		b.shiftLeft(y, y, 16)
		b.op(xor, x, x, y)
		b.store(x, p0, 0)
	})
}

func (b builder) sigmoidGrad() {
	const d, h, one = 0, 1, 2
	b.float(one, 1)
	b.each(2, func() {
		b.load(d, p0, 0)
		b.load(h, p1, 0)
		b.op(mul, d, d, h)
		b.op(sub, h, one, h)
		b.op(mul, d, d, h)
		b.store(d, p0, 0)
	})
}

// The registers of power.
const (
	expIn vec = iota
	expOut
	expWhole
	expSum
	expFactor
	expShift
	expLow
	expHigh
	expMagic
	expOne // and the six further Taylor coefficients
)

// power loads constants, and returns code for expOut = 2^(factor·expIn) with the exponent kept in ±limit.
// It splits the exponent into a whole part, added to the float's own exponent, and a rest of at most ½.
func (b builder) power(limit float64) func() {
	b.float(expLow, -limit)
	b.float(expHigh, limit)
	b.float(expMagic, 3<<22) // adding this rounds to a whole number, left in the low bits
	c := 1.0
	for k := range vec(7) {
		b.float(expOne+k, c)
		c *= math.Ln2 / float64(k+1)
	}
	return func() {
		b.op(mul, expIn, expIn, expFactor)
		b.op(maximum, expIn, expLow, expIn) // in this order a NaN survives
		b.op(minimum, expIn, expHigh, expIn)
		b.op(add, expWhole, expIn, expMagic)
		b.op(sub, expOut, expWhole, expMagic)
		b.op(sub, expIn, expIn, expOut)
		b.op(mul, expOut, expIn, expOne+6)
		b.op(add, expOut, expOut, expOne+5)
		for k := vec(4); k >= 0; k-- {
			b.fma(expOut, expOut, expIn, expOne+k)
		}
		b.shiftLeft(expWhole, expWhole, 23)
		b.op(addInt, expOut, expOut, expWhole)
	}
}

func (b builder) sigmoid() {
	power := b.power(44)
	b.float(expFactor, -math.Log2E)
	b.each(1, func() {
		b.load(expIn, p0, 0)
		power()
		b.op(add, expOut, expOut, expOne)
		b.op(div, expOut, expOne, expOut)
		b.store(expOut, p0, 0)
	})
}

func (b builder) exp() {
	power := b.power(125)
	b.float(expFactor, math.Log2E)
	b.each(1, func() {
		b.load(expIn, p0, 0)
		power()
		b.store(expOut, p0, 0)
	})
}

func (b builder) expOfMinusAbs() {
	const zero = expShift
	power := b.power(125)
	b.float(expFactor, math.Log2E)
	b.constant(zero, 0)
	b.each(2, func() {
		b.load(expIn, p1, 0)
		b.op(sub, expOut, zero, expIn)
		b.op(minimum, expIn, expIn, expOut)
		power()
		b.store(expOut, p0, 0)
	})
}

// softplus sums log(1 + y) = 2·(s + s³/3 + s⁵/5 + …), where s = y/(2 + y) is at most a third.
func (b builder) softplus() {
	const x, s, square, sum, zero, least, first, terms = 0, 1, 2, 3, 4, 5, 6, 7
	b.constant(zero, 0)
	b.float(least, 1e-12)
	for k := range vec(terms) {
		b.float(first+k, 2/float64(2*k+1))
	}
	b.each(2, func() {
		b.load(s, p0, 0)
		b.op(maximum, s, least, s)
		b.op(add, sum, s, first)
		b.op(div, s, s, sum)
		b.op(mul, square, s, s)
		b.op(mul, sum, square, first+terms-1)
		b.op(add, sum, sum, first+terms-2)
		for k := vec(terms - 3); k >= 0; k-- {
			b.fma(sum, sum, square, first+k)
		}
		b.load(x, p1, 0)
		b.op(maximum, x, zero, x)
		b.fma(sum, sum, s, x)
		b.store(sum, p0, 0)
	})
}

func (b builder) sumExp() {
	power := b.power(125)
	b.scalars(expFactor, expShift)
	b.float(expSum, math.Log2E)
	b.op(mul, expFactor, expFactor, expSum)
	b.constant(expSum, 0)
	b.each(1, func() {
		b.load(expIn, p0, 0)
		b.op(sub, expIn, expIn, expShift)
		power()
		b.op(add, expSum, expSum, expOut)
	})
	b.arguments(p2)
	b.store(expSum, p2, 0)
}

func (b builder) dot() {
	const x, y = 4, 5
	b.arguments(p0, p1, p2, n)
	for sum := range vec(4) {
		b.constant(sum, 0)
	}
	step := func(name string, sums int, next string) { // four sums hide the latency of an addition
		b.loop(name)
		b.jumpIfBelow(n, sums*b.lanes(), next)
		for k := range sums {
			b.load(x, p0, k*b.size())
			b.load(y, p1, k*b.size())
			b.fma(vec(k), x, y, vec(k))
		}
		b.addConst(p0, sums*b.size())
		b.addConst(p1, sums*b.size())
		b.countDown(n, sums*b.lanes(), name)
	}
	step("four", 4, "one")
	step("one", 1, "done")
	b.label("done")
	for sum := vec(1); sum < 4; sum++ {
		b.op(add, 0, 0, sum)
	}
	b.store(0, p2, 0)
}

func (b builder) adam() {
	const w, g, m, v, x, rate, epsilon, beta1, rest1, beta2, rest2, tiny = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	b.scalars(rate, epsilon)
	b.float(beta1, 0.9)
	b.float(rest1, 0.1)
	b.float(beta2, 0.999)
	b.float(rest2, 0.001)
	b.float(tiny, 1e-30)
	b.each(4, func() {
		b.load(w, p0, 0)
		b.load(g, p1, 0)
		b.load(m, p2, 0)
		b.load(v, p3, 0)
		b.fma(m, m, beta1, tiny)
		b.fma(m, g, rest1, m)
		b.op(mul, g, g, g)
		b.fma(v, v, beta2, tiny)
		b.fma(v, g, rest2, v)
		b.sqrt(x, v)
		b.op(add, x, x, epsilon)
		b.op(div, x, m, x)
		b.op(mul, x, x, rate)
		b.op(sub, w, w, x)
		b.store(w, p0, 0)
		b.store(m, p2, 0)
		b.store(v, p3, 0)
	})
}
