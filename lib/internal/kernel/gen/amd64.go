package main

import "fmt"

// x86 is AVX2 with FMA (8 lanes) or AVX-512 (16 lanes).
type x86 struct {
	listing
	set   string
	width int
}

func newX86(set string, lanes int) *x86 { return &x86{set: set, width: lanes} }

var x86Registers = [...]string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15"}

var x86Binary = map[binary]string{
	add: "VADDPS", sub: "VSUBPS", mul: "VMULPS", div: "VDIVPS", maximum: "VMAXPS", minimum: "VMINPS",
	addInt: "VPADDD", mulInt: "VPMULLD", xor: "VXORPS", zipLow: "VUNPCKLPS", zipHigh: "VUNPCKHPS",
}

func (r reg) x() string { return x86Registers[r] }

func (m *x86) wide() bool { return m.width == 16 }

func (m *x86) v(v vec) string {
	if m.wide() {
		return fmt.Sprintf("Z%d", v)
	}
	return fmt.Sprintf("Y%d", v)
}

func (m *x86) name() string     { return m.set }
func (m *x86) lanes() int       { return m.width }
func (m *x86) tileVectors() int { return m.width / 4 }
func (m *x86) begin()           { m.emit("MOVQ a+8(FP), %s", base.x()) }

func (*x86) jump(table string) string {
	return "\tMOVQ o+0(FP), AX\n\tLEAQ " + table + "(SB), BX\n\tMOVQ (BX)(AX*8), AX\n\tJMP AX\n"
}

func (m *x86) end() string {
	m.emit("VZEROUPPER")
	m.emit("RET")
	return m.take()
}

func (m *x86) loadInt(d, from reg, offset int) { m.emit("MOVQ %d(%s), %s", offset, from.x(), d.x()) }
func (m *x86) storeInt(s, to reg)              { m.emit("MOVQ %s, (%s)", s.x(), to.x()) }
func (m *x86) setInt(d reg, value int)         { m.emit("MOVQ $%d, %s", value, d.x()) }
func (m *x86) move(d, s reg)                   { m.emit("MOVQ %s, %s", s.x(), d.x()) }
func (m *x86) addConst(d reg, value int)       { m.emit("ADDQ $%d, %s", value, d.x()) }
func (m *x86) addReg(d, s reg)                 { m.emit("ADDQ %s, %s", s.x(), d.x()) }
func (m *x86) subReg(d, s reg)                 { m.emit("SUBQ %s, %s", s.x(), d.x()) }
func (m *x86) mulReg(d, s reg)                 { m.emit("IMULQ %s, %s", s.x(), d.x()) }
func (m *x86) andReg(d, s reg)                 { m.emit("ANDQ %s, %s", s.x(), d.x()) }

func (m *x86) popLowestBit(index, bits reg) {
	m.emit("XORL %s, %s", index.x(), index.x()) // some processors wait for TZCNT's old destination
	m.emit("TZCNTQ %s, %s", bits.x(), index.x())
	m.emit("BLSRQ %s, %s", bits.x(), bits.x())
}

func (m *x86) jumpIfZero(r reg, label string) {
	m.emit("TESTQ %s, %s", r.x(), r.x())
	m.emit("JZ %s", label)
}

func (m *x86) jumpIfNotZero(r reg, label string) {
	m.emit("TESTQ %s, %s", r.x(), r.x())
	m.emit("JNZ %s", label)
}

func (m *x86) jumpIfBelow(r reg, value int, label string) {
	m.emit("CMPQ %s, $%d", r.x(), value)
	m.emit("JLT %s", label)
}

func (m *x86) countDown(r reg, by int, label string) {
	m.emit("SUBQ $%d, %s", by, r.x())
	m.emit("JGT %s", label)
}

func (m *x86) prefetch(level int, from reg, offset int) {
	m.emit("PREFETCHT%d %d(%s)", level-1, offset, from.x())
}

func (m *x86) load(d vec, from reg, offset int) {
	m.emit("VMOVUPS %d(%s), %s", offset, from.x(), m.v(d))
}

func (m *x86) store(s vec, to reg, offset int) { m.emit("VMOVUPS %s, %d(%s)", m.v(s), offset, to.x()) }

