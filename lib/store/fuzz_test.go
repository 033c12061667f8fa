package store_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
)

// No file makes ReadModel panic, and the sizes in a model that it accepts agree.
func FuzzReadModel(f *testing.F) {
	layer := func(hidden, visible int) store.Layer {
		return store.Layer{Weight: matrix.New(hidden, visible), VisibleBias: make([]float32, visible), HiddenBias: make([]float32, hidden)}
	}
	path := filepath.Join(f.TempDir(), "seed.safetensors")
	err := store.SaveModel(path, &store.Model{
		Kind: "dbn", Layers: []store.Layer{layer(3, 2), layer(1, 3)},
		Origin: store.Origin{Coding: dataset.Coding{Shape: dataset.Shape{Height: 1, Width: 2}}}, Mean: []float32{0, 1}, Scale: []float32{1, 2},
	})
	if err != nil {
		f.Fatal(err)
	}
	seed, err := os.ReadFile(path)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, file []byte) {
		m, err := store.ReadModel(file)
		if err != nil {
			return
		}
		visible := m.Layers[0].Weight.Cols
		if s := m.Shape; s.Height < 0 || s != (dataset.Shape{}) && s.Height*s.Width != visible {
			t.Fatalf("shape %v over %d inputs", s, visible)
		}
		if len(m.Mean) != len(m.Scale) || m.Mean != nil && len(m.Mean) != visible {
			t.Fatalf("%d means and %d scales for %d inputs", len(m.Mean), len(m.Scale), visible)
		}
		for i, l := range m.Layers {
			w := l.Weight
			if w.Cols != visible || len(w.Data) != w.Rows*w.Cols || len(l.VisibleBias) != w.Cols || len(l.HiddenBias) != w.Rows {
				t.Fatalf("the sizes of layer %d disagree", i)
			}
			visible = w.Rows
		}
	})
}
