package main

// reg is an integer register and vec a vector register.
type (
	reg int
	vec int
)

const (
	p0 reg = iota // pointers
	p1
	p2
	p3
	ld0 // their row strides in bytes
	ld1
	ld2
	ld3
	rows
	n
	i // scratch
	t
	word
	base // points at kernel.args
)

// Offsets into kernel.args, whose pointers, strides, rows and n come in the order of the registers.
const (
	offMask  = 80
	offF     = 88
	offFetch = 96
	offStep  = 104
)

// binary names an instruction d = a ∘ b.
type binary int

const (
	add binary = iota
	sub
	mul
	div
	maximum
	minimum
	addInt
	mulInt
	xor
	zipLow // interleave within each group of four lanes
	zipHigh
	evenQuads // gather the even, or odd, groups of four lanes of a and then of b
	oddQuads
)

// machine is what a routine may use: 16 vector registers, or 30 where tileVectors is 4.
type machine interface {
	name() string
	lanes() int
	tileVectors() int // the width of a GEMM tile
	begin()
	end() string
	jump(table string) string // the code that goes to routine number o
	label(name string)
	emit(format string, a ...any)

	loadInt(d, from reg, offset int)
	storeInt(s, to reg)
	setInt(d reg, value int)
	move(d, s reg)
	addConst(d reg, value int)
	addReg(d, s reg)
	subReg(d, s reg)
	mulReg(d, s reg)
	andReg(d, s reg)
	popLowestBit(index, bits reg)
	jumpIfZero(r reg, label string)
	jumpIfNotZero(r reg, label string)
	jumpIfBelow(r reg, value int, label string)
	countDown(r reg, by int, label string) // subtract, and jump while above zero

	prefetch(level int, from reg, offset int) // into the first or the second cache
	load(d vec, from reg, offset int)
	store(s vec, to reg, offset int)
	addFrom(o binary, d vec, from reg, offset int)
	splat(d vec, from reg, offset int)
	splatIndexed(d vec, from, index reg)
	constant(d vec, bits uint32) // overwrites t
	op(o binary, d, a, b vec)
	fma(d, a, b, c vec) // d = a·b + c, where d is a or c
	sqrt(d, a vec)
	toFloat(d, a vec)
	shiftLeft(d, a vec, by int)
	shiftRight(d, a vec, by int)
	whereLess(d, a, b, value vec) // d = a < b ? value : 0
	pushLess(bits reg, a, b vec)  // shift one bit a lane into bits; overwrites a and t
}
