// Package export writes examples and samples in NumPy's formats, as CSV and as FASTA.
// A file appears whole or not at all.
package export

import (
	"archive/zip"
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
)

// NPY writes the rows of x to a .npy file as an N×H×W array of float32. Rows
// with no layout, the zero Shape, get H = 1.
func NPY(path string, x *matrix.Matrix, shape dataset.Shape) error {
	return store.WriteFile(path, func(w io.Writer) error { return writeImages(w, x, shape) })
}

// Array writes values to a .npy file as an array of float32 with the given dimensions, the last varying fastest.
func Array(path string, values []float32, dimensions ...int) error {
	size, shape := 1, ""
	for _, n := range dimensions {
		size, shape = size*n, shape+fmt.Sprint(n, ", ")
	}
	if size != len(values) || slices.ContainsFunc(dimensions, func(n int) bool { return n < 0 }) {
		return fmt.Errorf("export: %d values do not fill an array of %v", len(values), dimensions)
	}
	return store.WriteFile(path, func(w io.Writer) error { return writeArray(w, "<f4", strings.TrimSpace(shape), values) })
}

// NPZ writes a data set to a .npz file: the training split as "images", laid
// out as by [NPY], and, if it has labels, "labels" (int64, -1 for none) and
// "classes" (the name of each label). Other splits get the prefixes "valid_"
// and "test_".
func NPZ(path string, data dataset.Splits) error {
	if data.Train == nil {
		return errors.New("export: the data has no training split")
	}
	return store.WriteFile(path, func(w io.Writer) error {
		archive := zip.NewWriter(w)
		var err error
		add := func(name string, write func(io.Writer) error) {
			if err != nil {
				return
			}
			var entry io.Writer
			if entry, err = archive.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: zip.Store}); err == nil {
				err = write(entry)
			}
		}
		for i, set := range []*dataset.Set{data.Train, data.Valid, data.Test} {
			if set == nil {
				continue
			}
			prefix := []string{"", "valid_", "test_"}[i]
			add(prefix+"images", func(w io.Writer) error { return writeImages(w, set.ByColumn(), set.Shape) })
			if set.Labels != nil {
				add(prefix+"labels", func(w io.Writer) error { return writeLabels(w, set.Labels) })
			}
		}
		if classes := data.Train.Classes; len(classes) > 0 {
			add("classes", func(w io.Writer) error { return writeStrings(w, classes) })
		}
		return errors.Join(err, archive.Close())
	})
}

func writeImages(w io.Writer, x *matrix.Matrix, shape dataset.Shape) error {
	if shape == (dataset.Shape{}) {
		shape = dataset.Shape{Height: 1, Width: x.Cols}
	}
	if shape.Height*shape.Width != x.Cols {
		return fmt.Errorf("export: rows of %d values are not %d×%d images", x.Cols, shape.Height, shape.Width)
	}
	return writeArray(w, "<f4", fmt.Sprintf("%d, %d, %d", x.Rows, shape.Height, shape.Width), x.Data)
}

func writeLabels(w io.Writer, labels []int) error {
	wide := make([]int64, len(labels))
	for i, label := range labels {
		wide[i] = int64(label)
	}
	return writeArray(w, "<i8", fmt.Sprintf("%d,", len(labels)), wide)
}

// writeStrings uses fixed-width UTF-32, which NumPy reads without unpickling.
func writeStrings(w io.Writer, texts []string) error {
	width := 1
	for _, text := range texts {
		width = max(width, utf8.RuneCountInString(text))
	}
	runes := make([]rune, width*len(texts))
	for i, text := range texts {
		copy(runes[i*width:], []rune(text))
	}
	return writeArray(w, fmt.Sprintf("<U%d", width), fmt.Sprintf("%d,", len(texts)), runes)
}

// writeArray writes version 1.0 of the .npy format, whose header is padded to a
// multiple of 64 bytes.
func writeArray[T float32 | int32 | int64](w io.Writer, descr, shape string, values []T) error {
	const magic = "\x93NUMPY\x01\x00"
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", descr, shape)
	header += strings.Repeat(" ", 63-(len(magic)+2+len(header))%64) + "\n"
	out := bufio.NewWriter(w)
	buffer := append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(header))), header...)
	if _, err := out.Write(buffer); err != nil {
		return err
	}
	for chunk := range slices.Chunk(values, 1<<14) {
		buffer, _ = binary.Append(buffer[:0], binary.LittleEndian, chunk) // it fails only on other types
		if _, err := out.Write(buffer); err != nil {
			return err
		}
	}
	return out.Flush()
}
