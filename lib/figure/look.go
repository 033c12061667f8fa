package figure

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Look adjusts how figures are drawn, as for a journal's column. Every field is optional.
type Look struct {
	Width    float64 // of the whole figure, in points: 72 to an inch
	Height   float64 // of each plot, in points
	FontSize float64 // of the labels of axes and legends, in points [14]; other text, lines and markers follow it
	DPI      int     // of a PNG [72]
	// Colours gives series their colours by name, unless they have their own.
	// Write adds the names that it lacks, so that they keep their colours in later figures.
	Colours   map[string]Colour
	NoCaption bool // leaves off the title above the whole, and the notes below it
}

// Write renders an exhibit in the format that a file's ending names: a figure as .png, .svg or .pdf,
// a table as .csv, .tex, .md or .txt, and an animation as .gif, or as a film strip in .png.
func (l Look) Write(w io.Writer, ending string, e Exhibit) error {
	if e == nil {
		return errors.New("figure: there is nothing to draw; give a figure, a table or an animation")
	}
	if err := e.validate(); err != nil {
		return fmt.Errorf("figure: %w", err)
	}
	var formats map[string]func(io.Writer) error
	switch e := e.(type) {
	case Table:
		if l.NoCaption {
			e.Title, e.Note = "", ""
		}
		formats = map[string]func(io.Writer) error{".csv": e.writeCSV, ".tex": built(e.latex), ".md": built(e.markdown), ".txt": built(e.plain)}
	case Animation:
		if l.NoCaption {
			e.Title, e.Note = "", ""
		}
		formats = map[string]func(io.Writer) error{".gif": e.writeGIF, ".png": func(w io.Writer) error { return l.Write(w, ".png", Panels{Figures: []Figure{e.still()}, Note: e.Note}) }}
	case Figure:
		page := l.page(e)
		formats = map[string]func(io.Writer) error{".pdf": page.writePDF, ".svg": page.writeSVG, ".png": func(w io.Writer) error {
			return png.Encode(w, page.raster(cmp.Or(max(l.DPI, 0), 72)))
		}}
	}
	if write, ok := formats[strings.ToLower(ending)]; ok {
		return write(w)
	}
	return fmt.Errorf("this cannot be written as %q: end the name in %s", ending, strings.Join(slices.Sorted(maps.Keys(formats)), " or "))
}

// page lays f out on white, with a margin and with its notes below.
func (l Look) page(f Figure) box {
	scale := vg.Length(cmp.Or(max(l.FontSize, 0), 14) / 14)
	room := cmp.Or(vg.Length(max(l.Width, 0))/scale, pageWidth+2*margin) - 2*margin
	all, ok := f.(Panels)
	if !ok {
		all.Add(f)
	}
	colours, notes := l.colours(all)
	if all.Note = strings.TrimSpace(strings.Join(append(notes, all.Note), " ")); l.NoCaption {
		all.Title, all.Note = "", ""
	}
	b := onWhite(eachPlot(all, func(p *Plot) {
		p.fill, p.Height = l.Width > 0, cmp.Or(p.Height, int(vg.Length(l.Height)/scale))
		for i, s := range p.Series {
			p.Series[i].Colour = cmp.Or(s.Colour, colours[s.Name])
		}
	}).layout(room), lo.Ternary(l.Width > 0, room, 0))
	if l.Width > 0 { // what is too wide for the room shrinks
		scale = vg.Length(l.Width) / b.w
	}
	return box{b.w * scale, b.h * scale, func(c draw.Canvas, _, _ vg.Length) {
		c.Scale(float64(scale), float64(scale))
		if image, ok := c.Canvas.(*vgimg.Canvas); ok {
			c.Canvas = scaledLines{image, scale}
		}
		b.draw(c, 0, b.h)
	}}
}

// scaledLines makes up for vgimg, whose Scale leaves the width of lines alone.
type scaledLines struct {
	*vgimg.Canvas
	scale vg.Length
}

func (c scaledLines) SetLineWidth(w vg.Length) { c.Canvas.SetLineWidth(w * c.scale) }

// colours gives each name in a figure one colour, and gathers the notes of its parts.
func (l Look) colours(f Figure) (colours map[string]Colour, notes []string) {
	var series []Series
	eachPlot(f, func(p *Plot) { series = append(series, p.Series...) })
	colours, uses := map[string]Colour{}, map[Colour]int{}
	for _, s := range series {
		notes = append(notes, s.Notes...)
		if c := cmp.Or(s.Colour, l.Colours[s.Name]); s.Name != "" && colours[s.Name] == 0 && c != 0 && (s.Colour != 0 || uses[c] == 0) {
			colours[s.Name], uses[c] = c, uses[c]+1
		}
	}
	for _, s := range series {
		if s.Name != "" && colours[s.Name] == 0 {
			c := lo.MinBy(lo.RangeFrom(Blue, len(palette)), func(a, b Colour) bool { return uses[a] < uses[b] })
			if colours[s.Name], uses[c] = c, uses[c]+1; l.Colours != nil && l.Colours[s.Name] == 0 {
				l.Colours[s.Name] = c
			}
		}
	}
	return colours, lo.Uniq(notes)
}

// eachPlot returns a copy of f in which change has seen every plot and bar chart. Strips pass as a plot that has only their notes.
func eachPlot(f Figure, change func(*Plot)) Figure {
	switch f := f.(type) {
	case Panels:
		f.Figures = lo.Map(f.Figures, func(part Figure, _ int) Figure { return eachPlot(part, change) })
		return f
	case Plot:
		f.Series = slices.Clone(f.Series)
		change(&f)
		return f
	case Bars:
		p := eachPlot(Plot{Series: f.Series, Height: f.Height}, change).(Plot)
		f.Series, f.Height, f.fill = p.Series, p.Height, p.fill
		return f
	case Strips:
		change(&Plot{Series: []Series{{Notes: f.Notes}}})
	}
	return f
}

// raster draws a page in at most 256 colours, which keeps notebooks small.
func (b box) raster(dpi int) *image.Paletted {
	c := vgimg.NewWith(vgimg.UseWH(b.w, b.h), vgimg.UseDPI(dpi))
	b.draw(draw.New(c), 0, b.h)
	return quantise(c.Image())
}

func (b box) writeSVG(w io.Writer) error {
	c := vgsvg.New(b.w, b.h)
	b.draw(draw.New(c), 0, b.h)
	_, err := c.WriteTo(w)
	return err
}
