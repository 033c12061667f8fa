package load

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

const (
	formatIDX    = "IDX"
	formatCSV    = "CSV"
	formatLIBSVM = "LIBSVM"
	formatFASTA  = "aligned FASTA"
	formatNPY    = "NumPy .npy"
	formatNPZ    = "NumPy .npz" // or any other zip archive
	formatTar    = "tar"
	formatMAT    = "MAT level 5"
	formatImage  = "images"
)

// A source is a run of bytes that can be read repeatedly: a file, or a part of one.
type source struct {
	path    string
	folders []string // between the folder or archive given to Open, and the file
	raw     func() (io.ReadCloser, error)
	size    int64 // of the content, or 0 if only unpacking it can tell
	gzipped bool

	head    []byte // the first bytes of the content
	format  string // "" if it is nothing we read
	problem error  // why not
}

func (s *source) name() string { return filepath.Base(s.path) }

// String gives the name within the folder or archive.
func (s *source) String() string { return quote(s.within()) }
func (s *source) within() string { return path.Join(append(slices.Clone(s.folders), s.name())...) }

func (r *reader) openFile(path string) *source {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return &source{path: path, problem: cmp.Or(err, errors.New("not an ordinary file; save the data to a file first"))}
	}
	r.files = append(r.files, newSource(path, info.Size(), func() (io.ReadCloser, error) { return os.Open(path) }))
	return r.files[len(r.files)-1]
}

func inMemory(content []byte) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }
}

// newSource tells the format from the first bytes.
func newSource(path string, size int64, raw func() (io.ReadCloser, error)) *source {
	s := &source{path: path, raw: raw, size: size}
	peek := func(in io.Reader) (err error) {
		s.head, err = io.ReadAll(io.LimitReader(in, 4096))
		return damaged(err)
	}
	if s.problem = s.read(peek); bytes.HasPrefix(s.head, []byte("\x1f\x8b")) {
		s.gzipped, s.size = true, 0
		s.problem = s.read(peek)
	}
	if s.problem == nil {
		s.format, s.problem = sniff(s.head)
	}
	if s.format == formatImage {
		s.head = nil // a folder may hold very many
	}
	return s
}

// read hands over the unpacked content. The file is open only for that long, since a folder may hold
// more files than a process can have open.
func (s *source) read(use func(io.Reader) error) error {
	file, err := s.raw()
	if err != nil {
		return err
	}
	defer file.Close()
	if !s.gzipped {
		return use(file)
	}
	unpacked, err := gzip.NewReader(bufio.NewReader(file))
	if err != nil {
		return damaged(err)
	}
	return use(unpacked)
}

// content returns all of it. Packed bytes are counted first, so that no header decides how much memory is taken.
func (r *reader) content(s *source) (data []byte, err error) {
	size := s.size
	if size == 0 {
		err = s.read(func(in io.Reader) (err error) {
			size, err = io.Copy(io.Discard, io.LimitReader(in, r.limit+1))
			return damaged(err)
		})
	}
	if err = errors.Join(err, r.checkLimit("its content unpacks to", float64(size))); err != nil {
		return nil, err
	}
	data = make([]byte, size)
	return data, s.read(func(in io.Reader) error {
		_, err := io.ReadFull(in, data)
		return damaged(err)
	})
}

// after returns the size bytes that follow a header, and must end the content.
func (r *reader) after(s *source, header int, size int64) ([]byte, error) {
	data, err := r.content(s)
	if err != nil || int64(len(data)-header) != size {
		return nil, cmp.Or(err, sizeError(int64(header)+size, int64(len(data))))
	}
	return data[header:], nil
}

func (r *reader) checkLimit(what string, size float64) error {
	if size > float64(r.limit) {
		return advice.Errorf("%s more than the limit of %.3g GiB (at least %.0f bytes); if that is intended, raise {MaxGiB}",
			what, float64(r.limit)/gib, size)
	}
	return nil
}

// checkValues refuses a float32 matrix that would pass the limit, or not fit in the machine's memory.
func (r *reader) checkValues(rows, cols int) error {
	const perColumn = 24 // a column's range, kind and statistics take as much as so many more rows
	if err := matrix.Fits(rows+perColumn, cols); err != nil && 4*float64(rows)*float64(cols) <= float64(r.limit) {
		return fmt.Errorf("it has %d examples of %d values: %w", rows, cols, err)
	}
	return r.checkLimit(fmt.Sprintf("%d examples of %d values take", rows, cols), 4*float64(rows)*float64(cols))
}

func sizeError(claimed, held int64) error {
	if held > claimed {
		return fmt.Errorf("it is longer than its header says (%d bytes, not %d), so the header is wrong or files were joined", held, claimed)
	}
	return fmt.Errorf("it is shorter than its header says (%d bytes, not %d); copy or download it again", held, claimed)
}

func damaged(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return errors.New("the file is cut short; copy or download it again")
	}
	return fmt.Errorf("the file is damaged (%w); copy or download it again", err)
}
