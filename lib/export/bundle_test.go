package export

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

func TestABundleHasTheFilesUnitsAndReplacesNothing(t *testing.T) {
	base := filepath.Join(t.TempDir(), "parts")
	if err := os.WriteFile(base+".csv", []byte("length,mass\n10.5,-4.5\n20.5,3.5\n12.5,0.5\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	data, err := load.Open(base+".csv", load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{base + ".zip", base + "-2.zip"} {
		if path, err := Bundle(base, data, matrix.Row([]float32{0.5, 0.25}), nil); err != nil || path != want {
			t.Fatalf("got %s and %v, want %s", path, err, want)
		}
	}
	archive, err := zip.OpenReader(base + ".zip")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	if got, err := fs.ReadFile(archive, "samples.csv"); err != nil || string(got) != "length,mass\n15.5,-2.5\n" {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestABundlesPixelsStayInTheirRange(t *testing.T) {
	base := filepath.Join(t.TempDir(), "picture")
	if err := os.WriteFile(base+".pgm", []byte("P2 1 2 255 0 200\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	data, err := load.Open(base+".pgm", load.Options{})
	if err == nil {
		_, err = Bundle(base, data, matrix.Row([]float32{-0.4, 1.8}), nil)
	}
	if err == nil {
		data, err = load.Open(base+".zip", load.Options{Array: "samples", Scale: "minmax"})
	}
	if err != nil || data.Low[0] != 0 || data.High[0] != 255 {
		t.Errorf("got %+v and %v", data, err)
	}
}
