package load

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// An element is the type of an array's values.
type element struct {
	kind  byte // 'u'nsigned, 'i'nteger or 'f'loat
	size  int  // in bytes
	order binary.ByteOrder
}

// An array is a named n-dimensional array from an IDX, NumPy or MAT file.
type array struct {
	name        string
	dims        []int
	element     element
	columnMajor bool
	matlab      bool // from a MAT file, where examples often run along the last axis
	bytes       bool // declared as uint8
	turned      bool // from one of EMNIST's files

	read    func() ([]byte, error) // called only for arrays that are used
	text    func() ([]string, error)
	problem error // why it is of no use, if it has neither numbers nor text
}

// byteSize returns the size of an array's values, or an error for sizes that
// no file has.
func byteSize(dims []int, elementSize int) (int64, error) {
	size := float64(elementSize)
	for _, d := range dims {
		if size *= float64(max(d, 1)); d < 0 || size > 1<<53 {
			return 0, fmt.Errorf("its header claims the impossible size %s, far more than the file holds", joinDims(dims))
		}
	}
	return int64(product(dims)) * int64(elementSize), nil
}

func product(dims []int) int {
	n := 1
	for _, d := range dims {
		n *= d
	}
	return n
}

func joinDims(dims []int) string {
	texts := make([]string, len(dims))
	for i, d := range dims {
		texts[i] = strconv.Itoa(d)
	}
	return strings.Join(texts, "×")
}

func (a *array) String() string { return fmt.Sprintf("%q (%s)", a.name, joinDims(a.dims)) }

// nameErrors makes a failure to read the values say where they are.
func (a *array) nameErrors(place string) {
	if read := a.read; read != nil {
		a.read = func() ([]byte, error) {
			data, err := read()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", place, err)
			}
			return data, nil
		}
	}
}

// isVector reports whether at most one axis is longer than 1.
func (a *array) isVector() bool {
	long := 0
	for _, d := range a.dims {
		if d != 1 {
			long++
		}
	}
	return long <= 1
}

// strides returns how many elements apart the neighbours along each axis lie.
func (a *array) strides() []int {
	strides := make([]int, len(a.dims))
	for i := range a.dims {
		if a.columnMajor {
			strides[i] = product(a.dims[:i])
		} else {
			strides[i] = product(a.dims[i+1:])
		}
	}
	return strides
}

// values reads the array and returns a function from a position in storage
// order to the value there.
func (a *array) values() (func(int) float64, error) {
	if a.read == nil {
		if a.problem != nil {
			return nil, fmt.Errorf("array %q: %w", a.name, a.problem)
		}
		return nil, fmt.Errorf("array %q holds text, not numbers", a.name)
	}
	data, err := a.read()
	if err != nil {
		return nil, err
	}
	return a.element.decoder(data), nil
}

func (e element) decoder(b []byte) func(int) float64 {
	o := e.order
	switch string(e.kind) + strconv.Itoa(e.size) {
	case "u1":
		return func(i int) float64 { return float64(b[i]) }
	case "i1":
		return func(i int) float64 { return float64(int8(b[i])) }
	case "u2":
		return func(i int) float64 { return float64(o.Uint16(b[2*i:])) }
	case "i2":
		return func(i int) float64 { return float64(int16(o.Uint16(b[2*i:]))) }
	case "u4":
		return func(i int) float64 { return float64(o.Uint32(b[4*i:])) }
	case "i4":
		return func(i int) float64 { return float64(int32(o.Uint32(b[4*i:]))) }
	case "u8":
		return func(i int) float64 { return float64(o.Uint64(b[8*i:])) }
	case "i8":
		return func(i int) float64 { return float64(int64(o.Uint64(b[8*i:]))) }
	case "f2":
		return func(i int) float64 { return halfFloat(o.Uint16(b[2*i:])) }
	case "f4":
		return func(i int) float64 { return float64(math.Float32frombits(o.Uint32(b[4*i:]))) }
	case "f8":
		return func(i int) float64 { return math.Float64frombits(o.Uint64(b[8*i:])) }
	}
	return nil
}

// halfFloat decodes IEEE 754 binary16. Infinities come out as NaN, which is
// refused just the same.
func halfFloat(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch exponent {
	case 0:
		return sign * math.Ldexp(fraction, -24)
	case 31:
		return math.NaN()
	}
	return sign * math.Ldexp(1024+fraction, exponent-25)
}

// A view locates every example's values in an array's storage.
type view struct {
	examples, stride    int // how many there are, and how far apart they start
	height, rowStride   int
	width, columnStride int
	channels, next      int // values for a pixel, and how far apart
}

// gather copies the examples that rows lists, or all if it is nil, into a matrix.
func (r *reader) gather(a *array, v view, rows []int) (*matrix.Matrix, error) {
	at, err := a.values()
	if err != nil {
		return nil, err
	}
	if err := r.checkValues(v.examples, v.height*v.width); err != nil {
		return nil, err
	}
	if rows == nil {
		rows = sequence(v.examples)
	}
	pixel := at
	if v.channels >= 3 {
		pixel = func(i int) float64 { return luma(at(i), at(i+v.next), at(i+2*v.next)) }
	}
	x := matrix.New(len(rows), v.height*v.width)
	// Sixteen examples at a time keep the reads in cache whichever axis runs fastest.
	const block = 16
	for from := 0; from < len(rows); from += block {
		for j := range x.Cols {
			offset := j/v.width*v.rowStride + j%v.width*v.columnStride
			for i := from; i < min(from+block, len(rows)); i++ {
				value := pixel(rows[i]*v.stride + offset)
				if !(math.Abs(value) <= math.MaxFloat32) {
					return nil, fmt.Errorf("array %q: value %d of example %d (both counted from 1) is %g; fill in or remove missing and infinite values",
						a.name, j+1, rows[i]+1, value)
				}
				x.Data[i*x.Cols+j] = float32(value)
			}
		}
	}
	return x, nil
}

// luma is the grey of a colour by ITU-R BT.601. It leaves a grey as it is.
func luma(red, green, blue float64) float64 {
	return green + 0.299*(red-green) + 0.114*(blue-green)
}

func sequence(n int) []int {
	s := make([]int, n)
	for i := range s {
		s[i] = i
	}
	return s
}
