package sampling_test

import (
	"fmt"
	"log"

	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

// An RBM learns images joined to their labels. Holding the label then draws an image for it.
func ExampleClamped() {
	images := matrix.FromRows([][]float32{{1, 1, 0, 0}, {0, 0, 1, 1}})
	labels := matrix.FromRows([][]float32{{1, 0}, {0, 1}})
	model, err := rbm.Train(matrix.Join(images, labels), rbm.Config{Hidden: 4, Epochs: 2000, Rate: 0.1, Steps: 10})
	if err != nil {
		log.Fatal(err)
	}
	sampler := sampling.Clamped{
		Sampler: sampling.Gibbs{Model: dbn.New(model)},
		Known:   matrix.Row([]float32{0, 0, 0, 0, 1, 1}),
	}
	chain, err := sampler.Start(matrix.Join(matrix.New(2, 4), labels), 1)
	if err != nil {
		log.Fatal(err)
	}
	for _, frames := range sampling.Run(chain, 1000) {
		fmt.Printf("%.0f\n", frames.ColumnMeans())
	}
	// Output:
	// [1 1 0 0 1 0]
	// [0 0 1 1 0 1]
}
