package matrix_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

func Example() {
	a := matrix.FromRows([][]float32{{1, 2, 3}, {4, 5, 6}})
	fmt.Println(*matrix.MulT(a, a))
	fmt.Println(*matrix.Join(a.Columns([]int{2}), a.Take([]int{1, 0})))
	fmt.Println(*matrix.Stack(a, a.Slice(0, 1)), a.ColumnMeans())
	// Output:
	// {2 2 [14 32 32 77]}
	// {2 4 [3 4 5 6 6 1 2 3]}
	// {3 3 [1 2 3 4 5 6 1 2 3]} [2.5 3.5 4.5]
}

func TestProductsEqualGonums(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 40 {
		a := matrix.New(1+rng.IntN(70), 1+rng.IntN(70))
		b := matrix.New(a.Cols, 1+rng.IntN(70))
		for _, m := range []*matrix.Matrix{a, b} {
			for i := range m.Data {
				m.Data[i] = float32(rng.IntN(9) - 4) // small whole numbers make every sum exact
			}
		}
		var want mat.Dense
		want.Mul(a.Gonum(), b.Gonum())
		if !mat.Equal(matrix.Mul(a, b).Gonum(), &want) || !reflect.DeepEqual(matrix.MulT(a, b.Transpose()), matrix.FromGonum(&want)) {
			t.Fatalf("%d×%d by %d×%d differs", a.Rows, a.Cols, b.Rows, b.Cols)
		}
	}
}

func TestAMisfitNamesBothSizes(t *testing.T) {
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, "2×3 by 4×5") {
			t.Errorf("got %q", message)
		}
	}()
	matrix.Mul(matrix.New(2, 3), matrix.New(4, 5))
}

func TestStatesCountInBinary(t *testing.T) {
	if got := matrix.States(3).Every(3); !slices.Equal(got.Data, []float32{0, 1, 0, 1, 0, 1}) || got.Mean() != 0.5 {
		t.Errorf("states 2 and 5 are %v", got.Data)
	}
}
