package dataset

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/boltzlab/boltzlab/data"
	"github.com/boltzlab/boltzlab/lib/internal/mapped"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// MNIST returns the 60,000 training and 10,000 test digits of LeCun, Cortes and Burges, as pixel/255.
// They are built into the library.
func MNIST() (Splits, error) { return ReadMNIST(data.MNIST) }

// ReadMNIST is [MNIST] from the original files and their MD5SUMS, in the folder mnist of files. A program that calls only this is 12 MB smaller.
func ReadMNIST(files fs.FS) (Splits, error) {
	var s Splits
	var both errgroup.Group
	both.Go(func() (err error) { s.Train, err = readMNIST(files, "train", 60000); return err })
	both.Go(func() (err error) { s.Test, err = readMNIST(files, "t10k", 10000); return err })
	err := both.Wait()
	return s, err
}

func readMNIST(files fs.FS, prefix string, n int) (*Set, error) {
	s := &Set{Name: "MNIST", X: &matrix.Matrix{Rows: n, Cols: 28 * 28}, Shape: Shape{28, 28}, Labels: make([]int, n), Classes: strings.Split("0123456789", "")}
	s.Coding, s.Shuffled = GreyLevels(s.Shape), true
	sums, err := fs.ReadFile(files, "mnist/MD5SUMS")
	if err == nil {
		s.X.Data, err = mapped.Floats(prefix+string(sums), n*s.X.Cols, func() ([]float32, error) { return readPixels(files, prefix, n, s.X.Cols) })
	}
	if err == nil {
		err = eachRecord(files, prefix+"-labels-idx1-ubyte.gz", 8, n, 1, func(r int, label []byte) { s.Labels[r] = int(label[0]) })
	}
	if err != nil {
		return nil, fmt.Errorf("reading the built-in MNIST: %w", err)
	}
	return s, nil
}

func readPixels(files fs.FS, prefix string, n, size int) ([]float32, error) {
	var grey [256]float32
	for i := range grey {
		grey[i] = float32(i) / 255
	}
	x := matrix.New(n, size)
	return x.Data, eachRecord(files, prefix+"-images-idx3-ubyte.gz", 16, n, size, func(r int, pixels []byte) {
		row := x.Row(r)
		for c, p := range pixels {
			row[c] = grey[p]
		}
	})
}

// eachRecord unpacks one record at a time, so that the bytes are never all in memory.
func eachRecord(files fs.FS, name string, header, n, size int, use func(r int, record []byte)) error {
	file, err := files.Open("mnist/" + name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	in := bufio.NewReaderSize(unpacked, 1<<16)
	if _, err := in.Discard(header); err != nil {
		return err
	}
	record := make([]byte, size)
	for r := range n {
		if _, err := io.ReadFull(in, record); err != nil {
			return err
		}
		use(r, record)
	}
	return nil
}
