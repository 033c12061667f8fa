package load

import (
	"bytes"
	"encoding/binary"
)

// exifOrientation returns the orientation, 1 to 8, that a camera recorded in a
// JPEG or PNG file. Without a readable one it returns 1, as viewers assume.
func exifOrientation(file []byte) int {
	tiff := exifBlock(file)
	if len(tiff) < 8 {
		return 1
	}
	var order binary.ByteOrder = binary.LittleEndian
	if tiff[0] == 'M' {
		order = binary.BigEndian
	}
	at := int64(order.Uint32(tiff[4:]))
	if at+2 > int64(len(tiff)) {
		return 1
	}
	const entrySize, orientationTag = 12, 0x0112
	entries := tiff[at+2:]
	for range min(int(order.Uint16(tiff[at:])), len(entries)/entrySize) {
		if value := int(order.Uint16(entries[8:])); order.Uint16(entries) == orientationTag && value >= 1 && value <= 8 {
			return value
		}
		entries = entries[entrySize:]
	}
	return 1
}

// exifBlock finds the TIFF structure in a PNG's eXIf chunk or a JPEG's APP1 segment.
func exifBlock(file []byte) []byte {
	if rest, ok := bytes.CutPrefix(file, []byte("\x89PNG\r\n\x1a\n")); ok {
		for len(rest) >= 12 {
			size := int64(binary.BigEndian.Uint32(rest))
			if size+12 > int64(len(rest)) {
				return nil
			}
			if string(rest[4:8]) == "eXIf" {
				return rest[8 : 8+size]
			}
			rest = rest[size+12:]
		}
		return nil
	}
	const app1, startOfScan = 0xe1, 0xda
	rest, ok := bytes.CutPrefix(file, []byte("\xff\xd8"))
	for ok && len(rest) >= 4 && rest[0] == 0xff && rest[1] != startOfScan {
		end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if end < 4 || end > len(rest) {
			return nil
		}
		if tiff, ok := bytes.CutPrefix(rest[4:end], []byte("Exif\x00\x00")); ok && rest[1] == app1 {
			return tiff
		}
		rest = rest[end:]
	}
	return nil
}

// orient undoes an EXIF orientation. Those from 5 swap rows and columns.
func (p *picture) orient(orientation int) {
	h, w := p.shape.Height, p.shape.Width
	swap := orientation >= 5
	flipColumns := orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8
	flipRows := orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7
	upright := make([]float32, len(p.pixels))
	for i, v := range p.pixels {
		y, x := i/w, i%w
		if flipRows {
			y = h - 1 - y
		}
		if flipColumns {
			x = w - 1 - x
		}
		if swap {
			upright[x*h+y] = v
		} else {
			upright[y*w+x] = v
		}
	}
	p.pixels = upright
	if swap {
		p.shape.Height, p.shape.Width = w, h
	}
}