func (m *x86) addFrom(o binary, d vec, from reg, offset int) {
	m.emit("%s %d(%s), %s, %s", x86Binary[o], offset, from.x(), m.v(d), m.v(d))
}

func (m *x86) splat(d vec, from reg, offset int) {
	m.emit("VBROADCASTSS %d(%s), %s", offset, from.x(), m.v(d))
}

func (m *x86) splatIndexed(d vec, from, index reg) {
	m.emit("VBROADCASTSS (%s)(%s*1), %s", from.x(), index.x(), m.v(d))
}

func (m *x86) constant(d vec, bits uint32) {
	if bits == 0 {
		m.op(xor, d, d, d)
		return
	}
	m.emit("MOVL $%#x, %s", bits, t.x())
	if m.wide() {
		m.emit("VPBROADCASTD %s, %s", t.x(), m.v(d))
		return
	}
	m.emit("VMOVD %s, X%d", t.x(), d)
	m.emit("VPBROADCASTD X%d, %s", d, m.v(d))
}

func (m *x86) op(o binary, d, a, b vec) {
	name := x86Binary[o]
	switch {
	case o == evenQuads && m.wide():
		name = "VSHUFF32X4 $0x88,"
	case o == oddQuads && m.wide():
		name = "VSHUFF32X4 $0xdd,"
	case o == evenQuads:
		name = "VPERM2F128 $0x20,"
	case o == oddQuads:
		name = "VPERM2F128 $0x31,"
	}
	m.emit("%s %s, %s, %s", name, m.v(b), m.v(a), m.v(d))
}

func (m *x86) fma(d, a, b, c vec) {
	if d == c {
		m.emit("VFMADD231PS %s, %s, %s", m.v(b), m.v(a), m.v(d))
		return
	}
	m.emit("VFMADD213PS %s, %s, %s", m.v(c), m.v(b), m.v(d))
}

// dotPairs is VDPBF16PS, which Go's assembler lacks, in its EVEX encoding. d is c.
func (m *x86) dotPairs(d, a, b, _ vec) {
	not := func(v vec, bit int) vec { return ^v >> bit & 1 }
	m.emit("BYTE $0x62; BYTE $%#x; BYTE $%#x; BYTE $%#x; BYTE $0x52; BYTE $%#x // VDPBF16PS %s, %s, %s",
		not(d, 3)<<7|not(b, 4)<<6|not(b, 3)<<5|not(d, 4)<<4|2, ^a&15<<3|6, 0x40|not(a, 4)<<3, 0xc0|d&7<<3|b&7, m.v(b), m.v(a), m.v(d))
}

func (m *x86) sqrt(d, a vec)               { m.emit("VSQRTPS %s, %s", m.v(a), m.v(d)) }
func (m *x86) toFloat(d, a vec)            { m.emit("VCVTDQ2PS %s, %s", m.v(a), m.v(d)) }
func (m *x86) shiftLeft(d, a vec, by int)  { m.emit("VPSLLD $%d, %s, %s", by, m.v(a), m.v(d)) }
func (m *x86) shiftRight(d, a vec, by int) { m.emit("VPSRLD $%d, %s, %s", by, m.v(a), m.v(d)) }

func (m *x86) whereLess(d, a, b, value vec) {
	if m.wide() {
		m.emit("VCMPPS $1, %s, %s, K1", m.v(b), m.v(a))
		m.emit("VMOVAPS.Z %s, K1, %s", m.v(value), m.v(d))
		return
	}
	m.emit("VCMPPS $1, %s, %s, %s", m.v(b), m.v(a), m.v(d))
	m.emit("VANDPS %s, %s, %s", m.v(value), m.v(d), m.v(d))
}

func (m *x86) pushLess(bits reg, a, b vec) {
	if m.wide() {
		m.emit("VCMPPS $1, %s, %s, K1", m.v(b), m.v(a))
		m.emit("KMOVW K1, %s", t.x())
	} else {
		m.emit("VCMPPS $1, %s, %s, %s", m.v(b), m.v(a), m.v(a))
		m.emit("VMOVMSKPS %s, %s", m.v(a), t.x())
	}
	m.emit("SHLQ $%d, %s", m.width, bits.x())
	m.emit("ORQ %s, %s", t.x(), bits.x())
}
