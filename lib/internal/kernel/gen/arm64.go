package main

// neon is arm64's vector unit. Go's assembler lacks most of its floating-point
// instructions, so those are written as words. R14, V30 and V31 are scratch.
type neon struct{ listing }

type encoding struct {
	name string
	word uint32
}

var neonBinary = map[binary]encoding{
	add: {"fadd", 0x4e20d400}, sub: {"fsub", 0x4ea0d400}, mul: {"fmul", 0x6e20dc00}, div: {"fdiv", 0x6e20fc00},
	maximum: {"fmax", 0x4e20f400}, minimum: {"fmin", 0x4ea0f400},
	addInt: {"add", 0x4ea08400}, mulInt: {"mul", 0x4ea09c00}, xor: {"eor", 0x6e201c00},
	zipLow: {"zip1", 0x4e803800}, zipHigh: {"zip2", 0x4e807800},
}

const scratch vec = 31

func (m *neon) word3(e encoding, d, a, b vec) {
	m.emit("WORD $%#x // %s v%d, v%d, v%d", e.word|uint32(b)<<16|uint32(a)<<5|uint32(d), e.name, d, a, b)
}

func (m *neon) word2(e encoding, d, a vec) {
	m.emit("WORD $%#x // %s v%d, v%d", e.word|uint32(a)<<5|uint32(d), e.name, d, a)
}

func (m *neon) name() string     { return "NEON" }
func (m *neon) lanes() int       { return 4 }
func (m *neon) tileVectors() int { return 4 }

func (m *neon) begin() {
	m.emit("MOVD a+8(FP), R%d", base)
	m.emit("VMOVQ $0x200000001, $0x800000004, V30") // each lane's bit, for pushLess
}

func (*neon) jump(table string) string {
	return "\tMOVD o+0(FP), R0\n\tMOVD $" + table + "(SB), R1\n\tMOVD (R1)(R0<<3), R0\n\tJMP (R0)\n"
}

func (m *neon) end() string {
	m.emit("RET")
	return m.take()
}

func (m *neon) loadInt(d, from reg, offset int) { m.emit("MOVD %d(R%d), R%d", offset, from, d) }
func (m *neon) storeInt(s, to reg)              { m.emit("MOVD R%d, (R%d)", s, to) }
func (m *neon) setInt(d reg, value int)         { m.emit("MOVD $%d, R%d", value, d) }
func (m *neon) move(d, s reg)                   { m.emit("MOVD R%d, R%d", s, d) }
func (m *neon) addConst(d reg, value int)       { m.emit("ADD $%d, R%d", value, d) }
func (m *neon) addReg(d, s reg)                 { m.emit("ADD R%d, R%d", s, d) }
func (m *neon) subReg(d, s reg)                 { m.emit("SUB R%d, R%d", s, d) }
func (m *neon) mulReg(d, s reg)                 { m.emit("MUL R%d, R%d", s, d) }
func (m *neon) andReg(d, s reg)                 { m.emit("AND R%d, R%d", s, d) }

func (m *neon) popLowestBit(index, bits reg) {
	m.emit("RBIT R%d, R%d", bits, index)
	m.emit("CLZ R%d, R%d", index, index)
	m.emit("SUB $1, R%d, R14", bits)
	m.emit("AND R14, R%d", bits)
}

func (m *neon) jumpIfZero(r reg, label string)    { m.emit("CBZ R%d, %s", r, label) }
func (m *neon) jumpIfNotZero(r reg, label string) { m.emit("CBNZ R%d, %s", r, label) }

func (m *neon) jumpIfBelow(r reg, value int, label string) {
	m.emit("CMP $%d, R%d", value, r)
	m.emit("BLT %s", label)
}

func (m *neon) countDown(r reg, by int, label string) {
	m.emit("SUBS $%d, R%d", by, r)
	m.emit("BGT %s", label)
}

func (m *neon) prefetch(level int, from reg, offset int) {
	m.emit("PRFM %d(R%d), PLDL%dKEEP", offset, from, level)
}

func (m *neon) load(d vec, from reg, offset int) { m.emit("FMOVQ %d(R%d), F%d", offset, from, d) }
func (m *neon) store(s vec, to reg, offset int)  { m.emit("FMOVQ F%d, %d(R%d)", s, offset, to) }

func (m *neon) addFrom(o binary, d vec, from reg, offset int) {
	m.load(scratch, from, offset)
	m.op(o, d, d, scratch)
}

func (m *neon) splat(d vec, from reg, offset int) {
	m.emit("ADD $%d, R%d, R14", offset, from)
	m.emit("VLD1R (R14), [V%d.S4]", d)
}

func (m *neon) splatIndexed(d vec, from, index reg) {
	m.emit("ADD R%d, R%d, R14", index, from)
	m.emit("VLD1R (R14), [V%d.S4]", d)
}

func (m *neon) constant(d vec, bits uint32) {
	m.emit("MOVD $%#x, R%d", bits, t)
	m.emit("VDUP R%d, V%d.S4", t, d)
}

func (m *neon) op(o binary, d, a, b vec) { m.word3(neonBinary[o], d, a, b) }

func (m *neon) fma(d, a, b, c vec) {
	if d == c {
		m.emit("VFMLA V%d.S4, V%d.S4, V%d.S4", b, a, d)
		return
	}
	m.emit("VMOV V%d.B16, V%d.B16", c, scratch)
	m.fma(scratch, a, b, scratch)
	m.emit("VMOV V%d.B16, V%d.B16", scratch, d)
}

func (m *neon) sqrt(d, a vec)               { m.word2(encoding{"fsqrt", 0x6ea1f800}, d, a) }
func (m *neon) toFloat(d, a vec)            { m.word2(encoding{"scvtf", 0x4e21d800}, d, a) }
func (m *neon) shiftLeft(d, a vec, by int)  { m.emit("VSHL $%d, V%d.S4, V%d.S4", by, a, d) }
func (m *neon) shiftRight(d, a vec, by int) { m.emit("VUSHR $%d, V%d.S4, V%d.S4", by, a, d) }

func (m *neon) whereLess(d, a, b, value vec) {
	m.word3(encoding{"fcmgt", 0x6ea0e400}, d, b, a)
	m.emit("VAND V%d.B16, V%d.B16, V%d.B16", value, d, d)
}

func (m *neon) pushLess(bits reg, a, b vec) {
	m.whereLess(a, a, b, 30)
	m.emit("VADDV V%d.S4, V%d", a, a)
	m.emit("VMOV V%d.S[0], R%d", a, t)
	m.emit("ORR R%d<<4, R%d, R%d", bits, t, bits)
}
