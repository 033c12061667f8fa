package main

import "fmt"

// builder writes routines for one machine. What each routine computes, and
// from which arguments, is said by its twin in the kernel package.
type builder struct{ machine }

func routines(m machine) []routine {
	b := builder{m}
	list := []routine{
		{"scale", "opScale", b.scale}, {"axpby", "opAxpby", b.axpby}, {"mul", "opMul", b.product},
		{"sigmoid", "opSigmoid", b.sigmoid}, {"sigmoidGrad", "opSigmoidGrad", b.sigmoidGrad},
		{"exp", "opExp", b.exp}, {"expOfMinusAbs", "opExpOfMinusAbs", b.expOfMinusAbs}, {"softplus", "opSoftplus", b.softplus},
		{"sumExp", "opSumExp", b.sumExp}, {"dot", "opDot", b.dot},
		{"adam", "opAdam", b.adam}, {"uniform", "opUniform", b.uniform},
		{"bernoulli", "opBernoulli", b.bernoulli}, {"transpose", "opTranspose", b.transpose}, {"pair", "opPair", b.pair},
		{"addFixed", "opAddFixed", b.addFixed},
	}
	for chunks := 1; chunks <= 4; chunks++ {
		list = append(list, routine{fmt.Sprint("sample", chunks), fmt.Sprint("opSample + ", chunks-1), func() { b.sample(chunks) }})
	}
	for chunks := 1; chunks <= min(8, m.lanes()); chunks++ { // up to 16 vectors
		list = append(list, routine{fmt.Sprint("addRows", chunks), fmt.Sprint("opAddRows + ", chunks-1), func() { b.addRows(16 * chunks / m.lanes()) }})
	}
	tiles := func(name, op string, multiply func(d, a, b, c vec)) {
		for k := range 6 * m.tileVectors() {
			mr, nv := k%6+1, k/6+1
			list = append(list, routine{fmt.Sprintf("%s%dx%d", name, mr, nv), fmt.Sprint(op, " + ", k), func() { b.tile(mr, nv, multiply) }})
		}
	}
	tiles("tile", "opTile", m.fma)
	if x, ok := m.(*x86); ok && x.wide() {
		tiles("pairTile", "opPairTile", x.dotPairs)
	}
	return list
}

// size is the bytes in a vector.
func (b builder) size() int { return 4 * b.lanes() }

// arguments loads each register from the field of the same name.
func (b builder) arguments(regs ...reg) {
	for _, r := range regs {
		b.loadInt(r, base, 8*int(r))
	}
}

// scalars spreads f[0], f[1], … over the lanes of vs.
func (b builder) scalars(vs ...vec) {
	for k, v := range vs {
		b.splat(v, base, offF+4*k)
	}
}

// loop starts a loop on a boundary that the instruction fetcher likes.
func (b builder) loop(name string) {
	b.emit("PCALIGN $32")
	b.label(name)
}

// each runs body on every vector of the rows×n blocks at the first few pointers.
func (b builder) each(operands reg, body func()) {
	b.arguments(rows, n)
	b.setInt(t, 4)
	b.mulReg(t, n)
	for p := range operands {
		b.arguments(p, ld0+p)
		b.subReg(ld0+p, t) // now the gap between rows
	}
	b.label("row")
	b.move(i, n)
	b.loop("column")
	body()
	for p := range operands {
		b.addConst(p, b.size())
	}
	b.countDown(i, b.lanes(), "column")
	for p := range operands {
		b.addReg(p, ld0+p)
	}
	b.countDown(rows, 1, "row")
}
