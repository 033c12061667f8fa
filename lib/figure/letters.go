package figure

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hajimehoshi/bitmapfont/v4"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// letters sets text as gonum does, except for what its font lacks, such as Chinese. That comes from a bitmap font,
// so it needs none on the machine. What is in neither font is shown as its code point.
type letters struct{ text.Plain }

func lacks(face font.Face, r rune) bool {
	glyph, _ := face.Face.GlyphIndex(nil, r)
	return glyph == 0 && r >= 0x80
}

// spaced makes room for the bitmaps, which are wider than the font's sign for a missing letter.
func (l letters) spaced(s string, f font.Font) string {
	face := l.Fonts.Lookup(f, f.Size)
	var b strings.Builder
	for _, r := range s {
		switch {
		case !lacks(face, r):
			b.WriteRune(r)
		case len(dots(r)) > 0:
			b.WriteString(string(r) + " ")
		default:
			fmt.Fprintf(&b, "[%U]", r)
		}
	}
	return b.String()
}

func (l letters) Box(s string, f font.Font) (width, height, depth vg.Length) {
	return l.Plain.Box(l.spaced(s, f), f)
}

func (l letters) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	style.Handler = l.Plain
	l.Plain.Draw(bitmapCanvas{c}, l.spaced(s, style.Font), style, at)
}

// dots returns the lower left corners of a letter's pixels, from the start of its baseline.
func dots(r rune) (corners []vg.Point) {
	box, mask, from, _, ok := bitmapfont.FaceSC.Glyph(fixed.Point26_6{}, r)
	for i := 0; ok && i < box.Dx()*box.Dy(); i++ {
		x, y := i%box.Dx(), i/box.Dx()
		if _, _, _, alpha := mask.At(from.X+x, from.Y+y).RGBA(); alpha > 0 {
			corners = append(corners, vg.Point{X: vg.Length(box.Min.X + x), Y: vg.Length(-box.Min.Y - y - 1)})
		}
	}
	return corners
}

type bitmapCanvas struct{ vg.Canvas }

func (c bitmapCanvas) FillString(face font.Face, at vg.Point, s string) {
	for {
		i := strings.IndexFunc(s, func(r rune) bool { return lacks(face, r) })
		if i < 0 {
			c.Canvas.FillString(face, at, s)
			return
		}
		c.Canvas.FillString(face, at, s[:i])
		r, size := utf8.DecodeRuneInString(s[i:])
		var path vg.Path
		for _, dot := range dots(r) {
			path = append(path, rect(whole(at.X+face.Width(s[:i]))+dot.X, whole(at.Y)+dot.Y+1, 1, 1).Path()...)
		}
		c.Fill(path)
		at.X, s = at.X+face.Width(s[:i+size]), s[i+size:]
	}
}
