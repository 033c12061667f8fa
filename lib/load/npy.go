package load

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A .npy file is a magic string, a version, the length of a header that is a
// Python dictionary, and the values. We parse it here because the size of both
// header and values has to be checked before anything is allocated.
var (
	npyType  = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:\[|['"]([<>|=]?)([a-zA-Z])(\d{0,6}))`)
	npyOrder = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	npyShape = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\s,L]*)\)`)
)

const maxAxes = 64 // NumPy's own bound

func (r *reader) parseNPY(s stream) (*array, error) {
	header, skip, err := readNPYHeader(s)
	if err != nil {
		return nil, err
	}
	descr, order, shape := npyType.FindStringSubmatch(header), npyOrder.FindStringSubmatch(header), npyShape.FindStringSubmatch(header)
	if descr == nil || order == nil || shape == nil {
		return nil, fmt.Errorf("its header %s lacks a valid descr, fortran_order or shape", quote(header))
	}
	a := &array{columnMajor: order[1] == "True"}
	for _, text := range strings.FieldsFunc(shape[1], func(c rune) bool { return c < '0' || c > '9' }) {
		n, err := strconv.Atoi(text)
		if err != nil || len(a.dims) == maxAxes {
			return nil, fmt.Errorf("its header claims the impossible shape %s", quote(shape[1]))
		}
		a.dims = append(a.dims, n)
	}
	if a.element, a.problem = npyElement(descr[1], descr[2], descr[3]); a.problem != nil {
		return a, nil //nolint:nilerr // the problem counts only if this array is the one that is used
	}
	size, err := byteSize(a.dims, a.element.size)
	read := func() ([]byte, error) { return r.unpack(s, skip, size) }
	if a.element.kind == 'U' || a.element.kind == 'S' {
		a.text = func() ([]string, error) {
			data, err := read()
			return npyStrings(data, a.element), err
		}
	} else {
		a.read, a.bytes = read, descr[2]+descr[3] == "u1"
	}
	return a, err
}

func readNPYHeader(s stream) (header string, end int64, err error) {
	in, err := s.open()
	if err != nil {
		return "", 0, damaged(err)
	}
	var start [12]byte
	if _, err := io.ReadFull(in, start[:10]); err != nil {
		return "", 0, damaged(err)
	}
	if string(start[:6]) != "\x93NUMPY" || start[6] < 1 || start[6] > 3 {
		return "", 0, fmt.Errorf("it does not start as a .npy file of version 1 to 3 does, but with % x", start[:8])
	}
	end = 10
	if start[6] > 1 { // the length takes four bytes
		if _, err := io.ReadFull(in, start[10:]); err != nil {
			return "", 0, damaged(err)
		}
		end = 12
	}
	length := int64(binary.LittleEndian.Uint32(start[8:]))
	if length > 1<<20 {
		return "", 0, fmt.Errorf("its header claims the impossible length of %d bytes", length)
	}
	text, err := io.ReadAll(io.LimitReader(in, length))
	if err == nil && int64(len(text)) < length {
		err = io.ErrUnexpectedEOF
	}
	return string(text), end + length, damaged(err)
}

func npyElement(order, kind, size string) (element, error) {
	if kind == "" {
		return element{}, errors.New("it is a structured array; save the table as CSV, or convert it with numpy.lib.recfunctions.structured_to_unstructured")
	}
	e := element{kind: kind[0], order: binary.LittleEndian}
	e.size, _ = strconv.Atoi(size) // objects have no size
	if order == ">" {
		e.order = binary.BigEndian
	}
	switch e.kind {
	case 'O':
		return e, errors.New("it holds pickled Python objects; save it again after .astype(float), or .astype(str) for labels")
	case 'b':
		e.kind = 'u'
	case 'U':
		e.size *= 4
	}
	if e.decoder(nil) == nil && (e.size == 0 || !oneOf(kind, "U", "S")) {
		return e, fmt.Errorf("its type %s%s is not supported; save real numbers, with .astype(float)", kind, size)
	}
	return e, nil
}

// npyStrings decodes fixed-width strings: bytes for kind S, UTF-32 for kind U.
func npyStrings(data []byte, e element) []string {
	var texts []string
	for item := range slices.Chunk(data, e.size) {
		text := string(item)
		if e.kind == 'U' {
			runes := make([]rune, len(item)/4)
			for i := range runes {
				runes[i] = rune(e.order.Uint32(item[4*i:]))
			}
			text = string(runes)
		}
		texts = append(texts, cleanText(strings.TrimRight(text, "\x00")))
	}
	return texts
}

// listNPZ lists the arrays of a .npz file, which is a zip archive of .npy files.
func (r *reader) listNPZ(src *source) ([]*array, error) {
	content, err := r.seekable(src)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, damaged(err)
	}
	var arrays []*array
	for _, f := range archive.File {
		if oneOf(f.Name, "xl/workbook.xml", "content.xml") {
			return nil, errors.New("it is a spreadsheet's workbook; save the sheet as CSV")
		}
		name, ok := strings.CutSuffix(f.Name, ".npy")
		if !ok || isHidden(path.Base(name)) {
			continue
		}
		a, err := r.parseNPY(stream{
			open:   func() (io.Reader, error) { return f.Open() },
			stored: int64(min(f.CompressedSize64, uint64(content.Size()))),
			packed: true,
		})
		if err != nil {
			return nil, fmt.Errorf("array %q: %w", name, err)
		}
		a.name = name
		a.nameErrors(fmt.Sprintf("array %q", name))
		arrays = append(arrays, a)
	}
	if len(arrays) == 0 {
		return nil, errors.New("it is a zip archive with no .npy arrays in it; unpack it, and give the file or folder inside")
	}
	if find(arrays, "indptr") != nil && find(arrays, "format") != nil {
		return nil, errors.New("it holds a SciPy sparse matrix; save matrix.toarray() with numpy.save")
	}
	return arrays, nil
}
