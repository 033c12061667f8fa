// Package mapped keeps large data sets in files, and maps them into memory, so that a cell which
// finds its result in the cache need not unpack, copy or hash its data.
//
// A mapping is private: a program may write to it as to any slice, and neither the file nor another mapping changes.
// The system knows which pages were written to. Facts about the values, such as their hash, are remembered only for
// pages that were not, so changed data can never pass for the original. Where the system cannot say, nothing is mapped.
package mapped

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
)

// Ending is that of this package's files.
const Ending = ".data"

const (
	fewest = 1 << 20 // values; a smaller set is quicker to make than to find
	most   = 16      // mappings in one process, which are never given back
)

// A Folder is where the files are kept.
type Folder struct {
	Dir   string
	Code  func() string // names the code that makes the values
	Write func(path string, content ...[]byte) error
}

var state struct {
	sync.Mutex
	folder  *Folder
	regions []*region
}

// A region is one mapping of a file, which holds the values and then their checksum.
type region struct {
	path     string
	values   []float32
	checksum [16]byte
	verified bool
}

// Use has this process keep its data sets in a folder from now on. With nil it keeps none, which is how it starts.
func Use(folder *Folder) {
	state.Lock()
	defer state.Unlock()
	state.folder, state.regions = folder, nil
}

func current() (*Folder, []*region) {
	state.Lock()
	defer state.Unlock()
	return state.folder, state.regions
}

func (f *Folder) path(name string) string {
	return filepath.Join(f.Dir, fmt.Sprintf("%x%s", xxh3.HashString128(name).Bytes(), Ending))
}

// Floats returns the n values that compute returns. The recipe must name all that they depend on, apart from the code.
func Floats(recipe string, n int, compute func() ([]float32, error)) ([]float32, error) {
	folder, regions := current()
	if folder == nil || !supported() || n < fewest || len(regions) >= most {
		return compute()
	}
	path := folder.path(folder.Code() + recipe)
	if values := open(path, n); values != nil {
		return values, nil
	}
	values, err := compute()
	if err != nil {
		return nil, err
	}
	checksum := xxh3.Hash128(kernel.Bytes(values)).Bytes()
	if folder.Write(path, kernel.Bytes(values), checksum[:]) == nil { // a full disk costs time, and nothing else
		if kept := open(path, n); kept != nil {
			return kept, nil
		}
	}
	return values, nil
}

// Derive is Floats for as many values as x has, which are made from x alone.
func Derive(x []float32, recipe string, compute func() []float32) []float32 {
	name, known := nameOf(x)
	if !known {
		return compute()
	}
	values, _ := Floats(name+recipe, len(x), func() ([]float32, error) { return compute(), nil })
	return values
}

func open(path string, n int) []float32 {
	memory := mapFile(path, 4*n+16)
	if memory == nil {
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // marks it as used
	r := &region{path: path, values: kernel.Floats(memory[:4*n]), checksum: [16]byte(memory[4*n:])}
	state.Lock()
	defer state.Unlock()
	state.regions = append(state.regions, r)
	return r.values
}

// nameOf names x by its content, if it lies in a mapping and has not been written to.
func nameOf(x []float32) (name string, known bool) {
	if len(x) < fewest {
		return "", false
	}
	_, regions := current()
	i := slices.IndexFunc(regions, func(r *region) bool { return kernel.Within(x, r.values) })
	if i < 0 || written(kernel.Bytes(x)) {
		return "", false
	}
	return fmt.Sprintf("%x[%d+%d] ", regions[i].checksum, kernel.Address(kernel.Bytes(x))-kernel.Address(kernel.Bytes(regions[i].values)), len(x)), true
}

// Fact returns what compute finds out about the values x. It must depend on those alone, and what says which fact it is.
func Fact(x []float32, what string, compute func() []byte) []byte {
	name, known := nameOf(x)
	if !known {
		return compute()
	}
	folder, _ := current()
	seal := func(fact []byte) []byte { return fmt.Appendf(nil, "%016x", xxh3.HashString(name+what+string(fact))) }
	path := folder.path(folder.Code() + name + what)
	if file, err := os.ReadFile(path); err == nil && len(file) >= 16 && bytes.Equal(file[:16], seal(file[16:])) {
		return file[16:]
	}
	fact := compute()
	if Verify() == nil {
		_ = folder.Write(path, seal(fact), fact) // it only saves time
	}
	return fact
}

// Verify reads each mapped file once, and returns an error if one has been damaged. Call it before computing a result to keep.
func Verify() error {
	state.Lock()
	defer state.Unlock()
	for _, r := range state.regions {
		if r.verified || written(kernel.Bytes(r.values)) { // the latter is known by its own hash
			continue
		}
		if r.verified = xxh3.Hash128(kernel.Bytes(r.values)).Bytes() == r.checksum; !r.verified {
			_ = os.Remove(r.path) // if it stays, so does this error
			return errors.New("the cache's copy of the data was damaged: run the same again, and it is made anew")
		}
	}
	return nil
}
