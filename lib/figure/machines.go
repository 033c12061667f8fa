package figure

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/partition"
)

// Machine draws an RBM with so many units.
func Machine(visible, hidden int) Diagram {
	var d Diagram
	width := float64(max(visible, hidden))
	x := d.Layer(Node{X: (width - float64(visible)) / 2, Label: "x"}, visible)
	h := d.Layer(Node{X: (width - float64(hidden)) / 2, Y: 2, Label: "h", Colour: Orange}, hidden)
	d.connect(x, h, Grey)
	for y, label := range []string{"visible units, biases b", "weights W", "hidden units, biases c"} {
		d.Nodes = append(d.Nodes, Node{X: width + 1, Y: float64(y), Label: label, Bare: true})
	}
	return d
}

// Levels draws a Partitioned-RBM of so many visible and as many hidden units, once for each number of blocks.
func Levels(units int, blocks ...int) Diagram {
	var d Diagram
	for level, k := range blocks {
		y := -2.7 * float64(level)
		d.Nodes = append(d.Nodes, Node{X: -2, Y: y + 0.7, Label: fmt.Sprint("RBM-", k), Bare: true})
		x := d.Layer(Node{Y: y, Label: "x", Colour: Grey}, units)
		h := d.Layer(Node{Y: y + 1.4, Label: "h", Colour: Grey}, units)
		for b := range k {
			from, to := b*units/k, (b+1)*units/k
			d.connect(x[from:to], h[from:to], Colour(b+1))
		}
	}
	return d
}

// Pieces draws a short vector above the pieces that a partition cuts it into.
func Pieces(p partition.Partition) Diagram {
	d := Diagram{Title: fmt.Sprintf("%d pieces: %.0f%% of pairs survive", len(p.Blocks), 100*p.Surviving())}
	d.Layer(Node{Label: "x", Square: true, Colour: Grey}, p.N)
	for b, block := range p.Blocks {
		y := -1.3 - 0.9*float64(b)
		d.Nodes = append(d.Nodes, Node{X: -1, Y: y, Label: fmt.Sprint("piece ", b+1), Bare: true})
		for _, j := range block {
			copied := d.Nodes[j]
			copied.Y, copied.Colour = y, Colour(b+1)
			d.Nodes = append(d.Nodes, copied)
		}
	}
	return d
}

// Masks returns a picture of each block of a partition: white, over a dimmed background such as the mean image.
func Masks(p partition.Partition, background []float32) *matrix.Matrix {
	masks := matrix.New(len(p.Blocks), p.N).Plus(matrix.Row(background).Scaled(0.5))
	for b, block := range p.Blocks {
		for _, i := range block {
			masks.Set(b, i, 1)
		}
	}
	return masks
}
