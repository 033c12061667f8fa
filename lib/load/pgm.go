package load

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

// Netpbm's grey (P2 as text, P5 as bytes) and colour (P3, P6) images are a magic word, the width,
// the height and the value of white, and then the pixels.
var (
	pgmHeader  = regexp.MustCompile(`^P[2356]` + strings.Repeat(`(?:\s|#.*\n)+0*([1-9]\d{0,8})`, 3) + `\s`)
	pgmComment = regexp.MustCompile(`#.*`)
)

func (r *reader) decodePGM(file []byte) (*picture, error) {
	header := pgmHeader.FindSubmatch(file)
	if header == nil || atoi(header[3]) > 0xffff {
		return nil, errors.New("its PGM header lacks a valid width, height or largest value")
	}
	w, h, white, rest := atoi(header[1]), atoi(header[2]), atoi(header[3]), file[len(header[0]):]
	channels, e := 1, element{'u', 1 + min(white>>8, 1), binary.BigEndian}
	if file[1] == '3' || file[1] == '6' {
		channels = 3
		r.notef(colourNote)
	}
	n, at := h*w*channels, e.decoder(rest)
	switch size := n * e.size; {
	case file[1] <= '3':
		values := bytes.Fields(pgmComment.ReplaceAll(rest, nil))
		if at = func(i int) float64 { return float64(atoi(values[i])) }; len(values) != n {
			return nil, fmt.Errorf("it has %d values, where its header says %d", len(values), n)
		}
	case len(rest) == size+1 && bytes.HasPrefix(file[len(header[0])-1:], []byte("\r\n")):
		at = e.decoder(rest[1:])
	case size > len(rest) || len(bytes.TrimSpace(rest[size:])) > 0:
		return nil, sizeError(int64(len(header[0])+size), int64(len(file)))
	}
	pic := &picture{pixels: make([]float32, h*w), shape: dataset.Shape{Height: h, Width: w}, white: float32(white)}
	for i := range pic.pixels {
		red, green, blue := at(i*channels), at(i*channels+channels/2), at(i*channels+channels-1)
		if min(red, green, blue) < 0 || max(red, green, blue) > float64(white) {
			return nil, fmt.Errorf("the pixel in row %d, column %d is not a number between 0 and %d", i/w+1, i%w+1, white)
		}
		pic.pixels[i] = float32(luma(red, green, blue) / float64(white))
	}
	return pic, nil
}

// atoi returns −1 for what is not a whole number.
func atoi[T string | []byte](text T) int {
	if n, err := strconv.Atoi(string(text)); err == nil {
		return n
	}
	return -1
}
