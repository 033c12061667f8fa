package contractive

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Packed is a layer's weights, laid out for the many small products of a chain.
type Packed struct {
	hidden, visible     int
	toHidden, toVisible *kernel.Weights
}

// Pack copies w, which is hidden × visible.
func Pack(w *matrix.Matrix) Packed {
	return Packed{w.Rows, w.Cols, kernel.Pack(kernel.Of(*w).T()), kernel.Pack(kernel.Of(*w))}
}

// A Linear is a layer's weights, as a map both ways.
type Linear interface {
	Up(v *matrix.Matrix) *matrix.Matrix
	Down(u *matrix.Matrix) *matrix.Matrix
}

// Rounded is for a few products with a whole batch during training, where packing would not pay.
type Rounded struct{ W *matrix.Matrix }

// Up returns W v for each row v.
func (r Rounded) Up(v *matrix.Matrix) *matrix.Matrix { return rounded(v, kernel.Of(*r.W).T()) }

// Down returns Wᵀu for each row u.
func (r Rounded) Down(u *matrix.Matrix) *matrix.Matrix { return rounded(u, kernel.Of(*r.W)) }

func rounded(x *matrix.Matrix, w kernel.Mat) *matrix.Matrix {
	y := matrix.New(x.Rows, w.Cols)
	kernel.RoundedGemm(kernel.Of(*y), 1, kernel.Of(*x), w, 0)
	return y
}

// Up returns W v for each row v.
func (p Packed) Up(v *matrix.Matrix) *matrix.Matrix {
	return product(v, p.toHidden, p.visible, p.hidden)
}

// Down returns Wᵀu for each row u.
func (p Packed) Down(u *matrix.Matrix) *matrix.Matrix {
	return product(u, p.toVisible, p.hidden, p.visible)
}

func product(x *matrix.Matrix, w *kernel.Weights, in, out int) *matrix.Matrix {
	if x.Cols != in {
		panic(fmt.Sprintf("cae: rows of %d values where the layer takes %d", x.Cols, in))
	}
	y := matrix.New(x.Rows, out)
	w.Mul(kernel.Of(*y), kernel.Of(*x))
	return y
}
