package kernel

import (
	"fmt"
	"unsafe"
)

// Mat is a view of a row-major matrix, or of its transpose.
type Mat struct {
	Rows, Cols int
	Stride     int // floats from one stored row to the next
	Data       []float32
	transposed bool
}

// Of views a matrix.Matrix.
func Of(m struct {
	Rows, Cols int
	Data       []float32
},
) Mat {
	if len(m.Data) < m.Rows*m.Cols {
		panic(fmt.Sprintf("a %d×%d matrix holds only %d values", m.Rows, m.Cols, len(m.Data)))
	}
	return Mat{Rows: m.Rows, Cols: m.Cols, Stride: m.Cols, Data: m.Data}
}

// padded returns a zero matrix whose rows are whole cache lines.
func padded(rows, cols int) Mat {
	stride := roundUp(cols, chunk)
	return Mat{Rows: rows, Cols: cols, Stride: stride, Data: aligned(rows * stride)}
}

// T views the transpose.
func (m Mat) T() Mat {
	m.Rows, m.Cols, m.transposed = m.Cols, m.Rows, !m.transposed
	return m
}

// Row returns row r of a matrix that is not transposed.
func (m *Mat) Row(r int) []float32 { return m.Data[r*m.Stride:][:m.Cols] }

// Block views rows×cols values from row r and column c on.
func (m *Mat) Block(r, c, rows, cols int) Mat {
	down, across := m.steps()
	return Mat{rows, cols, m.Stride, m.Data[r*down+c*across:], m.transposed}
}

func (m *Mat) steps() (down, across int) {
	if m.transposed {
		return 1, m.Stride
	}
	return m.Stride, 1
}

// AddRow adds row to every row of m.
func AddRow(m Mat, row []float32) {
	for r := range m.Rows {
		Axpy(m.Row(r), 1, row)
	}
}

// ColumnSums sets dst to the sum of the rows of m.
func ColumnSums(dst []float32, m Mat) {
	clear(dst)
	for r := range m.Rows {
		Axpy(dst, 1, m.Row(r))
	}
}

// blockwise runs an elementwise routine on rows×n values, n in whole chunks. A stride of 0 repeats a row.
func blockwise(o op, rows, n int, y []float32, yStride int, x []float32, xStride int, f0, f1 float32) {
	_, _ = y[(rows-1)*yStride+n-1], x[(rows-1)*xStride+n-1]
	run(o, &args{p: [4]unsafe.Pointer{at(y), at(x)}, ld: [4]int{4 * yStride, 4 * xStride}, rows: rows, n: n, f: [2]float32{f0, f1}})
}

// Copy sets dst, which is not transposed, to src, which may be.
func Copy(dst, src Mat) {
	if dst.Rows != src.Rows || dst.Cols != src.Cols {
		panic(fmt.Sprintf("cannot copy %d×%d values to %d×%d", src.Rows, src.Cols, dst.Rows, dst.Cols))
	}
	rows, cols := dst.Rows, dst.Cols/chunk*chunk // the part that the routines do
	if src.transposed {
		rows = rows / chunk * chunk
	}
	switch {
	case rows == 0 || cols == 0:
	case src.transposed:
		transpose(dst.Data, dst.Stride, src.Data, src.Stride, cols, rows)
	default:
		blockwise(opScale, rows, cols, dst.Data, dst.Stride, src.Data, src.Stride, 1, 0)
	}
	if rows == dst.Rows && cols == dst.Cols {
		return
	}
	down, across := src.steps()
	for r := range dst.Rows {
		from, row := cols, dst.Row(r)
		if r >= rows {
			from = 0
		}
		for c := from; c < len(row); c++ {
			row[c] = src.Data[r*down+c*across]
		}
	}
}

// transpose turns rows×cols values of src, both in whole chunks.
func transpose(dst []float32, dstStride int, src []float32, srcStride, rows, cols int) {
	_, _ = dst[(cols-1)*dstStride+rows-1], src[(rows-1)*srcStride+cols-1]
	run(opTranspose, &args{p: [4]unsafe.Pointer{at(dst), at(src)}, ld: [4]int{4 * dstStride, 4 * srcStride}, rows: rows, n: cols})
}
