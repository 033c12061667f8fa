package dbn_test

import (
	"fmt"
	"log"

	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

func ExampleTrain() {
	x := matrix.FromRows([][]float32{{1, 1, 1, 0, 0, 0}, {0, 0, 0, 1, 1, 1}})
	network, err := dbn.Train(x, rbm.Config{Hidden: 8, Epochs: 1000, Rate: 0.3}, rbm.Config{Hidden: 3, Epochs: 1000, Rate: 0.3})
	if err != nil {
		log.Fatal(err)
	}
	code := network.Encode(x)
	fmt.Println("units at depths 1 and 2:", network.Head(1).Encode(x).Cols, code.Cols)
	fmt.Printf("rebuilt from depth 2: %.0f\n", network.Decode(code).Data)
	// Output:
	// units at depths 1 and 2: 8 3
	// rebuilt from depth 2: [1 1 1 0 0 0 0 0 0 1 1 1]
}
