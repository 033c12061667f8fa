package load

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/samber/lo"
)

// A MAT file of level 5 is a header of 128 bytes and then data elements, each
// a type, a size and that many bytes. A variable is an element of type
// miMatrix, which holds further elements: flags, dimensions, name and values.
const (
	miMatrix     = 14
	miCompressed = 15
	miUTF8       = 16

	mxCell   = 1
	mxStruct = 2
	mxChar   = 4
	mxSparse = 5
	mxDouble = 6
	mxSingle = 7
	mxUint64 = 15

	logicalFlag = 0x200
	complexFlag = 0x800
	maxNesting  = 9
	maxArrays   = 1000
)

// matElements gives the storage types. MATLAB stores a double array in the
// smallest of them that holds its values.
var matElements = map[uint32]element{
	1: {kind: 'i', size: 1}, 2: {kind: 'u', size: 1}, 3: {kind: 'i', size: 2}, 4: {kind: 'u', size: 2},
	5: {kind: 'i', size: 4}, 6: {kind: 'u', size: 4}, 7: {kind: 'f', size: 4}, 9: {kind: 'f', size: 8},
	12: {kind: 'i', size: 8}, 13: {kind: 'u', size: 8},
	miUTF8: {kind: 'u', size: 1}, 17: {kind: 'u', size: 2}, 18: {kind: 'u', size: 4},
}

// isMAT4 recognises the older format by its five integers: type code, rows,
// columns, a flag for complex values, and the length of the name.
func isMAT4(head []byte) bool {
	return len(head) >= 20 && slices.ContainsFunc([]binary.ByteOrder{binary.LittleEndian, binary.BigEndian}, func(o binary.ByteOrder) bool {
		name := o.Uint32(head[16:])
		return o.Uint32(head) < 1053 && o.Uint32(head[12:]) <= 1 && name > 1 && name <= 64
	})
}

func (r *reader) readMAT(src *source) ([]*part, error) {
	arrays, err := r.listMAT(src)
	if err != nil {
		return nil, err
	}
	return r.readArrays(arrays)
}

func (r *reader) listMAT(src *source) (arrays []*array, err error) {
	content, err := r.content(src)
	if err != nil || len(content) < 128 {
		return nil, cmp.Or(err, damaged(io.EOF))
	}
	file := &matCursor{reader: r, rest: content[128:], order: lo.Ternary[binary.ByteOrder](content[126] == 'M', binary.BigEndian, binary.LittleEndian)}
	for unpacked := 0; len(file.rest) > 0; {
		c, at := file, len(content)-len(file.rest)
		if len(c.rest) >= 8 && c.order.Uint32(c.rest) == miCompressed {
			_, packed := file.next()
			c = &matCursor{reader: r, order: c.order}
			c.rest, c.err = r.content(&source{raw: func() (io.ReadCloser, error) { return zlib.NewReader(bytes.NewReader(packed)) }})
			unpacked += len(c.rest)
		}
		found, err := c.nested("", 0)
		arrays = append(arrays, filter(found, func(a *array) bool { return a.name != "" })...) // MATLAB's own workspace data has no name
		if err = cmp.Or(file.err, err, r.checkLimit("its content unpacks to", float64(unpacked))); err != nil {
			return nil, fmt.Errorf("variable at byte %d: %w", at, err)
		}
		if len(arrays) > maxArrays {
			return nil, fmt.Errorf("there are more than %d arrays; save the ones you need in a file of their own", maxArrays)
		}
	}
	return arrays, nil
}

// A matCursor walks over data elements. After the first fault it yields nothing.
type matCursor struct {
	*reader
	rest  []byte
	order binary.ByteOrder
	err   error
}

