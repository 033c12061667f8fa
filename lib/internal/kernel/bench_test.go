package kernel

import (
	"testing"
)

// These benchmarks run each routine on data that sits in the first-level cache: the most that it can do.

func BenchmarkTile(b *testing.B) {
	const depth = 128
	width := active.lanes * active.tileVectors
	a, right, c := padded(tileRows, depth), padded(depth, width), padded(tileRows, width)
	for b.Loop() {
		tiles(opTile, c.Data, width, 1, &a, right.Data, width, width, 1, nextLines{})
	}
	perSecond(b, 2*tileRows*depth*width, "GFLOP/s")
}

func BenchmarkAddRows(b *testing.B) {
	const rows = 10
	w, y, words := padded(64, panelCols), padded(rows, panelCols), make([]uint64, rows)
	for r := range words {
		words[r] = 0x1111111111111111 << (r % 4)
	}
	for b.Loop() {
		addRows(y.Data, panelCols, w.Data, panelCols, words, panelCols, nextRows{})
	}
	perSecond(b, 4*rows*16*panelCols, "GB/s")
}

func BenchmarkTranspose(b *testing.B) {
	from, to := padded(64, 64), padded(64, 64)
	for b.Loop() {
		Copy(to, from.T())
	}
	perSecond(b, 4*64*64, "GB/s")
}

func BenchmarkSigmoid(b *testing.B) {
	x := aligned(4096)
	for b.Loop() {
		Sigmoid(x)
	}
	perSecond(b, len(x), "G/s")
}

func BenchmarkDraw(b *testing.B) {
	x := NewBatch(64, 64)
	for b.Loop() {
		x.Draw(1)
	}
	perSecond(b, 64*64, "G/s")
}

func perSecond(b *testing.B, work int, unit string) {
	b.ReportMetric(float64(work)*float64(b.N)/b.Elapsed().Seconds()/1e9, unit)
}
