package figure

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/samber/lo"
	"gonum.org/v1/plot/vg"

	imagedraw "image/draw"

	"image/color"
	"image/png"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg/draw"
)

// A pdfCanvas draws a PDF whose text can be searched and edited. Gonum's own knows only the letters of
// Windows-1252, which has no σ, π or minus sign.
type pdfCanvas struct {
	doc     *fpdf.Fpdf
	height  float64         // y grows downwards from here for fpdf, and upwards for gonum and the PDF itself
	colours []color.NRGBA   // the present one last, after those that were pushed
	fonts   map[string]bool // which are embedded
	images  int
}

func (b box) writePDF(w io.Writer) error {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: float64(b.w), Ht: float64(b.h)}})
	doc.AddPage()
	c := &pdfCanvas{doc: doc, height: float64(b.h), colours: []color.NRGBA{{A: 255}}, fonts: map[string]bool{}}
	b.draw(draw.NewCanvas(c, b.w, b.h), 0, b.h)
	return doc.Output(w)
}

func (c *pdfCanvas) transform(a, b, cc, d, x, y float64) {
	c.doc.RawWriteStr(fmt.Sprintf("%f %f %f %f %f %f cm", a, b, cc, d, x, y))
}

func (c *pdfCanvas) Rotate(θ float64) {
	c.transform(math.Cos(θ), math.Sin(θ), -math.Sin(θ), math.Cos(θ), 0, 0)
}
func (c *pdfCanvas) Translate(p vg.Point)     { c.transform(1, 0, 0, 1, float64(p.X), float64(p.Y)) }
func (c *pdfCanvas) Scale(x, y float64)       { c.transform(x, 0, 0, y, 0, 0) }
func (c *pdfCanvas) SetLineWidth(w vg.Length) { c.doc.SetLineWidth(float64(w)) }
func (c *pdfCanvas) SetLineDash(dashes []vg.Length, offset vg.Length) {
	c.doc.SetDashPattern(Floats(dashes), float64(offset))
}
func (c *pdfCanvas) Stroke(p vg.Path) { c.path(p, lo.Ternary(c.doc.GetLineWidth() > 0, "D", "n")) }
func (c *pdfCanvas) Fill(p vg.Path)   { c.path(p, "F") }

func (c *pdfCanvas) Push() {
	c.doc.RawWriteStr("q")
	c.colours = append(c.colours, c.colours[len(c.colours)-1])
}

func (c *pdfCanvas) Pop() {
	c.doc.RawWriteStr("Q")
	c.colours = c.colours[:len(c.colours)-1]
}

func (c *pdfCanvas) SetColor(colour color.Color) {
	c.colours[len(c.colours)-1] = color.NRGBAModel.Convert(cmp.Or[color.Color](colour, color.Black)).(color.NRGBA)
}

// paint draws something in the present colour.
func (c *pdfCanvas) paint(what func()) {
	colour := c.colours[len(c.colours)-1]
	for _, set := range []func(r, g, b int){c.doc.SetDrawColor, c.doc.SetFillColor, c.doc.SetTextColor} {
		set(int(colour.R), int(colour.G), int(colour.B))
	}
	c.doc.SetAlpha(float64(colour.A)/255, "Normal")
	what()
	c.doc.SetAlpha(1, "Normal")
}

func (c *pdfCanvas) path(path vg.Path, style string) {
	c.paint(func() {
		for i, part := range path {
			points := Floats(lo.FlatMap(append(slices.Clone(part.Control), part.Pos), func(p vg.Point, _ int) []vg.Length { return []vg.Length{p.X, vg.Length(c.height) - p.Y} }))
			switch {
			case part.Type == vg.CloseComp:
				c.doc.ClosePath()
			case part.Type == vg.ArcComp:
				for step := range 33 {
					sin, cos := math.Sincos(part.Start + part.Angle*float64(step)/32)
					lo.Ternary(i+step == 0, c.doc.MoveTo, c.doc.LineTo)(points[0]+cos*float64(part.Radius), points[1]-sin*float64(part.Radius))
				}
			case len(points) == 4:
				c.doc.CurveTo(points[0], points[1], points[2], points[3])
			case len(points) == 6:
				c.doc.CurveBezierCubicTo(points[0], points[1], points[2], points[3], points[4], points[5])
			default:
				lo.Ternary(part.Type == vg.MoveComp, c.doc.MoveTo, c.doc.LineTo)(points[0], points[1])
			}
		}
		c.doc.DrawPath(style)
	})
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, s string) {
	if !c.fonts[face.Name()] {
		var file bytes.Buffer
		_, err := face.Face.WriteSourceTo(nil, &file)
		c.doc.SetError(err)
		c.doc.AddUTF8FontFromBytes(face.Name(), "", file.Bytes())
		c.fonts[face.Name()] = true
	}
	c.doc.SetFont(face.Name(), "", float64(face.Font.Size))
	c.paint(func() { c.doc.Text(float64(at.X), c.height-float64(at.Y), s) })
}

func (c *pdfCanvas) DrawImage(r vg.Rectangle, img image.Image) {
	var file bytes.Buffer
	bytesEach := image.NewNRGBA(img.Bounds()) // fpdf reads no PNG of 16 bits
	imagedraw.Draw(bytesEach, img.Bounds(), img, img.Bounds().Min, imagedraw.Src)
	c.doc.SetError(png.Encode(&file, bytesEach))
	c.images++
	options := fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}
	c.doc.RegisterImageOptionsReader(strconv.Itoa(c.images), options, &file)
	c.doc.ImageOptions(strconv.Itoa(c.images), float64(r.Min.X), c.height-float64(r.Max.Y), float64(r.Size().X), float64(r.Size().Y), false, options, 0, "")
}
