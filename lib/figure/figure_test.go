package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"flag"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

func rendered(t rapid.TB, f Figure) image.Image {
	t.Helper()
	var b bytes.Buffer
	if err := (Look{}).Write(&b, ".png", f); err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(&b)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// covered returns the number of pixels of one colour, and the rectangle around them.
func covered(img image.Image, c color.Color) (n int, r image.Rectangle) {
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if color.RGBAModel.Convert(img.At(x, y)) == color.RGBAModel.Convert(c) {
				n, r = n+1, r.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return n, r
}

func gallery(label string) map[string]Figure {
	x := Grid([][]float64{{0, 1, 0.5, 1, 0, 0.2}, {1, 0, 0, 0.3, 1, 1}})
	curve := Series{Name: label, Y: []float64{1, 3, 2}, Err: []float64{0.1, 4, 0}, Labels: []string{"a", label, ""}}
	diagram := Diagram{Title: label}
	diagram.connect(diagram.Layer(Node{Label: "x"}, 3), diagram.Layer(Node{Y: 2, Square: true}, 2), Grey)
	diagram.Edges[0].Arrow = true
	plot := Plot{Title: label, Y: Axis{Label: label, Log: true}, Series: []Series{curve}, Rules: []Rule{{Name: "rule", At: 2}}}
	return map[string]Figure{
		"plot":    plot,
		"bars":    Bars{Title: label, Series: []Series{curve}, Format: "%.1f"},
		"heat":    Heat{Values: x, Label: label, Format: "%.1f"},
		"images":  Images{X: x, Shape: dataset.Shape{Height: 2, Width: 3}, RowLabels: []string{label}, Labels: []string{"a"}},
		"signals": Images{Title: label, X: x, Shape: dataset.Shape{Height: 1, Width: 6}},
		"table":   Images{Title: label, X: x, Signed: true},
		"diagram": diagram,
		"panels":  Panels{Note: label, Figures: []Figure{plot, &plot}},
	}
}

func TestEveryFigureRendersInEveryFormat(t *testing.T) {
	const label = `<script>σ & $x$`
	for name, f := range gallery(label) {
		t.Run(name, func(t *testing.T) {
			img := rendered(t, f)
			blank, _ := covered(img, white)
			if size := img.Bounds().Size(); blank == size.X*size.Y || size.X > pageWidth+2*margin || img.At(0, 0) != color.Color(white) {
				t.Errorf("the PNG of size %v is blank, too wide or not on white", size)
			}
			var svg, pdf bytes.Buffer
			if err := errors.Join((Look{}).Write(&svg, ".svg", f), (Look{}).Write(&pdf, ".pdf", f)); err != nil {
				t.Fatal(err)
			}
			if !bytes.HasPrefix(pdf.Bytes(), []byte("%PDF")) {
				t.Error("not a PDF")
			}
			if text := svgText(t, &svg); !strings.Contains(text, "<script>σ") {
				t.Errorf("the label is not among the SVG's text: %q", text)
			}
		})
	}
}

func svgText(t *testing.T, r io.Reader) (text string) {
	for d := xml.NewDecoder(r); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return text
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok {
			text += string(data)
		}
	}
}

func TestImagesKeepEveryPixelInPlace(t *testing.T) {
	x := Grid([][]float64{{1, 1, 0, 1, 1, 1}})
	img := rendered(t, Images{X: x, Shape: dataset.Shape{Height: 2, Width: 3}, Zoom: 10})
	n, r := covered(img, color.Black)
	if want := image.Rect(20, 0, 30, 10).Add(image.Pt(margin, margin)); n != 100 || r != want {
		t.Errorf("the top right pixel covers %d pixels in %v, want 100 in %v", n, r, want)
	}
}

func TestBarsAreProportionalToTheirValues(t *testing.T) {
	img := rendered(t, Bars{Series: []Series{{Y: []float64{1}}, {Y: []float64{3}}}})
	_, short := covered(img, Blue.or(0))
	_, tall := covered(img, Orange.or(0))
	if ratio := float64(tall.Dy()) / float64(short.Dy()); math.Abs(ratio-3) > 0.1 || short.Max.Y != tall.Max.Y {
		t.Errorf("bars of 1 and 3 cover %v and %v", short, tall)
	}
}

func TestHeatHasRowZeroAtTheTop(t *testing.T) {
	img := rendered(t, Heat{Values: Grid([][]float64{{math.NaN(), 1}, {0, 0}})})
	_, r := covered(img, blues.at(math.NaN()))
	if size := img.Bounds().Size(); r.Empty() || r.Max.Y > size.Y/2 || r.Max.X > size.X*3/5 {
		t.Errorf("cell (0, 0) covers %v of %v", r, size)
	}
}

func TestAnyNumbersCanBePlotted(t *testing.T) {
	values := []float64{math.NaN(), math.Inf(1), 0, -1, 1e-30, 1e30, 5, 5 + 1e-15}
	for i, a := range values {
		for j, b := range values[:i+1] {
			s := Series{X: []float64{a, b}, Y: []float64{b, a}, Err: []float64{a, 1}, Low: []float64{a, a}, High: []float64{b, b}}
			axis := Axis{Log: (i+j)%2 == 0}
			p := Panels{Figures: []Figure{
				Plot{X: axis, Y: axis, Series: []Series{s}, Width: 150, Height: 120},
				Bars{Y: axis, Series: []Series{s}, Width: 150, Height: 120},
				Heat{Values: Grid([][]float64{{a, b}}), Width: 150, Height: 120},
			}}
			if size := rendered(t, p).Bounds().Size(); size.X > pageWidth || size.Y > 200 {
				t.Errorf("%g and %g blow the figure up to %v", a, b, size)
			}
		}
	}
}

func TestTicksAreFewAndInsideTheRange(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-1e9, 1e9).Filter(func(v float64) bool { return math.Abs(v) > 1e-20 }), 1, 4).Draw(t, "values")
		axis := Axis{Log: rapid.Bool().Draw(t, "log")}
		lo, hi := axis.span(values)
		for _, v := range values {
			if axis.shows(v) && (v < lo || v > hi) {
				t.Fatalf("%g is outside [%g, %g]", v, lo, hi)
			}
		}
		if n := len(axis.ticks(lo, hi, 6)); n < 2 || n > 10 {
			t.Fatalf("%d ticks on [%g, %g]", n, lo, hi)
		}
	})
}

