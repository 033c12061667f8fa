package export

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
)

// Bundle writes one zip file to download, and returns its name: base.zip or, since it replaces no file,
// base-2.zip and so on. It holds NAME.safetensors for each model, and the samples in the units of the data's own
// file: as samples.npy, and for a table as samples.csv too, under its column names. Models work on values from
// 0 to 1; scale.npy has the two rows of the file's values that those stand for.
func Bundle(base string, data *load.Data, samples *matrix.Matrix, models map[string]*store.Model) (string, error) {
	if data.Train.Coding == nil || samples.Cols != data.Train.X.Cols {
		return "", fmt.Errorf("export: the samples have %d values and the data %d", samples.Cols, data.Train.X.Cols)
	}
	dir, err := os.MkdirTemp("", "boltzlab-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	coding, low, high := data.Train.Coding, matrix.Row(data.Low), matrix.Row(data.High)
	samples = coding.DecodeSamples(samples)
	err = errors.Join(NPY(filepath.Join(dir, "samples.npy"), samples, data.Train.Shape),
		Array(filepath.Join(dir, "scale.npy"), matrix.Stack(low, high).Data, 2, low.Cols))
	if !coding.Images {
		names := slices.Clone(data.Columns)
		for c := len(names); c < samples.Cols; c++ {
			names = append(names, fmt.Sprint("column ", c+1))
		}
		err = errors.Join(err, Table(filepath.Join(dir, "samples.csv"), coding.Cells(samples), names))
	}
	for _, name := range slices.Sorted(maps.Keys(models)) {
		err = errors.Join(err, store.SaveModel(filepath.Join(dir, filepath.Base(name)+".safetensors"), models[name]))
	}
	if err != nil {
		return "", err
	}
	path := base + ".zip"
	for n := 2; exists(path); n++ {
		path = fmt.Sprintf("%s-%d.zip", base, n)
	}
	return path, store.WriteFile(path, func(w io.Writer) error {
		archive := zip.NewWriter(w)
		return errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close())
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
