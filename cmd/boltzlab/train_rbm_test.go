package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/export"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

func TestTrainRBM(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("BOLTZLAB_CACHE", filepath.Join(dir, "cache"))
	data, out := filepath.Join(dir, "bars.npy"), filepath.Join(dir, "m.safetensors")
	x := matrix.New(90, 24)
	for i := range x.Data {
		x.Data[i] = float32(i / 24 >> (i % 24 / 6) & 1)
	}
	if err := export.NPY(data, x, dataset.Shape{Height: 4, Width: 6}); err != nil {
		t.Fatal(err)
	}
	train := func(flags string) (status int, said string, file []byte) {
		var output strings.Builder
		status = execute(t.Context(), append([]string{"train", "rbm", data, "--out", out}, strings.Fields(flags)...), &output, &output)
		file, _ = os.ReadFile(out)
		return status, output.String(), file
	}

	const flags = "--hidden 20 --epochs 60 --rate 0.2 --partitioned"
	_, said, first := train(flags)
	m, err := rbm.Load(out)
	if err != nil {
		t.Fatal(said, err)
	}
	if e, _ := m.ReconstructionError(x, 1); e > 5 || m.W.Rows != 20 || m.Origin.Threshold != 30 || m.Origin.Shape.Width != 6 {
		t.Errorf("error %.1f%%, %d hidden units, %+v", e, m.W.Rows, m.Origin)
	}
	if _, _, again := train(flags); !bytes.Equal(again, first) {
		t.Error("the same command wrote another file")
	}
	if kept, _ := os.ReadDir(filepath.Join(dir, "cache")); len(kept) > 0 {
		t.Errorf("the cache keeps %v", kept)
	}
	for bad, want := range map[string]string{
		"--epochs 0": "--epochs is 0", "--rate -1": "--rate is -1", "--rate 900": "diverged", "--hidden 5,5": "train dbn",
		"--binarize 0.5": "scale of 0 to 255", "--units real": "binary, gaussian or auto", "--out " + dir + "/no/m": "does not exist",
	} {
		if status, said, file := train(bad); status == 0 || !strings.Contains(said, want) || !bytes.Equal(file, first) {
			t.Errorf("%s: status %d and %q, want %q and the old file kept", bad, status, said, want)
		}
	}
}
