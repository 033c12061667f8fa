package load

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

// decodePGM reads Netpbm's grey (P2 as text, P5 as bytes) and colour (P3, P6)
// images: a magic word, width, height and the value of white, then the pixels.
func (r *reader) decodePGM(file []byte) (*picture, error) {
	kind, rest := file[1], file[2:]
	var header [3]int
	for i := range header {
		if header[i], rest = pgmNumber(rest); header[i] <= 0 {
			return nil, errors.New("its PGM header lacks a valid width, height or largest value")
		}
	}
	w, h, white := header[0], header[1], header[2]
	if white > 0xffff {
		return nil, fmt.Errorf("its PGM header gives %d for white, above the format's 65535", white)
	}
	channels, size := 1, 1
	if kind == '3' || kind == '6' {
		channels = 3
		r.notef(colourNote)
	}
	plain := kind == '2' || kind == '3'
	if white > 0xff || plain { // as text a value takes at least a digit and a space
		size = 2
	}
	need := int64(h) * int64(w) * int64(channels*size)
	if !plain {
		if bytes.HasPrefix(rest, []byte("\r\n")) && int64(len(rest)) == need+2 {
			rest = rest[1:]
		}
		rest = rest[min(1, len(rest)):]
	}
	if held := int64(len(rest)); need > held || !plain && len(bytes.TrimSpace(rest[need:])) > 0 {
		return nil, sizeError(int64(len(file))-held+need, int64(len(file)))
	}
	if err := r.checkValues(1, h*w); err != nil {
		return nil, err
	}
	at := element{'u', size, binary.BigEndian}.decoder(rest)
	if plain {
		at = func(int) float64 {
			var v int
			v, rest = pgmNumber(rest)
			return float64(v)
		}
	}
	pic := &picture{pixels: make([]float32, h*w), shape: dataset.Shape{Height: h, Width: w}, white: float32(white)}
	for i := range pic.pixels {
		var rgb [3]float64
		for c := range channels {
			if rgb[c] = at(i*channels + c); rgb[c] < 0 || rgb[c] > float64(white) {
				return nil, fmt.Errorf("the pixel in row %d, column %d is missing or not between 0 and %d", i/w+1, i%w+1, white)
			}
		}
		if channels == 3 {
			rgb[0] = luma(rgb[0], rgb[1], rgb[2])
		}
		pic.pixels[i] = float32(rgb[0] / float64(white))
	}
	if extra, _ := pgmNumber(rest); plain && extra >= 0 {
		return nil, fmt.Errorf("it has more values than the %d×%d pixels of its header", h, w)
	}
	return pic, nil
}

// pgmNumber reads the next number after any space and comments, or returns -1.
func pgmNumber(text []byte) (n int, rest []byte) {
	for {
		if text = bytes.TrimLeft(text, " \t\r\n\v\f"); !bytes.HasPrefix(text, []byte("#")) {
			break
		}
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	digits := 0
	for ; digits < len(text) && isDigit(text[digits]); digits++ {
		n = 10*n + int(text[digits]-'0')
	}
	if digits == 0 || digits > 9 {
		return -1, text
	}
	return n, text[digits:]
}
