package kernel

import (
	"math"
	"math/bits"
)

// A Term is Weight · Xᵀ·H, from the state of X and the values of H.
type Term struct {
	X, H   *Batch
	Weight float32
}

// An Update is one step of gradient ascent:
//
//	ΔW = Momentum·ΔW + Σ terms − Decay·W,  W += ΔW.
type Update struct {
	Terms           []Term // at most four
	Decay, Momentum float32
	Velocity        *Weights // keeps ΔW; nil without momentum

	// InSums and OutSums, from NewBias, gain Σ Weight·X and Σ Weight·H over all rows of the first Biased terms.
	InSums, OutSums []float32
	Biased          int
}

// Update changes w.
func (w *Weights) Update(u Update) {
	w.update = u
	w.turnStates()
	divide((*learn)(w), len(w.panels))
}

// turnStates stacks the rows of the binary terms, 64 to a group, and transposes each group: then one word
// tells a row of W which rows of H to add. It also sums the inputs, which for bits is a count.
func (w *Weights) turnStates() {
	u, words, rows := &w.update, ceilDiv(w.in, 64), 0
	for i, t := range u.Terms {
		if t.X.binary {
			rows += t.X.Rows
		} else if i < u.Biased {
			blockwise(opAxpby, t.X.Rows, t.X.Stride, u.InSums[:t.X.Stride], 0, t.X.Data, t.X.Stride, t.Weight, 1)
		}
	}
	n := ceilDiv(rows, 64) * words * 64
	if cap(w.turned) < n {
		w.turned = make([]uint64, n)
	}
	w.turned = w.turned[:n]
	for first := 0; first < rows; first += 64 {
		for word := range words {
			w.turnSquare((*[64]uint64)(w.turned[first*words+64*word:]), word, first)
		}
	}
}

// turnSquare does 64 units of the 64 stacked rows from first on.
func (w *Weights) turnSquare(square *[64]uint64, word, first int) {
	u := &w.update
	*square = [64]uint64{}
	var masks [4]uint64 // the rows of each term
	place, filled := -first, 0
	for i, t := range u.Terms {
		if !t.X.binary {
			continue
		}
		if from, to := max(place, 0), min(place+t.X.Rows, 64); from < to {
			copy(square[from:to], t.X.word(word)[from-place:])
			masks[i], filled = (1<<(to-from)-1)<<from, to
		}
		place += t.X.Rows
	}
	turnBits(square, filled)
	sums := u.InSums[64*word : min(64*word+64, w.in)]
	for i, mask := range masks[:u.Biased] {
		if mask == 0 {
			continue
		}
		weight := u.Terms[i].Weight
		for j := range sums {
			sums[j] += weight * float32(bits.OnesCount64(square[j&63]&mask))
		}
	}
}

var onesThenZeros = [2 * chunk]float32{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}

type learn Weights

func (l *learn) do(i int) {
	w, p, u := (*Weights)(l), &l.panels[i], &l.update
	w.scaleOutputs(p)
	for k := 0; k < w.in; k += 64 { // a slice of rows stays in cache through all the passes
		rows := min(64, w.in-k)
		weights := p.Data[k*p.Stride:][:rows*p.Stride]
		if u.Velocity == nil {
			if u.Decay != 0 {
				blockwise(opScale, 1, len(weights), weights, 0, weights, 0, 1-u.Decay, 0)
			}
			w.addTerms(weights, p, k, rows)
			continue
		}
		velocity := u.Velocity.data[p.offset+k*p.Stride:]
		blockwise(opAxpby, 1, len(weights), velocity, 0, weights, 0, -u.Decay, u.Momentum)
		w.addTerms(velocity, p, k, rows)
		blockwise(opAxpby, 1, len(weights), weights, 0, velocity, 0, 1, 1)
	}
}

// scaleOutputs stacks Weight·H for the panel's columns in its scratch space, the binary terms first.
func (w *Weights) scaleOutputs(p *panel) {
	u, rows := &w.update, 0
	for _, t := range u.Terms {
		rows += t.H.Rows
	}
	grow(&p.scratch, rows*p.Stride)
	rest := p.scratch
	for _, binary := range [2]bool{true, false} {
		for i, t := range u.Terms {
			if t.X.binary != binary {
				continue
			}
			blockwise(opScale, t.H.Rows, p.Stride, rest, p.Stride, t.H.Data[p.first:], t.H.Stride, t.Weight, 0)
			if last := p.Stride - chunk; p.Cols < p.Stride { // the padding of W stays zero
				blockwise(opMul, t.H.Rows, chunk, rest[last:], p.Stride, onesThenZeros[p.Stride-p.Cols:], 0, 0, 0)
			}
			if i < u.Biased {
				for r := 0; r < t.H.Rows; r += 64 {
					all := [1]uint64{math.MaxUint64 >> max(64-(t.H.Rows-r), 0)}
					addRows(u.OutSums[p.first:p.first+p.Stride], 0, rest[r*p.Stride:], p.Stride, all[:], p.Stride, nextRows{})
				}
			}
			rest = rest[t.H.Rows*p.Stride:]
		}
	}
}

// addTerms adds every term's share to the given rows of a panel, from row k on.
func (w *Weights) addTerms(dst []float32, p *panel, k, rows int) {
	span := roundUp(w.in, 64)
	for group := 0; group*span < len(w.turned); group++ {
		addRows(dst, p.Stride, p.scratch[64*group*p.Stride:], p.Stride, w.turned[group*span+k:][:rows], p.Stride, nextRows{})
	}
	place := 0
	for _, t := range w.update.Terms {
		if t.X.binary {
			place += t.X.Rows
		}
	}
	for _, t := range w.update.Terms {
		if !t.X.binary {
			x := t.X.Block(0, k, t.X.Rows, rows).T()
			tiles(opTile, dst, p.Stride, 1, &x, p.scratch[place*p.Stride:], p.Stride, p.Stride, 1, nextLines{})
			place += t.X.Rows
		}
	}
}
