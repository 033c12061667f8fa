package load

import (
	"bytes"

	"github.com/samber/lo"

	"github.com/bep/imagemeta"
)

// exifOrientation returns the orientation, 1 to 8, that a camera recorded in a
// JPEG or PNG file. Without a readable one it returns 1, as viewers assume.
func exifOrientation(file []byte) int {
	orientation := 1
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: bytes.NewReader(file), Sources: imagemeta.EXIF, ImageFormat: lo.Ternary(bytes.HasPrefix(file, []byte("\xff")), imagemeta.JPEG, imagemeta.PNG),
		HandleTag: func(tag imagemeta.TagInfo) error {
			if value, _ := tag.Value.(uint16); tag.Tag == "Orientation" && tag.Namespace == "IFD0" && value >= 1 && value <= 8 {
				orientation = int(value)
			}
			return nil
		},
	})
	return orientation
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
