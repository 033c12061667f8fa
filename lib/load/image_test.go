package load

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/image/bmp"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

func painted(img draw.Image, colours ...color.Color) draw.Image {
	for i, c := range colours {
		img.Set(i%img.Bounds().Dx(), i/img.Bounds().Dx(), c)
	}
	return img
}

func pngOf(img image.Image) string {
	var out bytes.Buffer
	_ = png.Encode(&out, img)
	return out.String()
}

func pngChunk(content string) string {
	return pack(binary.BigEndian, uint32(len(content)-4)) + content + pack(binary.BigEndian, crc32.ChecksumIEEE([]byte(content)))
}

const pngHeaderEnd = 33

func pngClaiming(w, h uint32) string {
	file := dot(0)
	return file[:8] + pngChunk("IHDR"+pack(binary.BigEndian, w, h)+file[24:29]) + file[pngHeaderEnd:]
}

// dot is a PNG of one grey pixel.
func dot(v uint8) string { return pngOf(painted(image.NewGray(image.Rect(0, 0, 1, 1)), color.Gray{v})) }

func exif(orientation uint16) string {
	return "MM\x00*" + pack(binary.BigEndian, uint32(8), []uint16{1, 0x0112, 3, 0, 1, orientation, 0})
}

func TestImageEncodings(t *testing.T) {
	box := image.Rect(0, 0, 2, 1)
	red, fifth := color.RGBA{R: 255, A: 255}, color.Gray{51}
	var windows bytes.Buffer
	if err := bmp.Encode(&windows, painted(image.NewRGBA(box), red, fifth)); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		file string
		want []float64
		note string
	}{
		"16-bit":         {pngOf(painted(image.NewGray16(box), color.Gray16{200}, color.White)), []float64{200.0 / 65535, 1}, ""},
		"palette":        {pngOf(painted(image.NewPaletted(box, color.Palette{fifth, red}), red, fifth)), []float64{.299, .2}, "Colour"},
		"ink on nothing": {pngOf(painted(image.NewNRGBA(box), color.Black, color.NRGBA{A: 51})), []float64{0, .8}, "on white"},
		"chalk":          {pngOf(painted(image.NewNRGBA(box), color.White, color.Transparent)), []float64{1, 0}, "on black"},
		"BMP":            {windows.String(), []float64{.299, .2}, "Colour"},
		"PGM":            {"P5\n# by hand\n2 1\n255\n\n\x33", []float64{10.0 / 255, .2}, ""},
		"PGM 16-bit":     {"P5 2 1 1000\n\x01\xf4\x03\xe8", []float64{.5, 1}, ""},
		"PGM as text":    {"P2\r\n2 1\r\n15\r\n3 15\r\n", []float64{.2, 1}, ""},
		"PPM":            {"P6 1 1 255\n\x00\xff\x00", []float64{.587}, "Colour"},
	} {
		t.Run(name, func(t *testing.T) {
			data := open(t, save(t, c.file), Options{})
			wantValues(t, data.Train.X.Data, c.want...)
			wantNote(t, data, c.note)
		})
	}
}

func TestOrientation(t *testing.T) {
	stored := pngOf(&image.Gray{Pix: []byte{1, 2, 3, 4, 5, 6}, Stride: 3, Rect: image.Rect(0, 0, 3, 2)})
	for i, want := range [][]float64{
		{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1}, {4, 5, 6, 1, 2, 3},
		{1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3}, {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4},
	} {
		set := open(t, save(t, stored[:pngHeaderEnd]+pngChunk("eXIf"+exif(uint16(i+1)))+stored[pngHeaderEnd:]), Options{}).Train
		wantValues(t, set.X.Data, convert(want, func(v float64) float64 { return v / 255 })...)
		if set.Shape.Height != 2+i/4 {
			t.Errorf("orientation %d: shape %v", i+1, set.Shape)
		}
	}
	// A phone held upright stores the top of the scene at the left.
	photo := image.NewGray(image.Rect(0, 0, 16, 8))
	draw.Draw(photo, image.Rect(0, 0, 8, 8), image.White, image.Point{}, draw.Src)
	set := open(t, save(t, jpegOf(photo, 6)), Options{Resize: "2x1"}).Train
	if top, bottom := set.X.Data[0], set.X.Data[1]; top < .98 || bottom > .02 {
		t.Errorf("top %g and bottom %g, want white above black", top, bottom)
	}
}

