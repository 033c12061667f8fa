package store

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/boltzlab/boltzlab/lib"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
)

// A Key names a computation by everything that its result depends on.
// The zero Key names a computation that cannot be cached.
type Key struct{ sum string }

// NewKey hashes the parts by content, through pointers and interfaces, together with the library's source.
//
// It returns the zero Key if a part holds the zero Key, a function, or a type from outside the library:
// the code behind those can change without a trace in the key.
func NewKey(parts ...any) Key {
	h := hasher{Hash: sha256.New()}
	h.text(lib.SourceHash())
	if !h.value(reflect.ValueOf(parts), 0) {
		return Key{}
	}
	return Key{hex.EncodeToString(h.Sum(nil)[:16])}
}

// Valid reports whether results may be stored under k.
func (k Key) Valid() bool { return k.sum != "" }

type hasher struct {
	hash.Hash
	digits []byte
}

func (h *hasher) number(n uint64) {
	h.digits = append(strconv.AppendUint(h.digits[:0], n, 16), ' ')
	h.Write(h.digits)
}

func (h *hasher) text(s string) {
	h.number(uint64(len(s)))
	h.Write([]byte(s))
}

var library = reflect.TypeFor[Key]().PkgPath()[:strings.LastIndex(reflect.TypeFor[Key]().PkgPath(), "/")+1]

func known(t reflect.Type) bool {
	path := t.PkgPath()
	return path == "" || path == "time" || path == "encoding/json" || strings.HasPrefix(path, library)
}

// value hashes v, and reports whether that captured all of it.
func (h *hasher) value(v reflect.Value, depth int) bool {
	const deepest = 64 // deeper than this is a cycle
	if !known(v.Type()) || depth > deepest || v.Type() == reflect.TypeFor[Key]() && v.IsZero() {
		return false
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		h.number(uint64(v.Int()))
	case v.CanUint():
		h.number(v.Uint())
	case v.CanFloat():
		h.text(strconv.FormatFloat(v.Float(), 'x', -1, 64))
	case kind == reflect.Bool:
		h.text(strconv.FormatBool(v.Bool()))
	case kind == reflect.String:
		h.text(v.String())
	case kind == reflect.Slice || kind == reflect.Array:
		return h.list(v, depth)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if !h.value(v.Field(i), depth+1) {
				return false
			}
		}
	case v.IsZero():
		h.text("nil")
	case kind == reflect.Pointer || kind == reflect.Interface:
		h.text(v.Elem().Type().String())
		return h.value(v.Elem(), depth+1)
	case kind == reflect.Map:
		return h.table(v, depth)
	default:
		return false
	}
	return true
}

func (h *hasher) list(v reflect.Value, depth int) bool {
	h.number(uint64(v.Len()))
	if v.Type() == reflect.TypeFor[[]float32]() && v.CanInterface() {
		h.Write(kernel.Bytes(v.Interface().([]float32)))
		return true
	}
	for i := range v.Len() {
		if !h.value(v.Index(i), depth+1) {
			return false
		}
	}
	return true
}

// table hashes each entry on its own and sorts the hashes, since a map has no order.
func (h *hasher) table(v reflect.Value, depth int) bool {
	var sums []string
	for key, value := range v.Seq2() {
		entry := hasher{Hash: sha256.New()}
		if !entry.value(key, depth+1) || !entry.value(value, depth+1) {
			return false
		}
		sums = append(sums, fmt.Sprintf("%x", entry.Sum(nil)))
	}
	slices.Sort(sums)
	h.text(strings.Join(sums, " "))
	return true
}
