package matrix

import (
	"encoding/binary"
	"errors"

	"gonum.org/v1/gonum/mat"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
)

// FromGonum copies a gonum matrix, rounding to float32.
func FromGonum(g mat.Matrix) *Matrix {
	m := New(g.Dims())
	for i := range m.Data {
		m.Data[i] = float32(g.At(i/m.Cols, i%m.Cols))
	}
	return m
}

// Gonum returns a copy for gonum's routines.
func (m *Matrix) Gonum() *mat.Dense {
	if len(m.Data) == 0 {
		return &mat.Dense{}
	}
	data := make([]float64, len(m.Data))
	for i, v := range m.Data {
		data[i] = float64(v)
	}
	return mat.NewDense(m.Rows, m.Cols, data)
}

// GobEncode lets the cache write a matrix at the speed of a copy.
func (m *Matrix) GobEncode() ([]byte, error) {
	b := make([]byte, 16, 16+4*len(m.Data))
	binary.NativeEndian.PutUint64(b, uint64(m.Rows))
	binary.NativeEndian.PutUint64(b[8:], uint64(m.Cols))
	return append(b, kernel.Bytes(m.Data)...), nil
}

// GobDecode reads what GobEncode wrote.
func (m *Matrix) GobDecode(b []byte) error {
	if len(b) >= 16 {
		rows, cols := binary.NativeEndian.Uint64(b), binary.NativeEndian.Uint64(b[8:])
		if rows < 1<<31 && cols < 1<<31 && 4*rows*cols == uint64(len(b)-16) {
			*m = *New(int(rows), int(cols))
			copy(kernel.Bytes(m.Data), b[16:])
			return nil
		}
	}
	return errors.New("the stored matrix is not as long as its sizes say")
}
