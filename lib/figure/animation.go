package figure

import (
	"cmp"
	"fmt"
	"image/gif"
	"io"
	"strconv"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// An Animation plays chains side by side: frame t shows row t of each. It ends
// with the shortest. A frame of four digits adds about 8 kB to a notebook.
type Animation struct {
	Title  string
	Chains []Strip
	Shape  dataset.Shape
	// Every is the number of steps of a chain between two frames, for the counter; 1 by default.
	Every int
	// FPS is the number of frames a second; 8 by default.
	FPS  int
	Note string // in small print below
}

// Add appends a chain.
func (a *Animation) Add(label string, x *matrix.Matrix) {
	a.Chains = append(a.Chains, Strip{Label: label, X: x})
}

func (a Animation) validate() error { return Strips{Rows: a.Chains, Shape: a.Shape}.validate() }

func (a Animation) frames() int {
	n := a.Chains[0].X.Rows
	for _, chain := range a.Chains {
		n = min(n, chain.X.Rows)
	}
	return n
}

// writeGIF renders the animation as a GIF that loops.
func (a Animation) writeGIF(w io.Writer) error {
	var film gif.GIF
	for t := range a.frames() {
		var tiles []box
		for _, chain := range a.Chains {
			tile := Strips{Rows: []Strip{{X: chain.X.Slice(t, t+1)}}, Shape: a.Shape}.layout(pageWidth / 8)
			tiles = append(tiles, above(2, tile, paragraph(smallText, chain.Label, tile.w)))
		}
		counter := textLine(labelText, fmt.Sprintf("step %d", t*max(a.Every, 1)))
		counter = above(0, counter, box{w: 110, h: 1, draw: above(0).draw}) // every frame has one size
		body := above(4, beside(6, tiles...), counter, paragraph(noteText, a.Note, pageWidth))
		film.Image = append(film.Image, onWhite(titled(a.Title, body, pageWidth), 0).raster(72))
		film.Delay = append(film.Delay, max(2, 100/cmp.Or(max(a.FPS, 0), 8)))
	}
	return gif.EncodeAll(w, &film)
}

// still returns up to twelve evenly spaced frames, for places where nothing can move.
func (a Animation) still() Strips {
	s := Strips{Title: a.Title, Shape: a.Shape, Rows: a.Chains}
	if a.validate() != nil {
		return s // rendering it reports the fault
	}
	var steps []int
	n := a.frames()
	for t := 0; t < n; t += (n + 11) / 12 {
		steps = append(steps, t)
		s.ColumnLabels = append(s.ColumnLabels, strconv.Itoa(t*max(a.Every, 1)))
	}
	s.Rows = nil
	for _, chain := range a.Chains {
		s.Add(chain.Label, chain.X.Take(steps))
	}
	return s
}
