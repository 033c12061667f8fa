package experiment_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// centre is the smallest of learners: it finds the point μ with the least squared distance to the data.
type centre struct {
	*descent.Batches // gives Steps and Epochs
	*descent.Adam    // gives State
	data             *matrix.Matrix
	μ                []float32
	rate             float64
	steps            int `cache:"-"` // counted for these examples alone
}

func newCentre(data *matrix.Matrix, rate float64, epochs int) *centre {
	μ := make([]float32, data.Cols)
	return &centre{descent.NewBatches(data.Rows, 10, epochs, 1), descent.NewAdam(μ), data, μ, rate, 0}
}

func (c *centre) Version() string { return "1" } // a learner in a notebook needs none

func (c *centre) Step(t int) error {
	c.steps++
	c.Descend(t, c.Rate(c.rate, t), c.data.Take(c.Rows(t)).Minus(matrix.Row(c.μ)).Scaled(-2).ColumnSums())
	return nil
}

func (c *centre) Loss(set *dataset.Set) float64 {
	d := set.X.Minus(matrix.Row(c.μ))
	return d.Times(d).Sum() / float64(set.Len())
}

func ExampleLab_Train() {
	dir, _ := os.MkdirTemp("", "cache")
	defer os.RemoveAll(dir)
	lab, err := experiment.Open(context.Background(), experiment.Options{Cache: dir})
	if err != nil {
		log.Fatal(err)
	}
	for range 2 {
		learner := newCentre(matrix.FromRows([][]float32{{1, 2}, {3, 8}}), 0.1, 300)
		if _, err := lab.Train("centre", learner); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.1f after %d steps\n", learner.μ, learner.steps)
	}
	// Output:
	// [2.0 5.0] after 300 steps
	// [2.0 5.0] after 0 steps
}

func ExampleSweep() {
	lab, _ := experiment.Open(context.Background(), experiment.Options{})
	set := &dataset.Set{X: matrix.FromRows([][]float32{{1, 1, 0, 0}, {0, 0, 1, 1}})}
	trials, err := experiment.Sweep(lab, "rates", []float64{5000, 0.3}, func(lab *experiment.Lab, rate float64) (*rbm.RBM, error) {
		return lab.RBM(set, rbm.Config{Hidden: 4, Epochs: 1000, Rate: rate})
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, trial := range trials {
		if trial.Diverged != nil {
			fmt.Println("rate", trial.Setting, "diverged")
			continue
		}
		fmt.Printf("rate %g rebuilds %.0f\n", trial.Setting, trial.Result.Decode(trial.Result.Encode(set.X)).Data)
	}
	// Output:
	// rate 5000 diverged
	// rate 0.3 rebuilds [1 1 0 0 0 0 1 1]
}
