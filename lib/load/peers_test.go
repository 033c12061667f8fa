package load

import (
	"slices"
	"testing"

	"github.com/samber/lo"
)

// peerImages returns the given images of testdata/peers.py, by its formula.
func peerImages(rows ...int) []float64 {
	return lo.FlatMap(rows, func(n, _ int) []float64 {
		return lo.Times(20, func(i int) float64 { return float64((37*n+50*(i/4)+11*(i%4)*(i%4))%256) / 255 })
	})
}

func TestFilesThatNumPySciPyAndScikitLearnWrote(t *testing.T) {
	for name, labelled := range map[string]bool{
		"plain.npy": false, "fortran.npy": false, "savetxt.txt": false, "keras.npz": true, "sparse.svm": true, "last.mat": true, "rows.mat": true,
	} {
		t.Run(name, func(t *testing.T) {
			set := open(t, "testdata/peers/"+name, Options{Shape: "5x4"}).Train
			wantValues(t, set.X.Data, peerImages(lo.Range(12)...)...)
			if want := lo.Ternary(labelled, slices.Repeat([]int{0, 1, 2}, 4), nil); !slices.Equal(set.Labels, want) {
				t.Errorf("the labels are %v", set.Labels)
			}
		})
	}
}

func TestAFileInTFDsLayoutThatSciPyWrote(t *testing.T) {
	data := open(t, "testdata/peers/tfd.mat", Options{Fold: 2})
	wantValues(t, data.Train.X.Data, peerImages(5, 8, 11, 0, 1, 2)...)
	wantValues(t, data.Valid.X.Data, peerImages(3, 6, 9)...)
	wantValues(t, data.Folds.Split(0).Test.X.Data, peerImages(5, 8, 11)...)
	if !slices.Equal(data.Test.Labels, []int{1, 1, 1}) || !slices.Equal(data.Folds.UnlabelledIdentities, []int{0, 1, 2}) {
		t.Errorf("got the labels %v and the identities %v", data.Test.Labels, data.Folds.UnlabelledIdentities)
	}
}
