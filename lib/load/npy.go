package load

import (
	"encoding/binary"
	"errors"
	"fmt"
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

func (r *reader) parseNPY(s *source) (*array, error) {
	if len(s.head) < 12 || s.head[6] < 1 || s.head[6] > 3 {
		return nil, errors.New("it does not start as a .npy file of version 1 to 3 does; save it again with numpy.save")
	}
	skip := 10 + int(binary.LittleEndian.Uint16(s.head[8:]))
	if s.head[6] > 1 { // the length takes four bytes
		skip = 12 + int(binary.LittleEndian.Uint32(s.head[8:]))
	}
	header := string(s.head[10:min(skip, len(s.head))])
	descr, order, shape := npyType.FindStringSubmatch(header), npyOrder.FindStringSubmatch(header), npyShape.FindStringSubmatch(header)
	if descr == nil || order == nil || shape == nil {
		return nil, fmt.Errorf("its header %s lacks a valid descr, fortran_order or shape", quote(header))
	}
	a := &array{columnMajor: order[1] == "True"}
	for _, text := range strings.FieldsFunc(shape[1], func(c rune) bool { return c < '0' || c > '9' }) {
		n := atoi(text)
		if n < 0 || len(a.dims) == maxAxes {
			return nil, fmt.Errorf("its header claims the impossible shape %s", quote(shape[1]))
		}
		a.dims = append(a.dims, n)
	}
	e, problem := npyElement(descr[1], descr[2], descr[3])
	size, err := byteSize(a.dims, e.size)
	read := func() ([]byte, error) { return r.after(s, skip, size) }
	switch a.problem = problem; {
	case problem != nil: // it counts only if this array is the one that is used
	case e.kind == 'U' || e.kind == 'S':
		a.text = func() ([]string, error) {
			data, err := read()
			return npyStrings(data, e), err
		}
	default:
		a.read, a.fractions = e.reader(read), oneOf(descr[2], "f", "b")
	}
	return a, err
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
			_, _ = binary.Decode(item, e.order, runes) // the sizes agree
			text = string(runes)
		}
		texts = append(texts, cleanText(strings.TrimRight(text, "\x00")))
	}
	return texts
}
