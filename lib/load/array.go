package load

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/samber/lo"
	"github.com/x448/float16"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// An element is the type of an array's values.
type element struct {
	kind  byte // 'u'nsigned, 'i'nteger or 'f'loat
	size  int  // in bytes
	order binary.ByteOrder
}

// An accessor returns the value at a position in storage order.
type accessor func(int) float64

// An array is a named n-dimensional array from an IDX, NumPy or MAT file.
type array struct {
	name        string
	dims        []int
	columnMajor bool
	matlab      bool // from a MAT file, where examples often run along the last axis
	fractions   bool // declared as floats or booleans
	turned      bool // from one of EMNIST's files
	cells       bool // a cell array of images: their two axes, then its own two

	read    func() (accessor, error) // called only for arrays that are used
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

func product(dims []int) int { return lo.Product(dims) }

func joinDims(dims []int) string { return strings.Join(convert(dims, strconv.Itoa), "×") }

func (a *array) String() string { return fmt.Sprintf("%q (%s)", a.name, joinDims(a.dims)) }

// isVector reports whether at most one axis is longer than 1.
func (a *array) isVector() bool { return len(a.dims)-lo.Count(a.dims, 1) <= 1 }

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

// values reads the array.
func (a *array) values() (at accessor, err error) {
	if err = cmp.Or(a.problem, errors.New("it holds text, not numbers")); a.read != nil {
		at, err = a.read()
	}
	if err != nil {
		return nil, fmt.Errorf("array %q: %w", a.name, err)
	}
	return at, nil
}

func (e element) reader(read func() ([]byte, error)) func() (accessor, error) {
	return func() (accessor, error) {
		data, err := read()
		return e.decoder(data), err
	}
}

func (e element) decoder(b []byte) accessor {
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
		return func(i int) float64 { return float64(float16.Frombits(o.Uint16(b[2*i:])).Float32()) }
	case "f4":
		return func(i int) float64 { return float64(math.Float32frombits(o.Uint32(b[4*i:]))) }
	case "f8":
		return func(i int) float64 { return math.Float64frombits(o.Uint64(b[8*i:])) }
	}
	return nil
}

// A view locates every example's values in an array's storage.
type view struct {
	examples, stride    int // how many there are in a group, and how far apart they start
	groups, groupStride int // batches or classes
	height, rowStride   int
	width, columnStride int
	channels, next      int // values for a pixel, and how far apart
}

func (v view) len() int { return v.examples * v.groups }

// gather copies the examples that rows lists, or all if it is nil, into a matrix.
func (r *reader) gather(a *array, v view, rows []int) (*matrix.Matrix, error) {
	at, err := a.values()
	if err != nil {
		return nil, err
	}
	if err := r.checkValues(v.len(), v.height*v.width); err != nil {
		return nil, err
	}
	if rows == nil {
		rows = lo.Range(v.len())
	}
	pixel := at
	if v.channels >= 3 {
		pixel = func(i int) float64 { return luma(at(i), at(i+v.next), at(i+2*v.next)) }
	}
	x := matrix.New(len(rows), v.height*v.width)
	// Sixteen examples at a time keep the reads in cache whichever axis runs fastest.
	const block = 16
	for from := 0; from < len(rows); from += block {
		starts := convert(rows[from:min(from+block, len(rows))], func(i int) int { return i%v.examples*v.stride + i/v.examples*v.groupStride })
		for j := range x.Cols {
			offset := j/v.width*v.rowStride + j%v.width*v.columnStride
			for i := from; i < from+len(starts); i++ {
				value := pixel(starts[i-from] + offset)
				if math.Abs(value) > math.MaxFloat32 {
					return nil, fmt.Errorf("array %q: value %d of example %d (both counted from 1) is %g; remove that example, or write NaN for an unknown value",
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
