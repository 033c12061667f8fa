package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boltzlab/boltzlab/lib/store"
)

// checkOut refuses an --out that has none of the extensions, that cannot be written, or that is one of the
// inputs. It runs before any work. Files that the data's reader finds by itself are checked when it has.
func (d *dataFlags) checkOut(out string, extensions []string, inputs ...string) error {
	d.out = out
	if err := checkNotRead(out, append(inputs, d.options.Label)); err != nil {
		return err
	}
	if !slices.Contains(extensions, strings.ToLower(filepath.Ext(out))) {
		return fmt.Errorf("--out is %q: give a name that ends in %s", out, strings.Join(extensions, " or "))
	}
	return store.CheckWritable(out)
}

// checkOptionalOut is checkOut for a command that need write nothing.
func (d *dataFlags) checkOptionalOut(out string, extensions []string, inputs ...string) error {
	if out == "" {
		return nil
	}
	return d.checkOut(out, extensions, inputs...)
}

// checkModelOut is checkOut for a model file. That may have any name, except one that belongs to another kind of file.
func (d *dataFlags) checkModelOut(out string, inputs ...string) error {
	ext := strings.ToLower(filepath.Ext(out))
	if ext == ".safetensors" || slices.Contains(strings.Fields(otherFormats), ext) {
		return d.checkOut(out, []string{".safetensors"}, inputs...)
	}
	if err := d.checkOut(out, []string{ext}, inputs...); err != nil {
		return err
	}
	if info, err := os.Stat(out); err == nil && info.Size() > 0 {
		if _, err := store.LoadModel(out); err != nil {
			return fmt.Errorf("--out %s would replace a file that is not a model: give a name that ends in .safetensors", out)
		}
	}
	return nil
}

const otherFormats = `.csv .tsv .txt .md .json .html .pdf .tex .doc .docx .xls .xlsx .npy .npz .mat .h5 .pkl .pt .pth .onnx
	.png .jpg .jpeg .gif .bmp .pgm .svg .zip .tar .gz .go .py .ipynb`

// checkNotRead refuses to write a result over a file that it was made from, by whatever name.
func checkNotRead(out string, inputs []string) error {
	target, err := os.Stat(out)
	i := slices.IndexFunc(inputs, func(input string) bool {
		source, missing := os.Stat(input)
		return err == nil && missing == nil && os.SameFile(target, source)
	})
	if i >= 0 {
		return fmt.Errorf("--out %s would replace %s, which this command reads: give another name", out, inputs[i])
	}
	return nil
}
