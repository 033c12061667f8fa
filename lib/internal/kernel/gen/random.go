package main

const golden = 0x9e3779b9

// The registers of draw.
const (
	drawn vec = iota
	drawTemp
	counter
	drawKey
	drawStep
	drawMul1
	drawMul2
	drawUnit
	drawFree
)

// draw loads constants, and returns code for drawn = the uniform numbers at counter.
func (b builder) draw() func() {
	b.scalars(counter, drawKey)
	b.arguments(p3)
	b.addIntFrom(counter, p3)
	b.constant(drawMul1, 0x7feb352d)
	b.constant(drawMul2, 0x846ca68b)
	b.float(drawUnit, 1.0/(1<<24))
	fold := func(from vec, by int) {
		b.shiftRight(drawTemp, from, by)
		b.op(xor, drawn, from, drawTemp)
	}
	return func() {
		fold(counter, 16)
		b.op(mulInt, drawn, drawn, drawMul1)
		b.op(xor, drawn, drawn, drawKey)
		fold(drawn, 15)
		b.op(mulInt, drawn, drawn, drawMul2)
		fold(drawn, 16)
		b.op(mulInt, drawn, drawn, drawMul1)
		b.shiftRight(drawn, drawn, 8)
		b.toFloat(drawn, drawn)
		b.op(mul, drawn, drawn, drawUnit)
		b.op(addInt, counter, counter, drawStep)
	}
}

func (b builder) addIntFrom(d vec, from reg) {
	b.load(drawTemp, from, 0)
	b.op(addInt, d, d, drawTemp)
}

// positions sets d to what moves the counter on by count draws.
func (b builder) positions(d vec, count int) { b.constant(d, uint32(count)*golden) }

func (b builder) uniform() {
	draw := b.draw()
	b.positions(drawStep, b.lanes())
	b.each(1, func() {
		draw()
		b.store(drawn, p0, 0)
	})
}

func (b builder) bernoulli() {
	const one = drawFree
	draw := b.draw()
	b.positions(drawStep, b.lanes())
	b.float(one, 1)
	b.each(2, func() {
		draw()
		b.load(drawTemp, p1, 0)
		b.whereLess(drawn, drawn, drawTemp, one)
		b.store(drawn, p0, 0)
	})
}

// sample goes through a row backwards, because bits enter the word from its low end.
func (b builder) sample(chunks int) {
	const nextRow = drawFree
	width := 16 * chunks
	draw := b.draw()
	b.positions(drawStep, width-b.lanes())
	b.op(addInt, counter, counter, drawStep)
	b.positions(drawStep, -b.lanes())
	b.positions(nextRow, 64+width)
	b.arguments(p0, p1, ld1, rows)
	b.loadInt(i, base, offMask)
	b.loop("row")
	b.setInt(word, 0)
	for k := width/b.lanes() - 1; k >= 0; k-- {
		draw()
		b.load(drawTemp, p1, k*b.size())
		b.pushLess(word, drawn, drawTemp)
	}
	b.andReg(word, i)
	b.storeInt(word, p0)
	b.op(addInt, counter, counter, nextRow)
	b.addConst(p0, 8)
	b.addReg(p1, ld1)
	b.countDown(rows, 1, "row")
}
