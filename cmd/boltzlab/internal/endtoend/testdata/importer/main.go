// Importer uses the library from a module of its own: it trains a small RBM on MNIST.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

func main() {
	mnist := must(dataset.MNIST())
	train, test := mnist.Train.Head(2000).Binarize(30), mnist.Test.Head(500).Binarize(30)
	cfg := rbm.Config{Hidden: 64, Epochs: 2}

	lab := must(experiment.Open(context.Background(), experiment.Options{}))
	before := must(must(rbm.New(train.X, cfg)).ReconstructionError(test.X, 1))
	after := must(must(lab.RBM(train, cfg)).ReconstructionError(test.X, 1))
	fmt.Println("training halved the error:", after < before/2)
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
