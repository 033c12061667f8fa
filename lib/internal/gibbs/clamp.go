package gibbs

import (
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Clamp holds some of the pixels under an RBM at known values, for each of a batch of chains.
type Clamp struct {
	model       Model
	known, held *matrix.Matrix
	Evidence    []Evidence // for each chain
}

// NewClamp holds the pixels of x wherever known is not 0. known has a row for each chain, or one for all.
func NewClamp(m Model, known, x *matrix.Matrix) *Clamp {
	c := &Clamp{model: m, known: known, held: x}
	rows := matrix.Where(known, x, matrix.Fill(x.Rows, x.Cols, matrix.Gap()))
	measured := map[string]*measurement{} // by mask, since each takes an eigendecomposition
	for r := range x.Rows {
		if !m.DropsAxes() {
			c.Evidence = append(c.Evidence, m.Evidence(rows.Row(r)))
			continue
		}
		weights := rows.Slice(r, r+1).Known().Data
		mask := string(kernel.Bytes(weights))
		if measured[mask] == nil {
			measured[mask] = measure(m, weights)
		}
		c.Evidence = append(c.Evidence, measured[mask].of(x.Row(r)))
	}
	return c
}

// Draw returns the means of the pixels given the hidden states h and the known pixels, and a draw of the
// standardised visible units, which [Clamp.Pixels] turns into pixels.
func (c *Clamp) Draw(h *matrix.Matrix, r *matrix.Random) (means, z *matrix.Matrix) {
	means = c.model.Units.Means(matrix.Mul(h, c.model.W).Plus(matrix.Row(c.model.B)))
	z = c.model.Units.Draw(means, r)
	for chain, e := range c.Evidence {
		e.Hold(means.Row(chain), z.Row(chain))
	}
	return c.Pixels(means), z
}

// Pixels returns the pixels for the standardised visible units z, with the known ones at their values.
func (c *Clamp) Pixels(z *matrix.Matrix) *matrix.Matrix { return c.Hold(c.model.ToData(z.Clone())) }

// Hold returns x with the known pixels at their values.
func (c *Clamp) Hold(x *matrix.Matrix) *matrix.Matrix { return matrix.Where(c.known, c.held, x) }
