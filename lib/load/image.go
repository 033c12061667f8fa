package load

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg" // registers the decoder
	_ "image/png"  // registers the decoder
	"regexp"

	_ "golang.org/x/image/bmp" // registers the decoder

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A picture is one image in grey, from 0 for black to 1 for white.
type picture struct {
	pixels []float32
	shape  dataset.Shape
	white  float32 // the file's value for white
}

var pgmStart = regexp.MustCompile(`^P[2356]\s+(#.*\s+)*\d+\s`)

func isImage(head []byte) bool {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	return starts("\x89PNG") || starts("\xff\xd8\xff") || pgmStart.Match(head) ||
		starts("BM") && len(head) > 18 && string(head[6:10]) == "\x00\x00\x00\x00"
}

// readImage reads a single picture as a data set of one example.
func (r *reader) readImage(src *source) ([]*part, error) {
	pic, err := r.decodePicture(src)
	if err != nil {
		return nil, err
	}
	r.notef("This is a single image; give its folder to read all the images there.")
	return []*part{{x: &matrix.Matrix{Rows: 1, Cols: len(pic.pixels), Data: pic.pixels}, shape: pic.shape, white: pic.white}}, nil
}

func (r *reader) decodePicture(src *source) (*picture, error) {
	if src.problem != nil {
		return nil, src.problem
	}
	file, err := r.content(src)
	if err != nil {
		return nil, err
	}
	if file[0] == 'P' {
		return r.decodePGM(file)
	}
	config, _, err := image.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return nil, undecodable(err)
	}
	// Deflate shrinks by at most 1032 to 1, and a pixel takes at least a bit.
	pixels := float64(config.Width) * float64(config.Height)
	if pixels == 0 || pixels > 8*1032*float64(len(file)) {
		return nil, fmt.Errorf("its header claims %d×%d pixels, which its %d bytes cannot hold", config.Height, config.Width, len(file))
	}
	if err := r.checkLimit(fmt.Sprintf("%d×%d pixels unpack to", config.Height, config.Width), 16*pixels); err != nil {
		return nil, err
	}
	img, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, undecodable(err)
	}
	pic := r.toGrey(img)
	if turn := exifOrientation(file); turn > 1 {
		r.notef("Images with an EXIF orientation were turned upright, as a viewer shows them.")
		pic.orient(turn)
	}
	return pic, nil
}

func undecodable(err error) error {
	return fmt.Errorf("the image cannot be decoded (%w); remove it, or save it again as PNG", err)
}

func (r *reader) toGrey(img image.Image) *picture {
	b := img.Bounds()
	pic := &picture{pixels: make([]float32, 0, b.Dx()*b.Dy()), shape: dataset.Shape{Height: b.Dy(), Width: b.Dx()}, white: 255}
	if m := img.ColorModel(); m == color.Gray16Model || m == color.RGBA64Model || m == color.NRGBA64Model {
		pic.white = 0xffff
	}
	at := func(x, y int) color.RGBA64 { return color.RGBA64Model.Convert(img.At(x, y)).(color.RGBA64) }
	if fast, ok := img.(image.RGBA64Image); ok {
		at = fast.RGBA64At
	}
	coloured, seeThrough, allWhite := false, false, true
	for y := b.Min.Y; y < b.Max.Y; y++ {
		for x := b.Min.X; x < b.Max.X; x++ {
			c := at(x, y) // multiplied by its opacity, so this is the picture on black
			grey := luma(float64(c.R), float64(c.G), float64(c.B))
			coloured = coloured || c.R != c.G || c.G != c.B
			seeThrough = seeThrough || c.A != 0xffff
			allWhite = allWhite && grey >= 0.99*float64(c.A)
			pic.pixels = append(pic.pixels, float32(grey/0xffff))
		}
	}
	if coloured {
		r.notef(colourNote)
	}
	if seeThrough && allWhite {
		r.notef("Images that are white on a transparent ground were laid on black.")
	} else if seeThrough {
		r.notef("Images with transparency were laid on white.")
		for i, v := range pic.pixels {
			pic.pixels[i] = min(v+1-float32(at(b.Min.X+i%b.Dx(), b.Min.Y+i/b.Dx()).A)/0xffff, 1)
		}
	}
	return pic
}