func (c *matCursor) next() (kind uint32, data []byte) {
	if c.err == nil && len(c.rest) < 8 {
		c.err = damaged(errors.New("a variable ends early"))
	}
	if c.err != nil {
		return 0, nil
	}
	kind = c.order.Uint32(c.rest)
	start, size := int64(8), int64(c.order.Uint32(c.rest[4:]))
	if kind>>16 != 0 { // up to four bytes fit inside the tag
		kind, start, size = kind&0xffff, 4, min(int64(kind>>16), 4)
	}
	if start+size > int64(len(c.rest)) {
		c.err = sizeError(start+size, int64(len(c.rest)))
		return 0, nil
	}
	data = c.rest[start : start+size]
	if size += start; kind != miCompressed {
		size = (size + 7) &^ 7
	}
	c.rest = c.rest[min(size, int64(len(c.rest))):]
	return kind, data
}

// nested parses the variable that is the next element.
func (c *matCursor) nested(name string, depth int) ([]*array, error) {
	kind, body := c.next()
	if kind != miMatrix {
		c.err = cmp.Or(c.err, damaged(fmt.Errorf("an element of type %d stands where a variable should", kind)))
	}
	if c.err != nil || len(body) == 0 {
		return nil, c.err
	}
	return parseMATVariable(&matCursor{reader: c.reader, rest: body, order: c.order}, name, depth+1)
}

// parseMATVariable returns one array, or for a struct one for each field,
// named "variable.field".
func parseMATVariable(c *matCursor, name string, depth int) ([]*array, error) {
	_, flagBytes := c.next()
	_, dimBytes := c.next()
	_, nameBytes := c.next()
	if c.err != nil {
		return nil, c.err
	}
	if len(flagBytes) < 4 || len(dimBytes) > 4*maxAxes {
		return nil, damaged(errors.New("a variable has no valid flags or dimensions"))
	}
	flags := c.order.Uint32(flagBytes)
	class := flags & 0xff
	a := &array{name: name + cleanText(string(nameBytes)), columnMajor: true, matlab: true, fractions: class <= mxSingle || flags&logicalFlag != 0}
	if class > mxUint64 { // an object has its name where others have dimensions
		a.name, a.problem = name+cleanText(string(dimBytes)), errors.New("it is a MATLAB object such as a table, string or categorical; convert it with table2array, cellstr or double")
		return []*array{a}, nil
	}
	for i := range len(dimBytes) / 4 {
		a.dims = append(a.dims, int(int32(c.order.Uint32(dimBytes[4*i:]))))
	}
	_, err := byteSize(a.dims, 1)
	switch {
	case err != nil:
	case flags&complexFlag != 0:
		a.problem = errors.New("it holds complex numbers; save real(x) or abs(x)")
	case class == mxSparse:
		err = c.sparse(a, flags&logicalFlag != 0)
	case class >= mxDouble:
		at, n := c.numbers()
		if a.read, err = (func() (accessor, error) { return at, nil }), c.err; err == nil && n != product(a.dims) {
			err = damaged(fmt.Errorf("array %v needs %d values but has %d", a, product(a.dims), n))
		}
	case class == mxChar:
		c.characters(a)
	case class == mxStruct && product(a.dims) == 1 && depth < maxNesting:
		return c.fields(a.name, depth)
	case class == mxCell && depth < maxNesting:
		err = c.cells(a, depth)
	default:
		a.problem = errors.New("it is an array of structs or objects; save the numbers as a plain array")
	}
	return []*array{a}, err
}

// numbers returns the values of the next element, and how many they are.
func (c *matCursor) numbers() (accessor, int) {
	kind, data := c.next()
	e, known := matElements[kind]
	if e.order = c.order; !known {
		return nil, 0
	}
	return e.decoder(data), len(data) / e.size
}

