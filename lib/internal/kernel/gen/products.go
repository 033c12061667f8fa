package main

// addRows keeps nv vectors of one output row in registers while it walks the bits of that row's word.
// Before each, it asks the cache for n of the rows of operand 3 that the mask names.
func (b builder) addRows(nv int) {
	const wanted = ld2
	b.arguments(p0, p1, p2, p3, ld0, ld1, rows, n)
	b.loadInt(wanted, base, offMask)
	b.label("row")
	b.move(t, n)
	b.label("fetch")
	b.jumpIfZero(wanted, "fetched")
	b.popLowestBit(i, wanted)
	b.mulReg(i, ld1)
	b.addReg(i, p3)
	for offset := 0; offset < nv*b.size(); offset += 64 {
		b.prefetch(1, i, offset)
	}
	b.countDown(t, 1, "fetch")
	b.label("fetched")
	b.loadInt(word, p2, 0)
	b.jumpIfZero(word, "next")
	for k := range nv {
		b.load(vec(k), p0, k*b.size())
	}
	b.loop("bit")
	b.popLowestBit(i, word)
	b.mulReg(i, ld1)
	b.addReg(i, p1)
	for k := range nv {
		b.addFrom(add, vec(k), i, k*b.size())
	}
	b.jumpIfNotZero(word, "bit")
	for k := range nv {
		b.store(vec(k), p0, k*b.size())
	}
	b.label("next")
	b.addReg(p0, ld0)
	b.addConst(p2, 8)
	b.countDown(rows, 1, "row")
}

// addFixed adds four rows at a time, which cannot carry from the lower half of a word into the upper. Of those sums it adds up
// the whole words and their upper halves. The lower halves' sum is what is left of the first without the second.
func (b builder) addFixed() {
	nv := vec(32 / b.lanes())
	whole, upper, x := vec(0), nv, 2*nv
	b.arguments(p0, p1, p2, n)
	for v := range 2 * nv {
		b.op(xor, v, v, v)
	}
	b.loop("four")
	for row := range 4 {
		b.loadInt(i, p2, 8*row)
		b.addReg(i, p1)
		for k := range nv {
			if row == 0 {
				b.load(x+k, i, int(k)*b.size())
			} else {
				b.addFrom(addInt, x+k, i, int(k)*b.size())
			}
		}
	}
	for k := range nv {
		b.op(addInt, whole+k, whole+k, x+k)
		b.shiftRight(x+k, x+k, 16)
		b.op(addInt, upper+k, upper+k, x+k)
	}
	b.addConst(p2, 4*8)
	b.countDown(n, 4, "four")

	step, shift, back := x+1, x+2, x+3
	b.scalars(step, shift)
	b.constant(back, 1<<32-1<<16) // −65,536
	for k := range nv {
		b.op(mulInt, x, upper+k, back)
		b.op(addInt, whole+k, whole+k, x)
	}
	for v := range 2 * nv {
		b.op(addInt, v, v, shift)
		b.toFloat(v, v)
		b.load(x, p0, int(v)*b.size())
		b.fma(x, v, step, x)
		b.store(x, p0, int(v)*b.size())
	}
}

// tile keeps mr × nv vectors of C in registers for the whole sum over k.
func (b builder) tile(mr, nv int, multiplyAdd func(d, a, b, c vec)) {
	sum := func(r, k int) vec { return vec(r*nv + k) }
	right := vec(6 * b.tileVectors())
	left := right + vec(b.tileVectors())
	rowOfA := []reg{p1, p0, p3, ld0, rows, word}[:mr]

	for v := range vec(mr * nv) {
		b.op(xor, v, v, v)
	}
	b.arguments(p1, p2, ld1, ld2, ld3, n)
	for r := 1; r < mr; r++ {
		b.move(rowOfA[r], rowOfA[r-1])
		b.addReg(rowOfA[r], ld1)
	}
	const fetch, step = t, ld1
	b.loadInt(fetch, base, offFetch)
	b.loadInt(step, base, offStep)
	b.setInt(i, 0)
	b.loop("k")
	b.prefetch(2, fetch, 0)
	b.addReg(fetch, step)
	for k := range nv {
		b.load(right+vec(k), p2, k*b.size())
	}
	for r, p := range rowOfA {
		a := left + vec(r%2)
		b.splatIndexed(a, p, i)
		for k := range nv {
			multiplyAdd(sum(r, k), a, right+vec(k), sum(r, k))
		}
	}
	b.addReg(i, ld3)
	b.addReg(p2, ld2)
	b.countDown(n, 1, "k")

	alpha, beta := left, left+1
	b.scalars(alpha, beta)
	for v := range vec(mr * nv) {
		b.op(mul, v, v, alpha)
	}
	overC := func(do func(v vec, offset int)) {
		b.arguments(p0, ld0)
		for r := range mr {
			for k := range nv {
				do(sum(r, k), k*b.size())
			}
			b.addReg(p0, ld0)
		}
	}
	b.loadInt(word, base, offMask)
	b.jumpIfZero(word, "store")
	overC(func(v vec, offset int) {
		b.load(right, p0, offset)
		b.fma(v, right, beta, v)
	})
	b.label("store")
	overC(func(v vec, offset int) { b.store(v, p0, offset) })
}

// transpose turns one square of lanes × lanes at a time, in registers.
func (b builder) transpose() {
	side := b.lanes()
	b.arguments(p0, p1, ld0, ld1, rows, n)
	b.label("band")
	b.move(p2, p0)
	b.move(p3, p1)
	b.move(i, n)
	b.loop("square")
	b.move(word, p3)
	for v := range vec(side) {
		b.load(v, word, 0)
		b.addReg(word, ld1)
	}
	from := b.turnSquare(vec(side))
	for v := range vec(side) {
		b.store(from+v, p2, 0)
		b.addReg(p2, ld0)
	}
	b.addConst(p3, b.size())
	b.countDown(i, side, "square")
	b.addConst(p0, b.size())
	b.setInt(word, side)
	b.mulReg(word, ld1)
	b.addReg(p1, word)
	b.countDown(rows, side, "band")
}

// turnSquare transposes the registers 0 … side−1 and returns the first register of the result.
// Two rounds of interleaving turn every 4×4 block; the later rounds move the blocks.
func (b builder) turnSquare(side vec) vec {
	from, to := vec(0), side
	for range 2 {
		for g := vec(0); g < side; g += 4 {
			for k := range vec(2) {
				b.op(zipLow, to+g+2*k, from+g+k, from+g+k+2)
				b.op(zipHigh, to+g+2*k+1, from+g+k, from+g+k+2)
			}
		}
		from, to = to, from
	}
	for quads := side / 4; quads > 1; quads /= 2 {
		for c := range vec(4) {
			for k := range side / 8 {
				b.op(evenQuads, to+4*k+c, from+8*k+c, from+8*k+4+c)
				b.op(oddQuads, to+side/2+4*k+c, from+8*k+c, from+8*k+4+c)
			}
		}
		from, to = to, from
	}
	return from
}