func TestNumber(t *testing.T) {
	for v, want := range map[float64]string{0.1 + 0.2: "0.3", -120000: "−120,000", 2500: "2500", 1e-5: "1e−5", 2e9: "2e9"} {
		if got := number(v); got != want {
			t.Errorf("number(%g) = %q, want %q", v, got, want)
		}
	}
}

func TestHistogramHasUnitArea(t *testing.T) {
	s := Histogram("", []float64{0, 0.1, 0.2, 4, math.NaN()}, 2)
	if s.Y[1] != 0.375 || s.Y[3] != 0.125 || s.X[2] != 2 {
		t.Errorf("got x %v and y %v, want densities 3/8 and 1/8 in bins of width 2", s.X, s.Y)
	}
}

func TestPanelsShareALegendOnlyIfItIsTrueOfAll(t *testing.T) {
	plot := func(names ...string) (p Plot) {
		for _, name := range names {
			p.Add(Series{Name: name, Y: []float64{1}})
		}
		return p
	}
	for want, second := range map[bool]Plot{true: plot("a", "b"), false: plot("b", "a")} {
		if _, got := (Panels{Figures: []Figure{plot("a", "b"), second}}).sharedLegend(); got != want {
			t.Errorf("shared = %v for %v", got, second.Series)
		}
	}
}

func TestLongTitlesWrap(t *testing.T) {
	if b := paragraph(titleText, strings.Repeat("word ", 50), 200); b.w > 200 || b.h < vg.Length(5*15) {
		t.Errorf("the paragraph measures %v by %v", b.w, b.h)
	}
}

func TestAnimationPlaysEveryRow(t *testing.T) {
	a := Animation{Shape: dataset.Shape{Height: 2, Width: 1}}
	a.Add("chain", Grid([][]float64{{0, 1}, {1, 0}, {0, 0}}))
	var b bytes.Buffer
	if err := (Look{}).Write(&b, ".gif", a); err != nil {
		t.Fatal(err)
	}
	film, err := gif.DecodeAll(&b)
	if err != nil || len(film.Image) != 3 {
		t.Fatalf("got %v, %v; want three frames", film, err)
	}
	_, first := covered(film.Image[0], color.Black)
	_, second := covered(film.Image[1], color.Black)
	if first.Empty() || first.Max.Y != second.Min.Y {
		t.Errorf("the dark pixel goes from %v to %v, want one pixel down", first, second)
	}
}

func TestBadFiguresNameTheFault(t *testing.T) {
	x, one := Grid([][]int{{1, 2, 3}}), []Series{{Y: []float64{1}}}
	for want, f := range map[string]Figure{
		"nothing to draw; give": nil,
		"add a Series":          Plot{},
		"1 values in Y and 2":   Plot{Series: []Series{{X: []float64{1, 2}, Y: []float64{1}}}},
		"both Low and High":     Plot{Series: []Series{{Low: []float64{1}, Y: []float64{1}}}},
		"from 2 to 1":           Plot{Series: one, X: Axis{Min: 2, Max: 1}},
		"make Min positive":     Plot{Series: one, Y: Axis{Log: true, Max: 1}},
		"1 bars for 2 groups":   Bars{Series: one, X: Axis{Names: []string{"a", "b"}}},
		"set Values":            Heat{},
		"not a 2×2 image":       Images{X: x, Shape: dataset.Shape{Height: 2, Width: 2}},
		`strip "empty"`:         Strips{Rows: []Strip{{Label: "empty"}}},
		"joins nodes 0 and 1":   Diagram{Nodes: []Node{{}}, Edges: []Edge{{To: 1}}},
		"panel 2: the diagram":  Panels{Figures: []Figure{Plot{Series: one}, Diagram{}}},
	} {
		if err := (Look{}).Write(io.Discard, ".png", f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestLettersThatTheFontLacksAreDrawn(t *testing.T) {
	drawn := map[string]string{}
	for _, name := range []string{"猫", "狗", "고양이", "\U0001F408", "\U0001F415"} {
		var out bytes.Buffer
		if err := (Look{}).Write(&out, ".png", Bars{X: Axis{Names: []string{name}}, Series: []Series{{Y: []float64{1}}}}); err != nil || drawn[out.String()] != "" {
			t.Errorf("%s looks like %s (%v)", name, drawn[out.String()], err)
		}
		drawn[out.String()] = name
	}
}
