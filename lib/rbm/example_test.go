package rbm_test

import (
	"fmt"
	"log"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// halves holds two patterns: the left half on, and the right half on.
var halves = matrix.FromRows([][]float32{{1, 1, 1, 0, 0, 0}, {0, 0, 0, 1, 1, 1}})

// Free energy scores each example: it is higher for one that is unlike the data.
func Example() {
	model, err := rbm.Train(halves, rbm.Config{Hidden: 4, Epochs: 1000, Rate: 0.3})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("rebuilt: %.0f\n", model.Decode(model.Encode(halves)).Data)
	f := model.FreeEnergy(matrix.FromRows([][]float32{{1, 1, 1, 0, 0, 0}, {1, 0, 1, 0, 1, 0}}))
	fmt.Println("stripes are odder than a half:", f[1] > f[0])
	// Output:
	// rebuilt: [1 1 1 0 0 0 0 0 0 1 1 1]
	// stripes are odder than a half: true
}

// A training loop of one's own, around Algorithm 1.
func ExampleRBM_Contrast() {
	model, err := rbm.New(halves, rbm.Config{Hidden: 4})
	if err != nil {
		log.Fatal(err)
	}
	r := matrix.NewRandom(1)
	for range 1000 {
		model.Contrast(halves, nil, 1, 0.3, r)
	}
	fmt.Printf("%.0f\n", model.Visible(model.Hidden(halves)).Data)
	// Output: [1 1 1 0 0 0 0 0 0 1 1 1]
}