// sparse reads a matrix that lists, column by column, the row and the value of each element that is not 0.
func (c *matCursor) sparse(a *array, logical bool) error {
	row, rows := c.numbers()
	start, starts := c.numbers()
	value, values := c.numbers()
	if logical { // MATLAB gives these values a wrong type
		value, values = func(int) float64 { return 1 }, rows
	}
	broken := damaged(fmt.Errorf("the indices of the sparse array %v do not fit it", a))
	if len(a.dims) != 2 || starts != a.dims[1]+1 {
		return broken
	}
	a.read = func() (accessor, error) {
		if err := c.checkValues(a.dims[0], a.dims[1]); err != nil {
			return nil, err
		}
		full := make([]float32, product(a.dims))
		for j, k := 0, 0; j < a.dims[1]; j++ {
			for ; float64(k) < start(j+1); k++ {
				if k >= min(rows, values) || !(row(k) >= 0 && row(k) < float64(a.dims[0])) {
					return nil, broken
				}
				full[j*a.dims[0]+int(row(k))] = float32(value(k))
			}
		}
		return func(i int) float64 { return float64(full[i]) }, nil
	}
	return c.err
}

// characters reads a char matrix as one string a row.
func (c *matCursor) characters(a *array) {
	kind, data := c.next()
	e := matElements[kind]
	e.order = c.order
	var runes []rune
	if kind == miUTF8 {
		runes = bytes.Runes(data)
	} else if at := e.decoder(data); at != nil {
		runes = lo.Times(len(data)/e.size, func(i int) rune { return rune(at(i)) })
	}
	if len(a.dims) != 2 || len(runes) != product(a.dims) || len(runes) == 0 {
		a.problem = errors.New("it is text, not numbers")
		return
	}
	rows := a.dims[0]
	a.dims = []int{rows}
	a.text = func() ([]string, error) {
		return lo.Times(rows, func(i int) string { return cleanText(string(pick(runes, lo.RangeWithSteps(i, len(runes), rows)))) }), nil
	}
}

// cells reads a cell array of strings, the usual form of text labels, or of images of one size.
func (c *matCursor) cells(a *array, depth int) error {
	var texts []string
	var images []*array
	for range product(a.dims) {
		cell, err := c.nested("", depth)
		switch {
		case err != nil:
			return err
		case len(cell) == 0, len(cell) == 1 && product(cell[0].dims) == 0:
			texts = append(texts, "")
		case len(cell) == 1 && cell[0].text != nil && product(cell[0].dims) == 1:
			text, _ := cell[0].text() // text that is in memory cannot fail
			texts = append(texts, text[0])
		case len(cell) == 1 && cell[0].read != nil && len(cell[0].dims) == 2 && (images == nil || slices.Equal(cell[0].dims, images[0].dims)):
			images = append(images, cell[0])
		}
	}
	switch product(a.dims) {
	case len(texts):
		a.text = func() ([]string, error) { return slices.Clone(texts), nil }
	case len(images):
		area, across := product(images[0].dims), len(images)
		if !a.isVector() {
			across = a.dims[0]
		}
		a.dims, a.cells, a.fractions = append(images[0].dims, across, len(images)/across), true, images[0].fractions
		a.read = func() (accessor, error) {
			if err := c.checkValues(len(images), area); err != nil {
				return nil, err
			}
			at, err := lo.MapErr(images, func(image *array, _ int) (accessor, error) { return image.read() })
			return func(i int) float64 { return at[i/area](i % area) }, err
		}
	default:
		a.problem = errors.New("its cells are not all strings, or grey images of one size; save cell2mat(x) or cat(3, x{:})")
	}
	return nil
}

func (c *matCursor) fields(name string, depth int) ([]*array, error) {
	_, width := c.next()
	_, names := c.next()
	if c.err != nil || len(width) != 4 || int32(c.order.Uint32(width)) <= 0 {
		return nil, damaged(fmt.Errorf("struct %q has no valid field names", name))
	}
	var arrays []*array
	for field := range slices.Chunk(names, int(c.order.Uint32(width))) {
		field, _, _ = bytes.Cut(field, []byte{0})
		found, err := c.nested(name+"."+cleanText(string(field)), depth)
		if err != nil {
			return nil, err
		}
		arrays = append(arrays, found...)
	}
	return arrays, nil
}
