// Package kernel holds the arithmetic that training spends its time in.
//
// Every routine exists in plain Go (twins.go) and, written by ./gen, for AVX2,
// AVX-512 and NEON. The best set is chosen at start-up; BOLTZLAB_KERNELS names
// another. Nothing here allocates once warm, and the order of every sum depends
// on the sizes alone, so one set gives the same bits on any number of threads.
package kernel

//go:generate go run ./gen

import (
	"fmt"
	"os"
	"reflect"
	"unsafe"
)

// chunk is the floats in the widest vector, and in a cache line. Routines work on whole chunks.
const chunk = 16

// args is what every routine takes. gen/machine.go knows this layout.
type args struct {
	p       [4]unsafe.Pointer
	ld      [4]int // bytes from one row to the next
	rows, n int    // both at least 1
	mask    uint64
	f       [2]float32
	fetch   unsafe.Pointer // where a tile starts to ask the cache: see fetch.go
	step    int            // the bytes by which that moves on
}

type op int

const (
	opScale op = iota
	opAxpby
	opMul
	opSigmoid
	opSigmoidGrad
	opExp
	opExpOfMinusAbs
	opSoftplus
	opSumExp
	opDot
	opAdam
	opUniform
	opBernoulli
	opTranspose
	opPair
	opAddFixed
	opSample                     // + chunks − 1, up to 4 chunks
	opAddRows  = opSample + 4    // + chunks − 1, up to 8 chunks or 16 vectors
	opTile     = opAddRows + 8   // + 6·(vectors − 1) + rows − 1
	opPairTile = opTile + 24     // the same, on pairs of bfloat16
	opCount    = opPairTile + 24 // the assembly sizes its tables by it
)

// A set is one implementation of all the routines.
type set struct {
	name        string
	lanes       int  // floats in a vector
	tileVectors int  // vectors across a GEMM tile
	pairs       bool // whether RoundedGemm multiplies in bfloat16
}

var (
	plainGo = set{"go", 16, 4, false}
	active  = choose(os.Getenv("BOLTZLAB_KERNELS"))
)

func choose(name string) set {
	sets := append(vectorSets(), plainGo)
	for _, s := range sets {
		if s.name == name {
			return s
		}
	}
	if name != "" {
		fmt.Fprintf(os.Stderr, "BOLTZLAB_KERNELS=%s is not a kernel set of this processor; using %s\n", name, sets[0].name)
	}
	return sets[0]
}

// Name returns the kernel set in use: avx512bf16, avx512, avx2, neon or go.
func Name() string { return active.name }

func at(x []float32) unsafe.Pointer { return unsafe.Pointer(&x[0]) }

func roundUp(n, to int) int { return ceilDiv(n, to) * to }
func ceilDiv(n, by int) int { return (n + by - 1) / by }

// aligned returns n zeros that start on a cache line: a load across two lines costs double.
func aligned(n int) []float32 {
	x := Zeros(n + chunk)
	skip := int(-uintptr(at(x)) % (4 * chunk) / 4)
	return x[skip : skip+n : skip+n]
}

// Bytes returns the memory of x, without a copy. Every processor that Go runs this on stores floats alike
// except the big-endian ones, so this serves hashes and caches, not files that are handed on.
func Bytes(x []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(x))), 4*len(x))
}

// Floats is the reverse of Bytes, for memory that starts at a multiple of four.
func Floats(b []byte) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/4)
}

// Address returns where b starts.
func Address(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

// FloatsOf returns the []float32 that v holds, even if it came from an unexported field.
func FloatsOf(v reflect.Value) []float32 { return unsafe.Slice((*float32)(v.UnsafePointer()), v.Len()) }

// Within reports whether x is a part of whole, and not empty.
func Within(x, whole []float32) bool {
	if len(x) == 0 || len(x) > len(whole) {
		return false
	}
	return uintptr(at(x))-uintptr(at(whole)) <= uintptr(4*(len(whole)-len(x)))
}