func jpegOf(img image.Image, orientation uint16) string {
	var out bytes.Buffer
	_ = jpeg.Encode(&out, img, nil)
	segment := "Exif\x00\x00" + exif(orientation)
	return "\xff\xd8\xff\xe1" + pack(binary.BigEndian, uint16(2+len(segment))) + segment + out.String()[2:]
}

// describeDots writes a set of one-pixel images as "grey:class …".
func describeDots(set *dataset.Set) (dots []string) {
	if set == nil {
		return nil
	}
	for i, v := range set.X.Data {
		class := ""
		if set.Labels != nil && set.Labels[i] >= 0 {
			class = ":" + set.Classes[set.Labels[i]]
		}
		dots = append(dots, fmt.Sprint(math.Round(255*float64(v)), class))
	}
	return dots
}

func TestFolders(t *testing.T) {
	for name, c := range map[string]struct {
		folder      files
		train, test []string
	}{
		"flat":     {files{"10.png": dot(3), "2.PNG": dot(2), "1": dot(1), ".DS_Store": "\x00", "._2.PNG": "\x00", "notes.txt": "hi"}, []string{"1", "2", "3"}, nil},
		"classes":  {files{"set/dog/a.png": dot(1), "set/cat/a.jpg": dot(2), "set/x.png": dot(3), "__MACOSX/a.png": "?"}, []string{"2:cat", "1:dog", "3"}, nil},
		"vehicles": {files{"car/a.png": dot(1), "train/a.png": dot(2)}, []string{"1:car", "2:train"}, nil},
		"splits":   {files{"train/dog/a.png": dot(1), "test/cat/a.png": dot(2), "test/dog/a.png": dot(3)}, []string{"1:dog"}, []string{"2:cat", "3:dog"}},
	} {
		data := open(t, c.folder.save(t), Options{})
		if train, test := describeDots(data.Train), describeDots(data.Test); !slices.Equal(train, c.train) || !slices.Equal(test, c.test) {
			t.Errorf("%s: read %v and %v, want %v and %v", name, train, test, c.train, c.test)
		}
	}
}

func TestHomeFolder(t *testing.T) {
	t.Setenv("HOME", files{"a.png": dot(51)}.save(t))
	wantValues(t, open(t, "~/a.png", Options{}).Train.X.Data, .2)
}

func TestLinkBackToTheFolderIsNotFollowed(t *testing.T) {
	dir := files{"a.png": dot(1)}.save(t)
	if err := os.Symlink(dir, filepath.Join(dir, "loop")); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	if got := describeDots(open(t, dir, Options{}).Train); !slices.Equal(got, []string{"1"}) {
		t.Errorf("read %v", got)
	}
}

func TestBrokenFolders(t *testing.T) {
	mixed := files{"a.png": dot(51), "b.pgm": "P2 2 1 10 2 6"}.save(t)
	wantError(t, mixed, Options{}, "b.pgm", "1×2", "a.png", "--resize")
	wantValues(t, open(t, mixed, Options{Resize: "1x1"}).Train.X.Data, .2, .4)
	wantError(t, files{"a.png": dot(1), "b.png": dot(1)[:40]}.save(t), Options{}, "b.png", "cannot be decoded")
	wantError(t, files{"a.png": dot(1), "b.jpg": "<html>"}.save(t), Options{}, "b.jpg", "HTML")
	wantError(t, files{"a.png": dot(1), "b.gif": "GIF89a"}.save(t), Options{}, "b.gif", "convert")
	wantError(t, t.TempDir(), Options{}, "no images")
	wantError(t, filepath.Join(t.TempDir(), "absent"), Options{}, "absent", "does not exist")
}
