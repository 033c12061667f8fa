package load

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
)

const (
	formatIDX   = "IDX"
	formatCSV   = "CSV"
	formatNPY   = "NumPy .npy"
	formatNPZ   = "NumPy .npz"
	formatMAT   = "MAT level 5"
	formatImage = "images"
)

// A source is a file whose format is known.
type source struct {
	path    string
	format  string
	stored  *io.SectionReader // the bytes on disk
	gzipped bool
}

func (r *reader) openFile(path string) (*source, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not an ordinary file; save the data to a file first", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r.files = append(r.files, f)
	src, err := newSource(path, io.NewSectionReader(f, 0, info.Size()))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return src, nil
}

func newSource(path string, stored *io.SectionReader) (*source, error) {
	src := &source{path: path, stored: stored}
	var magic [2]byte
	n, _ := stored.ReadAt(magic[:], 0) // a real fault shows again below
	src.gzipped = n == 2 && magic == [2]byte{0x1f, 0x8b}
	in, err := src.open()
	if err != nil {
		return nil, err
	}
	head, err := io.ReadAll(io.LimitReader(in, 1024))
	if err != nil {
		return nil, damaged(err)
	}
	src.format, err = sniff(head)
	return src, err
}

// open returns the unpacked content from its start.
func (s *source) open() (io.Reader, error) {
	in := bufio.NewReaderSize(io.NewSectionReader(s.stored, 0, s.stored.Size()), int(min(s.stored.Size(), 1<<16)))
	if !s.gzipped {
		return in, nil
	}
	unpacked, err := gzip.NewReader(in)
	if err != nil {
		return nil, damaged(err)
	}
	return unpacked, nil
}

func (s *source) stream() stream {
	return stream{open: s.open, stored: s.stored.Size(), packed: s.gzipped}
}

// seekable returns the unpacked content for formats that need random access.
func (r *reader) seekable(s *source) (*io.SectionReader, error) {
	if !s.gzipped {
		return s.stored, nil
	}
	size, err := s.stream().measure(r.limit)
	if err != nil {
		return nil, err
	}
	data, err := r.unpack(s.stream(), 0, size)
	return io.NewSectionReader(bytes.NewReader(data), 0, size), err
}

// A stream is a run of bytes, compressed or not, that can be read repeatedly.
type stream struct {
	open   func() (io.Reader, error)
	stored int64 // its size on disk
	packed bool
}

// measure counts the unpacked bytes, keeping none, and gives up just past most.
func (s stream) measure(most int64) (int64, error) {
	if !s.packed {
		return s.stored, nil
	}
	in, err := s.open()
	if err != nil {
		return 0, err
	}
	n, err := io.Copy(io.Discard, io.LimitReader(in, most+1))
	return n, damaged(err)
}

// unpack returns the size bytes that follow a header of skip bytes and must end
// the stream. A header cannot make it allocate more than a small multiple of
// the file's size: a larger claim is first checked by counting.
func (r *reader) unpack(s stream, skip, size int64) ([]byte, error) {
	if !s.packed && skip+size != s.stored {
		return nil, sizeError(skip+size, s.stored)
	}
	if err := r.checkLimit("its content unpacks to", float64(r.unpacked+size)); err != nil {
		return nil, err
	}
	if size > 16*s.stored {
		held, err := s.measure(skip + size)
		if err != nil {
			return nil, err
		}
		if held < skip+size {
			return nil, sizeError(skip+size, held)
		}
	}
	r.unpacked += size
	in, err := s.open()
	if err != nil {
		return nil, err
	}
	data := make([]byte, skip+size+1) // reading past the end makes the decompressor verify its checksum
	n := 0
	for n < len(data) && err == nil {
		var k int
		k, err = in.Read(data[n:])
		n += k
	}
	switch {
	case n == len(data):
		return nil, fmt.Errorf("it is longer than the %d bytes that its header describes, so the header is wrong or files were joined", skip+size)
	case !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("after %d of %d bytes: %w", n, skip+size, damaged(err))
	case n < len(data)-1:
		return nil, sizeError(skip+size, int64(n))
	}
	return data[skip:n], nil
}

func (r *reader) checkLimit(what string, size float64) error {
	if size > float64(r.limit) {
		return fmt.Errorf("%s more than the limit of %.3g GiB (at least %.0f bytes); if that is intended, raise --max-gib",
			what, float64(r.limit)/gib, size)
	}
	return nil
}

// checkValues refuses a float32 matrix that would pass the limit.
func (r *reader) checkValues(rows, cols int) error {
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
