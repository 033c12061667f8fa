package load

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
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
	mxUint8  = 9
	mxUint64 = 15

	complexFlag = 0x800
	maxNesting  = 8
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

func (r *reader) listMAT(src *source) ([]*array, error) {
	content, err := r.seekable(src)
	if err != nil {
		return nil, err
	}
	var header [128]byte
	if _, err := content.ReadAt(header[:], 0); err != nil {
		return nil, damaged(err)
	}
	var order binary.ByteOrder = binary.LittleEndian
	if header[126] == 'M' {
		order = binary.BigEndian
	}
	var arrays []*array
	for at := int64(len(header)); at < content.Size(); {
		body, size, err := r.readMATVariable(content, at, order)
		if err == nil {
			var found []*array
			found, err = parseMATVariable(&matCursor{rest: body, order: order}, "", 0)
			arrays = append(arrays, filter(found, func(a *array) bool { return a.name != "" })...) // MATLAB's own workspace data has no name
		}
		if err == nil && len(arrays) > maxArrays {
			err = fmt.Errorf("there are more than %d arrays; save the ones you need in a file of their own", maxArrays)
		}
		if err != nil {
			return nil, fmt.Errorf("variable at byte %d: %w", at, err)
		}
		at += size
	}
	return arrays, nil
}

// readMATVariable returns the content of the miMatrix element at an offset,
// unpacked, and the bytes that it takes in the file.
func (r *reader) readMATVariable(file *io.SectionReader, at int64, order binary.ByteOrder) ([]byte, int64, error) {
	var tag [8]byte
	if _, err := file.ReadAt(tag[:], at); err != nil {
		return nil, 0, damaged(err)
	}
	stored := int64(order.Uint32(tag[4:]))
	if at+8+stored > file.Size() {
		return nil, 0, sizeError(at+8+stored, file.Size())
	}
	s := stream{stored: 8 + stored, open: func() (io.Reader, error) { return io.NewSectionReader(file, at, 8+stored), nil }}
	if order.Uint32(tag[:]) == miCompressed {
		s.packed = true
		s.open = func() (io.Reader, error) {
			return zlib.NewReader(bufio.NewReader(io.NewSectionReader(file, at+8, stored)))
		}
		in, err := s.open()
		if err == nil {
			_, err = io.ReadFull(in, tag[:])
		}
		if err != nil {
			return nil, 0, damaged(err)
		}
	}
	if kind := order.Uint32(tag[:]); kind != miMatrix {
		return nil, 0, damaged(fmt.Errorf("an element of type %d stands where a variable should", kind))
	}
	body, err := r.unpack(s, 8, int64(order.Uint32(tag[4:])))
	return body, 8 + stored, err
}

// A matCursor walks over data elements. After the first fault it yields nothing.
type matCursor struct {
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
		c.err = damaged(fmt.Errorf("an element claims %d bytes where %d are left", size, int64(len(c.rest))-start))
		return 0, nil
	}
	data = c.rest[start : start+size]
	c.rest = c.rest[min((start+size+7)&^7, int64(len(c.rest))):]
	return kind, data
}

// nested parses the variable that is the next element: a cell or a field.
func (c *matCursor) nested(name string, depth int) ([]*array, error) {
	_, body := c.next()
	if c.err != nil || len(body) == 0 {
		return nil, c.err
	}
	return parseMATVariable(&matCursor{rest: body, order: c.order}, name, depth+1)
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
	a := &array{name: name + cleanText(string(nameBytes)), columnMajor: true, matlab: true, bytes: class == mxUint8}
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
		a.problem = errors.New("it is sparse; save full(x)")
	case class >= mxDouble:
		err = c.numbers(a)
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

func (c *matCursor) numbers(a *array) error {
	kind, data := c.next()
	if c.err != nil {
		return c.err
	}
	a.element = matElements[kind]
	a.element.order = c.order
	if need := product(a.dims) * a.element.size; a.element.size == 0 || need != len(data) {
		return damaged(fmt.Errorf("array %v of storage type %d needs %d bytes but has %d", a, kind, need, len(data)))
	}
	a.read = func() ([]byte, error) { return data, nil }
	return nil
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
		for i := range len(data) / e.size {
			runes = append(runes, rune(at(i)))
		}
	}
	if len(a.dims) != 2 || len(runes) != product(a.dims) || len(runes) == 0 {
		a.problem = errors.New("it is text, not numbers")
		return
	}
	rows := a.dims[0]
	a.dims = []int{rows}
	a.text = func() ([]string, error) {
		texts := make([]string, rows)
		for i := range texts {
			var row strings.Builder
			for j := i; j < len(runes); j += rows {
				row.WriteRune(runes[j])
			}
			texts[i] = cleanText(row.String())
		}
		return texts, nil
	}
}

// cells reads a cell array of strings, the usual form of text labels.
func (c *matCursor) cells(a *array, depth int) error {
	var texts []string
	for range product(a.dims) {
		cell, err := c.nested("", depth)
		if err != nil {
			return err
		}
		switch {
		case len(cell) == 0, len(cell) == 1 && product(cell[0].dims) == 0:
			texts = append(texts, "")
		case len(cell) == 1 && cell[0].text != nil && product(cell[0].dims) == 1:
			text, _ := cell[0].text() // text that is in memory cannot fail
			texts = append(texts, text[0])
		default:
			a.problem = errors.New("it is a cell array; save cell2mat(x) or cat(3, x{:})")
			return nil
		}
	}
	a.text = func() ([]string, error) { return slices.Clone(texts), nil }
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
