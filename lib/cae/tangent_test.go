package cae

import (
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

func TestTangentsMixTheSingularVectorsByTheCubesOfTheirValues(t *testing.T) {
	m, x := randomStack(7, 5, 3), uniform(4, 7, 0, 1, 1)
	got, ε := m.Tangents(x, matrix.NewRandom(1)), matrix.NewRandom(1).Normal(4, 3)
	for i := range x.Rows {
		var svd mat.SVD
		var u, v mat.Dense
		svd.Factorize(stackJacobian(m, x.Row(i)), mat.SVDThin)
		svd.UTo(&u)
		svd.VTo(&v)
		want, along := make([]float64, 7), times(u.T(), ε.Row(i))
		for k, s := range svd.Values(nil) {
			floats.AddScaled(want, s*s*s*along[k], mat.Col(nil, k, &v))
		}
		floats.Scale(1/floats.Norm(want, 2), want)
		near(t, "tangent", got.Row(i), want, 1e-4)
	}
}
