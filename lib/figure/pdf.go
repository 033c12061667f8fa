package figure

import (
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas mends three things in gonum's PDF canvas.
type pdfCanvas struct{ vg.Canvas }

// SetColor undoes the multiplication by alpha, which would make bands grey.
func (c pdfCanvas) SetColor(colour color.Color) {
	if n, ok := colour.(color.NRGBA); ok {
		colour = color.RGBA(n)
	}
	c.Canvas.SetColor(colour)
}

// DrawImage flips the image, which would otherwise come out upside down.
func (c pdfCanvas) DrawImage(r vg.Rectangle, img image.Image) {
	b := img.Bounds()
	flipped := image.NewRGBA(b)
	for y := b.Min.Y; y < b.Max.Y; y++ {
		row := image.Rect(b.Min.X, y, b.Max.X, y+1)
		draw.Draw(flipped, row, img, image.Pt(b.Min.X, b.Min.Y+b.Max.Y-1-y), draw.Src)
	}
	c.Canvas.DrawImage(r, flipped)
}

// FillString draws letters as shapes, since the canvas's code page has no σ, π or minus sign.
func (c pdfCanvas) FillString(face font.Face, at vg.Point, s string) {
	var buf sfnt.Buffer
	var path vg.Path
	em := fixed.I(int(face.Face.UnitsPerEm()))
	scale := face.Font.Size / vg.Length(em)
	point := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: at.X + vg.Length(p.X)*scale, Y: at.Y - vg.Length(p.Y)*scale}
	}
	for _, r := range s {
		glyph, _ := face.Face.GlyphIndex(&buf, r) // glyph 0 stands for any missing letter
		segments, _ := face.Face.LoadGlyph(&buf, glyph, em, nil)
		for _, segment := range segments {
			a, b, d := point(segment.Args[0]), point(segment.Args[1]), point(segment.Args[2])
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(a)
			case sfnt.SegmentOpLineTo:
				path.Line(a)
			case sfnt.SegmentOpQuadTo:
				path.QuadTo(a, b)
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(a, b, d)
			}
		}
		at.X += face.Width(string(r))
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}
