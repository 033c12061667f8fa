package cae

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/store"
)

func TestSaveAndLoad(t *testing.T) {
	m, path := randomStack(6, 5, 4), filepath.Join(t.TempDir(), "cae.safetensors")
	m.Origin = store.Origin{Settings: "{}", Seed: 7, DataHash: "ab", Coding: dataset.Coding{Shape: dataset.Shape{Height: 2, Width: 3}}}
	m.Layers[1].CrossEntropy = []float32{3, 2}
	if err := m.Save(path); err != nil {
		t.Fatal(err)
	}
	if got, err := Load(path); err != nil || !reflect.DeepEqual(got, m) {
		t.Errorf("loaded %+v, %v; want %+v", got, err, m)
	}

	other := m.Stored()
	other.Kind = "dbn"
	if err := store.SaveModel(path, other); err != nil {
		t.Fatal(err)
	}
	_, err := Load(path)
	wantError(t, err, `"dbn", not a CAE`)
}
