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
			{matrix.FromRows([][]float32{{1, 2, 3}, {4, 5, 6}}), []float32{0.1, 0.2, 0.3}, []float32{-1, -2}, []float32{9, 8.5}},
			{matrix.FromRows([][]float32{{7, 8}}), []float32{0.4, 0.5}, []float32{-3}, nil},
		},
		Mean: []float32{0.25, 0.5, 0.75}, Scale: []float32{0.1, 1, 10},
		Origin: Origin{`{"Rate":0.05}`, 42, "abc", dataset.Shape{Height: 1, Width: 3}, true, 30, false, []float32{0, -1, 0}, []float32{255, 1, 9}},
	}
}

func TestVersion1StillOpens(t *testing.T) {
	if m, err := LoadModel("testdata/version-1.safetensors"); err != nil || !reflect.DeepEqual(m, version1()) {
		t.Errorf("got %+v, %v", m, err)
	}
}

// version2 is what testdata/version-2.safetensors holds: a whitened model.
func version2() *Model {
	m := version1()
	m.Mean, m.Scale, m.Shape, m.Low, m.High = nil, nil, dataset.Shape{Height: 2, Width: 2}, nil, nil
	m.Whitening = &whiten.Whitening{
		Mean: []float32{0.1, 0.2, 0.3, 0.4}, Scale: []float32{3, 2, 0.5},
		Axes: matrix.FromRows([][]float32{{0.6, 0.8, 0, 0}, {0.8, -0.6, 0, 0}, {0, 0, 0, 1}}),
	}
	return m
}

func TestVersion2OpensAndIsWrittenOnlyForWhitenedModels(t *testing.T) {
	if m, err := LoadModel("testdata/version-2.safetensors"); err != nil || !reflect.DeepEqual(m, version2()) {
		t.Errorf("got %+v, %v", m, err)
	}
	for version, m := range map[string]*Model{"1": version1(), "2": version2()} {
		var file bytes.Buffer
		if err := m.write(&file); err != nil || !strings.Contains(file.String(), `"format_version":"`+version+`"`) {
			t.Errorf("no version %s in the file (%v)", version, err)
		}
		if back, err := ReadModel(file.Bytes()); err != nil || !reflect.DeepEqual(back, m) {
			t.Errorf("version %s: got %+v, %v", version, back, err)
		}
	}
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
		"update boltzlab":            swap(`"format_version":"1"`, `"format_version":"3"`),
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
