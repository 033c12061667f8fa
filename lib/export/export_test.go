package export

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"codeberg.org/sbinet/npyio/npz"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

var x = &matrix.Matrix{Rows: 2, Cols: 6, Data: []float32{0, .1, .2, .3, .4, .5, .6, .7, .8, .9, 1, 0}}

func TestAnotherReaderOpensNPY(t *testing.T) {
	for shape, want := range map[dataset.Shape][]int{{Height: 2, Width: 3}: {2, 2, 3}, {}: {2, 1, 6}} {
		path := filepath.Join(t.TempDir(), "x.npy")
		if err := NPY(path, x, shape); err != nil {
			t.Fatal(err)
		}
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() })
		r, err := npy.NewReader(file)
		if err != nil {
			t.Fatal(err)
		}
		var values []float32
		if err := r.Read(&values); err != nil || !slices.Equal(values, x.Data) || !slices.Equal(r.Header.Descr.Shape, want) {
			t.Errorf("read %v of shape %v, error %v", values, r.Header.Descr.Shape, err)
		}
	}
}

func TestWrongShapeLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	err := NPY(filepath.Join(dir, "x.npy"), x, dataset.Shape{Height: 2, Width: 2})
	if left, _ := os.ReadDir(dir); err == nil || len(left) > 0 {
		t.Errorf("error %v, files %v", err, left)
	}
}

func TestNPZReadsBack(t *testing.T) {
	train := &dataset.Set{Name: "d.npz", X: x, Shape: dataset.Shape{Height: 3, Width: 2}, Labels: []int{1, -1}, Classes: []string{"cat", "Löwe"}}
	want := dataset.Splits{Train: train, Test: train.Head(1)}
	path := filepath.Join(t.TempDir(), "d.npz")
	if err := NPZ(path, want); err != nil {
		t.Fatal(err)
	}
	got, err := load.Open(path, load.Options{})
	want.Train.Coding, want.Test.Coding = got.Train.Coding, got.Train.Coding
	if err != nil || !reflect.DeepEqual(got.Splits, want) {
		t.Errorf("read %v, error %v", got, err)
	}
	other, err := npz.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = other.Close() })
	var labels []int64
	if err := other.Read("labels.npy", &labels); err != nil || !slices.Equal(labels, []int64{1, -1}) {
		t.Errorf("another reader gets the labels %v, error %v", labels, err)
	}
}
