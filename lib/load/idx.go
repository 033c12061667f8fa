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

func (r *reader) parseIDX(s stream) (*array, error) {
	in, err := s.open()
	if err != nil {
		return nil, err
	}
	var magic [4]byte
	if _, err := io.ReadFull(in, magic[:]); err != nil {
		return nil, damaged(err)
	}
	lengths := make([]uint32, magic[3])
	if err := binary.Read(in, binary.BigEndian, lengths); err != nil {
		return nil, damaged(err)
	}
	a := &array{element: idxElements[magic[2]], bytes: magic[2] == 0x08}
	for _, n := range lengths {
		a.dims = append(a.dims, int(n))
	}
	size, err := byteSize(a.dims, a.element.size)
	a.read = func() ([]byte, error) { return r.unpack(s, int64(4+4*len(lengths)), size) }
	return a, err
}
