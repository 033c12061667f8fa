package figure

import (
	"image/color"
	"math"
	"strings"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A box is something measured and ready to draw. Figures are boxes set above
// and beside each other. As everywhere in gonum/plot, y grows upwards.
type box struct {
	w, h vg.Length
	draw func(c draw.Canvas, left, top vg.Length)
}

// whole rounds up to a whole pixel, which keeps images sharp.
func whole(l vg.Length) vg.Length { return vg.Length(math.Ceil(float64(l))) }

// above sets boxes one above the other, centred. Empty ones take no room.
func above(gap vg.Length, boxes ...box) box {
	var all box
	var full []box
	for _, b := range boxes {
		if b.h > 0 {
			full = append(full, b)
			all.w, all.h = max(all.w, b.w), all.h+b.h+gap
		}
	}
	all.h = max(0, all.h-gap)
	all.draw = func(c draw.Canvas, left, top vg.Length) {
		for _, b := range full {
			b.draw(c, left+whole((all.w-b.w)/2), top)
			top -= b.h + gap
		}
	}
	return all
}

// beside sets boxes side by side, with their tops level.
func beside(gap vg.Length, boxes ...box) box {
	all := box{w: -gap}
	for _, b := range boxes {
		all.w, all.h = all.w+b.w+gap, max(all.h, b.h)
	}
	all.draw = func(c draw.Canvas, left, top vg.Length) {
		for _, b := range boxes {
			b.draw(c, left, top)
			left += b.w + gap
		}
	}
	return all
}

// onWhite centres b on a white page, which is at least so wide within its margins.
func onWhite(b box, least vg.Length) box {
	w, h := max(whole(b.w), least)+2*margin, whole(b.h)+2*margin
	return box{w, h, func(c draw.Canvas, left, top vg.Length) {
		fill(c, color.White, rect(left, top, w, h))
		b.draw(c, left+whole((w-whole(b.w))/2), top-margin)
	}}
}

func rect(left, top, w, h vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: left, Y: top - h}, Max: vg.Point{X: left + w, Y: top}}
}

func fill(c draw.Canvas, colour color.Color, r vg.Rectangle) {
	c.SetColor(colour)
	c.Fill(r.Path())
}

// The styles of text, all centred on the point they are drawn at.
var (
	titleText = textStyle(15, ink, xfont.WeightBold)
	labelText = textStyle(14, ink, xfont.WeightNormal)
	smallText = textStyle(12, ink, xfont.WeightNormal)
	noteText  = textStyle(12, color.Gray{Y: 105}, xfont.WeightNormal)
)

func textStyle(size vg.Length, colour color.Color, weight xfont.Weight) text.Style {
	return text.Style{
		Color:   colour,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Weight: weight, Size: size},
		XAlign:  draw.XCenter,
		YAlign:  draw.YCenter,
		Handler: letters{text.Plain{Fonts: font.DefaultCache}},
	}
}

func aligned(s text.Style, x text.XAlignment, y text.YAlignment) text.Style {
	s.XAlign, s.YAlign = x, y
	return s
}

// paragraph is centred text, broken between words to fit the room.
func paragraph(style text.Style, s string, room vg.Length) box {
	var lines []box
	for line := range strings.Lines(s) {
		current := ""
		for _, word := range strings.Fields(line) {
			if current != "" && style.Width(current+" "+word) > room {
				lines, current = append(lines, textLine(style, current)), ""
			}
			current = strings.TrimSpace(current + " " + word)
		}
		lines = append(lines, textLine(style, current))
	}
	return above(0, lines...)
}

func textLine(style text.Style, s string) box {
	w, h := whole(style.Width(s)), whole(style.Font.Size*1.3)
	return box{w, h, func(c draw.Canvas, left, top vg.Length) {
		c.FillText(style, vg.Point{X: left + w/2, Y: top - h/2}, s)
	}}
}

func titled(title string, body box, room vg.Length) box {
	return above(6, paragraph(titleText, title, max(body.w, min(room, 600))), body)
}

// widest returns the width of the longest label.
func widest(style text.Style, labels []string) vg.Length {
	var w vg.Length
	for _, s := range labels {
		w = max(w, whole(style.Width(s)))
	}
	return w
}

// tallest returns the height of the label with the most lines.
func tallest(style text.Style, labels []string) vg.Length {
	var h vg.Length
	for _, s := range labels {
		h = max(h, whole(style.Height(s)))
	}
	return h
}
