package kernel

import "math/bits"

// A processor reads ahead only where memory is read in order, and products do not read their weights so.
// Once the weights outgrow a core's own cache, waiting for them takes longer than the arithmetic.
// So while a product works on one block, it asks the cache for the next. That changes no result.

// fetchAbove is the number of weights beyond which that pays.
const fetchAbove = 1 << 19

// nextRows are the rows of a panel that will be read next, as bits.
type nextRows struct {
	block []float32
	rows  uint64
}

// ask spreads the requests for the columns from j on over the rows of a call of addRows.
func (n nextRows) ask(a *args, j int) {
	if n.rows != 0 {
		a.p[3], a.mask, a.n = at(n.block[j:]), n.rows, ceilDiv(bits.OnesCount64(n.rows), a.rows)
	}
}

// nextLines says what a run of tiles asks for: the first so many each take a walk, one step for each term of their sums.
type nextLines struct {
	from  []float32
	tiles int
	step  int // in bytes
	gap   int // floats from one walk's start to the next
}

func (n *nextLines) ask(a *args) {
	if n.tiles <= 0 || len(n.from) == 0 {
		a.fetch, a.step = a.p[2], 0
		return
	}
	a.fetch, a.step = at(n.from), n.step
	n.from, n.tiles = n.from[min(n.gap, len(n.from)):], n.tiles-1
}

// inOrder spreads 64 rows of the given stride over so many tiles.
func (n nextRows) inOrder(stride, tiles int) nextLines {
	step := min(4*chunk, 4*ceilDiv(stride, tiles))
	return nextLines{n.block, tiles, step, 64 * step / 4}
}

// stripOf walks over a strip of b, so many columns wide, from row k and column j on.
func stripOf(b *Mat, k, j, width int) nextLines {
	if j >= b.Cols {
		return nextLines{}
	}
	from := b.Block(k, j, 1, 1).Data
	if b.transposed {
		return nextLines{from, width, 4, b.Stride}
	}
	return nextLines{from, width/chunk + 1, 4 * b.Stride, chunk}
}
