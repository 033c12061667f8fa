package fingerprint

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"math"
	"reflect"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/mapped"
)

// A Sum is a fingerprint. The zero Sum stands for something that has none.
type Sum struct{ hex string }

// Valid reports whether s stands for something.
func (s Sum) Valid() bool { return s != Sum{} }

// String returns 32 hexadecimal digits, or nothing.
func (s Sum) String() string { return s.hex }

// Of hashes the parts by content, through pointers and interfaces, with the code of their types. It leaves out
// fields tagged `cache:"-"`. The error says what could change without a trace in the sum.
func Of(parts ...any) (Sum, error) {
	h := newHasher()
	if err := h.value(reflect.ValueOf(parts), place{}); err != nil {
		return Sum{}, err
	}
	return h.sum(), nil
}

// Versioned wraps a value whose source cannot be read, with a text that its author changes along with the code.
type Versioned struct {
	Text  string
	Value any
}

// Version returns the text.
func (v Versioned) Version() string { return v.Text }

// Fields hashes each field of a struct, or of a pointer to one, but for the memory of the slices in state.
func Fields(value any, state [][]float32) map[string]Sum {
	v, sums := reflect.Indirect(reflect.ValueOf(value)), map[string]Sum{}
	if v.Kind() != reflect.Struct {
		return nil
	}
	for field, v := range v.Fields() {
		h := newHasher()
		h.masked = state
		if !scratch(field) && h.value(v, place{versioned: true}) == nil {
			sums[field.Name] = h.sum()
		}
	}
	return sums
}

func scratch(field reflect.StructField) bool { return field.Tag.Get("cache") == "-" }

// A value with a Version method says itself when its code has changed, so its source need not be seen.
type hasVersion interface{ Version() string }

type hasher struct {
	hash.Hash
	digits []byte
	types  map[reflect.Type]bool // those whose code is in the hash
	masked [][]float32
}

// A place is how a value was reached.
type place struct {
	depth     int
	versioned bool // inside a value that has a Version
}

func newHasher() *hasher { return &hasher{Hash: sha256.New(), types: map[reflect.Type]bool{}} }

func (h *hasher) sum() Sum { return Sum{hex.EncodeToString(h.Sum(nil)[:16])} }

func (h *hasher) number(n uint64) {
	h.digits = append(strconv.AppendUint(h.digits[:0], n, 16), ' ')
	h.Write(h.digits)
}

func (h *hasher) text(s string) {
	h.number(uint64(len(s)))
	h.Write([]byte(s))
}

func (h *hasher) value(v reflect.Value, at place) error {
	const deepest = 64
	if at.depth++; at.depth > deepest {
		return errors.New("it points back at itself")
	}
	kind := v.Kind()
	if (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Func || kind == reflect.Chan) && v.IsNil() {
		h.text("nil")
		return nil
	}
	if v.NumMethod() > 0 && v.CanInterface() {
		if own, ok := v.Interface().(hasVersion); ok {
			at.versioned = true
			h.text(own.Version() + Library.Whole())
		}
	}
	if t := v.Type(); t.PkgPath() != "" && !h.types[t] {
		if err := h.code(t.PkgPath(), t.Name(), at); err != nil {
			return fmt.Errorf("%v: %w", t, err)
		}
		h.types[t] = !at.versioned
	}
	return h.content(v, at)
}

func (h *hasher) content(v reflect.Value, at place) error {
	switch kind := v.Kind(); {
	case v.CanInt():
		h.number(uint64(v.Int()))
	case v.CanUint():
		h.number(v.Uint())
	case v.CanFloat():
		h.number(math.Float64bits(v.Float()))
	case kind == reflect.Bool:
		h.text(strconv.FormatBool(v.Bool()))
	case kind == reflect.String:
		h.text(v.String())
	case kind == reflect.Slice || kind == reflect.Array:
		return h.list(v, at)
	case kind == reflect.Struct:
		return h.fields(v, at)
	case kind == reflect.Pointer || kind == reflect.Interface:
		h.text(v.Elem().Type().String())
		return h.value(v.Elem(), at)
	case kind == reflect.Map:
		return h.table(v, at)
	case kind == reflect.Func:
		return h.function(v, at)
	default:
		return fmt.Errorf("it holds a %v", v.Type())
	}
	return nil
}

var identifier = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

// code hashes what stands behind the name of a type or a function.
func (h *hasher) code(importPath, name string, at place) error {
	dir, ours := inLibrary(importPath)
	switch {
	case ours && dir == "internal/fingerprint":
	case ours && dir == labPackage:
		h.text(Library.Sum(labPackage + "." + identifier.FindString(name)))
	case ours:
		h.text(Library.Sum(dir))
	case at.versioned, importPath == "time", importPath == "encoding/json":
	case importPath == "main":
		cell, err := Running()
		for _, name := range identifier.FindAllString(strings.ReplaceAll(name, "main.", ""), -1) { // a generic type has several
			var sum string
			if err == nil {
				sum, err = cell.code(name)
			}
			h.text(sum)
		}
		return err
	case version(importPath) != "":
		h.text(version(importPath))
	default:
		return errNoSource
	}
	return nil
}

// declared matches the name of a function that is neither a closure nor a method, and so holds no hidden values.
var declared = regexp.MustCompile(`^((?:.*/)?[^./]+)\.([\pL\pN_]+)$`)

func (h *hasher) function(v reflect.Value, at place) error {
	name := declared.FindStringSubmatch(runtime.FuncForPC(v.Pointer()).Name())
	if name == nil {
		return errors.New("it holds a closure, whose variables cannot be seen: declare a function instead")
	}
	h.text(name[0])
	return h.code(name[1], name[2], at)
}

func (h *hasher) fields(v reflect.Value, at place) error {
	if v.Type() == reflect.TypeFor[Sum]() && v.IsZero() {
		return errors.New("a part of it has no key")
	}
	for field, v := range v.Fields() {
		if scratch(field) {
			continue
		}
		if err := h.value(v, at); err != nil {
			return err
		}
	}
	return nil
}

func (h *hasher) list(v reflect.Value, at place) error {
	h.number(uint64(v.Len()))
	if v.Type() == reflect.TypeFor[[]float32]() {
		if x := kernel.FloatsOf(v); !h.isMasked(x) {
			h.Write(mapped.Fact(x, "XXH3", func() []byte {
				sum := xxh3.Hash128(kernel.Bytes(x)).Bytes() // ten times faster than SHA-256
				return sum[:]
			}))
		}
		return nil
	}
	for i := range v.Len() {
		if err := h.value(v.Index(i), at); err != nil {
			return err
		}
	}
	return nil
}

func (h *hasher) isMasked(x []float32) bool {
	for _, state := range h.masked {
		if kernel.Within(x, state) {
			return true
		}
	}
	return false
}

// table hashes each entry on its own, since a map has no order.
func (h *hasher) table(v reflect.Value, at place) error {
	var sums []string
	for key, value := range v.Seq2() {
		entry := newHasher()
		entry.masked = h.masked
		if err := errors.Join(entry.value(key, at), entry.value(value, at)); err != nil {
			return err
		}
		sums = append(sums, entry.sum().hex)
	}
	h.text(sumOfTexts(sums...))
	return nil
}
