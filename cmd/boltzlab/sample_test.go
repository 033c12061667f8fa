package main

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/export"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

// stackShell moves to a folder that holds bars.npy, 40 images of 3×4, and wide.npy, the
// same as 2×6. It returns the images and a function that runs a command line.
func stackShell(t *testing.T) (*matrix.Matrix, func(line string) (code int, stderr string)) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("BOLTZLAB_CACHE", t.TempDir())
	x := matrix.New(40, 12)
	for i := range x.Rows {
		copy(x.Row(i)[i%3*4:], []float32{1, 1, 1, 1})
	}
	for name, shape := range map[string]dataset.Shape{"bars.npy": {Height: 3, Width: 4}, "wide.npy": {Height: 2, Width: 6}} {
		if err := export.NPY(name, x, shape); err != nil {
			t.Fatal(err)
		}
	}
	return x, func(line string) (int, string) {
		var stdout, stderr bytes.Buffer
		return execute(t.Context(), strings.Fields(line), &stdout, &stderr), stderr.String()
	}
}

func TestTrainStacksAndSampleThem(t *testing.T) {
	_, shell := stackShell(t)
	for _, kind := range []string{"dbn", "dbn --units gaussian", "dbn --partitioned", "cae"} {
		for _, line := range []string{
			"train " + kind + " bars.npy --out m.safetensors --hidden 7,6,5 --epochs 2 --hold-out 4",
			"sample m.safetensors --data bars.npy --out strip.png --count 30",
		} {
			if code, stderr := shell(line); code != 0 {
				t.Fatalf("%s: %s", line, stderr)
			}
		}
		m, err := store.LoadModel("m.safetensors")
		if err != nil || m.Kind != kind[:3] || len(m.Layers) != 3 || m.Layers[2].Weight.Rows != 5 || (m.Mean != nil) != strings.Contains(kind, "gaussian") {
			t.Errorf("%s: got %+v, %v", kind, m, err)
		}
		strip, _ := os.ReadFile("strip.png")
		if _, err := png.Decode(bytes.NewReader(strip)); err != nil {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestSampleWritesTheLibrarysChain(t *testing.T) {
	x, shell := stackShell(t)
	shell("train dbn bars.npy --out m.safetensors --hidden 7,6 --epochs 2")
	if code, stderr := shell("sample m.safetensors --data bars.npy --out s.npy --depth 1 --count 5 --burn-in 2 --seed 9"); code != 0 {
		t.Fatal(stderr)
	}
	file, _ := os.ReadFile("s.npy")
	reader, err := npyio.NewReader(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	var got []float32
	if err := reader.Read(&got); err != nil || !slices.Equal(reader.Header.Descr.Shape, []int{5, 3, 4}) {
		t.Fatalf("shape %v, %v", reader.Header.Descr.Shape, err)
	}
	m, _ := dbn.Load("m.safetensors")
	chain, _ := sampling.Gibbs{Model: m.Head(1)}.Start(x.Take(dataset.Permutation(40, 9)[:1]), 9)
	if want := sampling.Run(chain, 7)[0].Slice(2, 7); !slices.Equal(got, want.Data) {
		t.Errorf("got %v, want %v", got, want.Data)
	}
}

func TestSampleRefusesBadInput(t *testing.T) {
	_, shell := stackShell(t)
	shell("train dbn bars.npy --out m.safetensors --hidden 7,6 --epochs 1")
	const good = "sample m.safetensors --data bars.npy --out s.npy "
	for line, want := range map[string]string{
		"sample m.safetensors --out s.npy":                   "--data is missing",
		"sample bars.npy --data bars.npy --out s.npy":        "bars.npy",
		"train cae bars.npy --out c --hold-out 40":           "cannot hold out 40 of 40",
		good + "--out s.jpg":                                 "or .png",
		good + "--out bars.npy":                              "bars.npy",
		good + "--out " + filepath.Join("bars.npy", "s.npy"): "s.npy",
		good + "--depth 3":                                   "from 1 to 2",
		good + "--depth 0":                                   "from 1 to 2",
		good + "--count 0":                                   "--count is 0",
		good + "--count 1000000000":                          "over 2 GB",
		good + "--noise 1":                                   "for a CAE",
		good + "--data wide.npy":                             "trained on 3×4",
		good + "--resize 2x2":                                "the model takes 12",
	} {
		if code, stderr := shell(line); code == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d and %q, want %q", line, code, stderr, want)
		}
	}
	if _, err := os.Stat("s.npy"); err == nil {
		t.Error("a refused command wrote its output")
	}
}
