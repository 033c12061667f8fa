package figure

import (
	"bytes"
	"compress/zlib"
	"image"
	"image/color"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"golang.org/x/text/encoding/unicode"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
)

func lines(names ...string) (p Plot) {
	for i, name := range names {
		p.Add(Series{Name: name, Y: []float64{float64(i), float64(i)}, Notes: []string{"A note on " + name + "."}})
	}
	return p
}

func TestALookSetsTheSizeAndLeavesOffTheCaption(t *testing.T) {
	f := Panels{Title: "Heading", Figures: []Figure{lines("a")}}
	var b bytes.Buffer
	err := Look{Width: 3.5 * 72, FontSize: 8, DPI: 300}.Write(&b, ".png", f)
	if size, _ := png.DecodeConfig(&b); err != nil || size.Width != 1050 {
		t.Errorf("3.5 inches at 300 DPI gave %d pixels (%v)", size.Width, err)
	}
	for _, off := range []bool{false, true} {
		var svg strings.Builder
		if err := (Look{NoCaption: off}).Write(&svg, ".svg", f); err != nil || strings.Contains(svg.String(), "Heading") == off || strings.Contains(svg.String(), "A note on a.") == off {
			t.Errorf("NoCaption %v: %v", off, err)
		}
	}
}

func TestANameKeepsItsColourFromFigureToFigure(t *testing.T) {
	look := Look{Colours: map[string]Colour{"mine": RGB(1, 2, 3)}}
	first, _ := look.colours(lines("a", "b", "mine"))
	second, _ := look.colours(Panels{Figures: []Figure{lines("c", "b"), Bars{Series: lines("mine").Series}}})
	if first["b"] != second["b"] || second["c"] == second["b"] || second["mine"].or(0) != (color.RGBA{1, 2, 3, 255}) {
		t.Errorf("got %v and then %v", first, second)
	}
}

func TestLabelsOfPointsCloseTogetherDoNotOverlap(t *testing.T) {
	s := Series{X: []float64{0, 5, 5.01, 5.02, 5.03, 5.04, 10}, Y: []float64{0, 5, 5, 5, 5, 5, 10}, Labels: strings.Fields("L1 L2 L3 L4 L5 L6 L7")}
	page, canvas := Look{}.page(Lines("", "", s)), &recorder.Canvas{}
	page.draw(draw.NewCanvas(canvas, page.w, page.h), 0, page.h)
	var places []image.Rectangle
	for _, action := range canvas.Actions {
		if text, ok := action.(*recorder.FillString); ok && slices.Contains(s.Labels, text.String) {
			place := image.Rect(0, 0, int(smallText.Width(text.String)), 9).Add(image.Pt(int(text.Point.X), int(text.Point.Y)))
			if slices.ContainsFunc(places, place.Overlaps) {
				t.Errorf("%s at %v covers one of %v", text.String, place, places)
			}
			places = append(places, place)
		}
	}
	if len(places) != len(s.Labels) {
		t.Errorf("%d labels were written", len(places))
	}
}

func TestAPDFHoldsItsLabelsAsText(t *testing.T) {
	g := lo.Must(Lines("σ − π", "", lines("a").Series...).Gonum())
	g.Add(lo.Must(plotter.NewScatter(plotter.XYs{{X: 1, Y: 0}})))
	var content []byte
	for _, stream := range strings.Split(written(t, ".pdf", Gonum{Plot: g}), "stream\n") {
		if unpacked, err := zlib.NewReader(strings.NewReader(stream)); err == nil {
			part, _ := io.ReadAll(unpacked) // fonts and the page alike
			content = append(content, part...)
		}
	}
	if label := lo.Must(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String("σ − π")); !bytes.Contains(content, []byte("("+label+") Tj")) {
		t.Error("no text operator shows the label")
	}
	if strings.Contains(written(t, ".pdf", Gonum{Plot: g}), "/BM />") {
		t.Error("a blend mode is empty, which strict readers refuse")
	}
}
