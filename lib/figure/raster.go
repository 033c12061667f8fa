package figure

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"slices"

	xdraw "golang.org/x/image/draw"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// picture draws img into r with square, sharp pixels. Left to the canvas or a
// viewer, enlarging would blur them.
func picture(c draw.Canvas, r vg.Rectangle, img image.Image) {
	r.Min = vg.Point{X: whole(r.Min.X), Y: whole(r.Min.Y)}
	r.Max = vg.Point{X: whole(r.Max.X), Y: whole(r.Max.Y)}
	scaled := image.NewRGBA(image.Rect(0, 0, max(1, int(r.Size().X)), max(1, int(r.Size().Y))))
	var scaler xdraw.Scaler = xdraw.NearestNeighbor
	if scaled.Rect.Dx() < img.Bounds().Dx() || scaled.Rect.Dy() < img.Bounds().Dy() {
		scaler = xdraw.BiLinear // averages, where picking would drop pixels
	}
	scaler.Scale(scaled, scaled.Rect, img, img.Bounds(), xdraw.Src, nil)
	c.DrawImage(r, scaled)
}

// quantise reduces an image to 256 colours. Common colours stay exact; rare
// ones, which lie on the edges of lines and letters, take the nearest.
func quantise(img image.Image) *image.Paletted {
	src := image.NewRGBA(img.Bounds())
	xdraw.Copy(src, image.Point{}, img, img.Bounds(), xdraw.Src, nil)
	at := func(i int) color.RGBA { return color.RGBA{src.Pix[4*i], src.Pix[4*i+1], src.Pix[4*i+2], 255} }

	out := image.NewPaletted(src.Rect, nil)
	counts := map[color.RGBA]int{white: len(out.Pix)}
	for i := range out.Pix {
		if c := at(i); c != white {
			counts[c]++
		}
	}
	colours := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int {
		return cmp.Or(counts[b]-counts[a], int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B))
	})
	for tolerance := 2; out.Palette == nil; tolerance += 2 {
		out.Palette = distinct(colours, tolerance)
	}
	index := make(map[color.RGBA]uint8, len(colours))
	for _, c := range colours {
		index[c] = uint8(out.Palette.Index(c))
	}
	for i := range out.Pix {
		if c := at(i); c != white { // white is the commonest, so its index is 0
			out.Pix[i] = index[c]
		}
	}
	return out
}

// distinct keeps each colour that is at least the tolerance away from all kept
// before it. It returns nil if they are more than a palette holds.
func distinct(colours []color.RGBA, tolerance int) color.Palette {
	var kept color.Palette
	for _, c := range colours {
		near := func(other color.Color) bool {
			k := other.(color.RGBA)
			r, g, b := int(c.R)-int(k.R), int(c.G)-int(k.G), int(c.B)-int(k.B)
			return r*r+g*g+b*b < tolerance*tolerance
		}
		if !slices.ContainsFunc(kept, near) {
			if kept = append(kept, c); len(kept) > 256 {
				return nil
			}
		}
	}
	return kept
}
