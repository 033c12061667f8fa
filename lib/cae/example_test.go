package cae_test

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A training loop of one's own, around the readable gradient.
func ExampleLayer_Gradient() {
	x := matrix.FromRows([][]float32{{1, 1, 1, 0, 0, 0}, {0, 0, 0, 1, 1, 1}})
	l := &cae.Layer{W: descent.Glorot(4, 6, 1), B: make([]float32, 6), C: make([]float32, 4)}
	adam := descent.NewAdam(l.W.Data, l.B, l.C)
	for t := range 300 {
		dW, db, dc := l.Gradient(x, 0.5)
		adam.Descend(t, 0.02, dW.Data, db, dc)
	}
	fmt.Printf("%.0f\n", l.Decode(l.Encode(x)).Data)
	// Output: [1 1 1 0 0 0 0 0 0 1 1 1]
}
