package store

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// version1 is what testdata/version-1.safetensors holds: every field of that version.
func version1() *Model {
	return &Model{
		Kind: "dbn",
		Layers: []Layer{
			{matrix.FromRows([][]float32{{1, 2, 3}, {4, 5, 6}}), []float32{0.1, 0.2, 0.3}, []float32{-1, -2}, []float32{9, 8.5}, 0},
			{matrix.FromRows([][]float32{{7, 8}}), []float32{0.4, 0.5}, []float32{-3}, nil, 0},
		},
		Mean: []float32{0.25, 0.5, 0.75}, Scale: []float32{0.1, 1, 10},
		Origin: Origin{Settings: `{"Rate":0.05}`, Seed: 42, DataHash: "abc", Coding: dataset.Coding{
			Shape: dataset.Shape{Height: 1, Width: 3}, Binarized: true, Threshold: 30, Low: []float32{0, -1, 0}, High: []float32{255, 1, 9},
		}},
	}
}

// version2 is what testdata/version-2.safetensors holds: a whitened model.
func version2() *Model {
	m := version1()
	m.Mean, m.Scale, m.Shape, m.Low, m.High = nil, nil, dataset.Shape{Height: 2, Width: 2}, nil, nil
	m.Images, m.Whitening = true, &whiten.Whitening{
		Mean: []float32{0.1, 0.2, 0.3, 0.4}, Scale: []float32{3, 2, 0.5},
		Axes: matrix.FromRows([][]float32{{0.6, 0.8, 0, 0}, {0.8, -0.6, 0, 0}, {0, 0, 0, 1}}),
	}
	return m
}

// version3 is what testdata/version-3.safetensors holds: every field that the version added.
func version3() *Model {
	m := version2()
	m.Whitening.Residual, m.Layers[0].Noise, m.HeldOut = 0.125, 1.5, HeldOut{Rows: 7, Of: "def"}
	m.Columns, m.Kinds = []string{"spin", "dose", "höhe", "=1+1"}, []dataset.Kind{dataset.TwoLevel, dataset.Whole, dataset.Real, dataset.Real}
	m.Low, m.High, m.Clipped, m.Guessed, m.Drawn = []float32{-1, 0, 0.5, 3}, []float32{1, 2, 80, 3}, true, true, true
	m.Source = dataset.Source{
		Skipped: []int{0, 5}, Headerless: true, Decimal: ",", Base: "0", Array: "x", Examples: "last", Fold: 2,
		Transposed: "rows", Resized: dataset.Shape{Height: 4, Width: 6},
	}
	return m
}

func TestEveryVersionOpensWholeAndSavesAsTheLatest(t *testing.T) {
	for version, want := range map[string]*Model{"1": version1(), "2": version2(), "3": version3()} {
		m, err := LoadModel("testdata/version-" + version + ".safetensors")
		if err != nil || !reflect.DeepEqual(m, want) {
			t.Fatalf("version %s: got %+v, %v", version, m, err)
		}
		var file bytes.Buffer
		if err := m.write(&file); err != nil || !strings.Contains(file.String(), `"format_version":"3"`) {
			t.Errorf("version %s was not saved as 3 (%v)", version, err)
		}
		if back, err := ReadModel(file.Bytes()); err != nil || !reflect.DeepEqual(back, want) {
			t.Errorf("version %s: got %+v, %v", version, back, err)
		}
	}
}

func TestTheChecksumCoversTheCoding(t *testing.T) {
	file, err := os.ReadFile("testdata/version-3.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	for old, changed := range map[string]string{"[1,2,80,3]": "[1,2,90,3]", "dose": "rose", `"binarize":"30"`: `"binarize":"31"`, `"1.5"`: `"2.5"`} {
		if _, err := ReadModel(bytes.Replace(file, []byte(old), []byte(changed), 1)); err == nil || !strings.Contains(err.Error(), "checksum") {
			t.Errorf("%s in place of %s: got %v", changed, old, err)
		}
	}
}

func TestABadWhiteningIsNotSaved(t *testing.T) {
	for want, spoil := range map[string]func(*Model){
		"not positive":        func(m *Model) { m.Whitening.Scale[1] = 0 },
		"each of 3 visible":   func(m *Model) { m.Whitening.Scale = m.Whitening.Scale[:2] },
		"both a whitening an": func(m *Model) { m.Mean, m.Scale = m.Whitening.Mean, m.Whitening.Mean },
	} {
		m := version2()
		spoil(m)
		if err := SaveModel(filepath.Join(t.TempDir(), "m"), m); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEqualModelsGiveEqualFiles(t *testing.T) {
	var first, second bytes.Buffer
	if version1().write(&first) != nil || version1().write(&second) != nil || !bytes.Equal(first.Bytes(), second.Bytes()) {
		t.Error("the files differ")
	}
	if m, err := ReadModel(first.Bytes()); err != nil || !reflect.DeepEqual(m, version1()) {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestBadModelFilesAreRefusedWithTheCause(t *testing.T) {
	whole, err := os.ReadFile("testdata/version-1.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	swap := func(from, to string) []byte { return bytes.Replace(whole, []byte(from), []byte(to), 1) }
	for want, file := range map[string][]byte{
		"not a safetensors":          []byte("<html>a download page</html>"),
		"cut short":                  whole[:len(whole)-3],
		"update boltzlab":            swap(`"format_version":"1"`, `"format_version":"4"`),
		"not a boltzlab model":       swap("boltzlab", "otherlib"),
		"tensor layers.1.weight":     swap("layers.1.weight", "layers.1.wright"),
		"2×3 does not fit 3 visible": swap(`"shape":"[1,3]"`, `"shape":"[2,3]"`),
	} {
		if _, err := ReadModel(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	m := version1()
	m.Layers[1].HiddenBias[0] = float32(math.NaN())
	if err := SaveModel(filepath.Join(t.TempDir(), "m"), m); err == nil || !strings.Contains(err.Error(), "layer 1 holds NaN") {
		t.Errorf("got %v", err)
	}
}
