package load

import (
	"encoding/binary"
	"io"
)

// An IDX file is two zero bytes, a type code, the number of axes, the length of
// each as a 32-bit integer, and the values in row-major order, all big-endian.
var idxElements = map[byte]element{
	0x08: {'u', 1, binary.BigEndian},
	0x09: {'i', 1, binary.BigEndian},
	0x0b: {'i', 2, binary.BigEndian},
	0x0c: {'i', 4, binary.BigEndian},
	0x0d: {'f', 4, binary.BigEndian},
	0x0e: {'f', 8, binary.BigEndian},
}

func isIDX(head []byte) bool {
	return len(head) >= 4 && head[0] == 0 && head[1] == 0 && idxElements[head[2]].size > 0 && head[3] > 0
}

func (r *reader) parseIDX(s *source) (*array, error) {
	e, lengths := idxElements[s.head[2]], make([]uint32, s.head[3])
	n, err := binary.Decode(s.head[4:], binary.BigEndian, lengths)
	if err != nil {
		return nil, damaged(io.EOF)
	}
	a := &array{fractions: e.kind == 'f', dims: convert(lengths, func(n uint32) int { return int(n) })}
	size, err := byteSize(a.dims, e.size)
	a.read = e.reader(func() ([]byte, error) { return r.after(s, 4+n, size) })
	return a, err
}
