package experiment

import "github.com/boltzlab/boltzlab/lib/matrix"

// A Judge labels the frames of chains. Its labels are a model's, not a
// person's: report its error with them.
type Judge struct {
	// Classifier gives each row's probability of each class. It may be your own.
	Classifier interface {
		Probabilities(x *matrix.Matrix) *matrix.Matrix
	}
	// Error is the percentage of held-out real images that it labels wrongly.
	Error float64
}
