package figure

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
)

// Panels sets figures side by side, row by row. Plots whose series agree share one legend.
type Panels struct {
	Title   string
	Figures []Figure
	Columns int    // by default all in one row, up to three; two for four figures
	Note    string // in small print below
}

// Add appends figures.
func (p *Panels) Add(figures ...Figure) { p.Figures = append(p.Figures, figures...) }

func (p Panels) validate() error {
	if len(p.Figures) == 0 || slices.Contains(p.Figures, nil) {
		return errors.New("a panel is missing: give Panels at least one figure, and no nil")
	}
	for i, f := range p.Figures {
		if err := f.validate(); err != nil && len(p.Figures) > 1 {
			return fmt.Errorf("panel %d: %w", i+1, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// sharedLegend returns one legend for all the charts, unless two of them draw
// one name differently or two names alike.
func (p Panels) sharedLegend() (all []entry, ok bool) {
	charts := 0
	for _, f := range p.Figures {
		c, isChart := f.(chart)
		if !isChart {
			return nil, false
		}
		earlier := all
		for _, e := range c.legend() {
			clash := func(o entry) bool {
				return (o.name == e.name) != (o.colour == e.colour && o.dashed == e.dashed)
			}
			if !slices.Contains(earlier, e) && slices.ContainsFunc(earlier, clash) {
				return nil, false
			}
			all = append(all, e)
		}
		charts++
	}
	return all, charts > 1
}

func (p Panels) layout(room vg.Length) box {
	const gap = 16
	columns := min(p.Columns, len(p.Figures))
	if columns <= 0 {
		columns = min(len(p.Figures), 3)
		if len(p.Figures) == 4 {
			columns = 2
		}
	}
	each := whole((room+gap)/vg.Length(columns) - gap)
	legend, shared := p.sharedLegend()
	var rows []box
	for figures := range slices.Chunk(p.Figures, columns) {
		var row []box
		for _, f := range figures {
			if shared {
				row = append(row, f.(chart).axes(each).box())
			} else {
				row = append(row, f.layout(each))
			}
		}
		rows = append(rows, beside(gap, row...))
	}
	body := above(gap, rows...)
	if shared {
		body = above(6, body, legendBox(legend, body.w))
	}
	heading := titleText
	heading.Font.Size += 2
	width := max(min(body.w, room), min(room, 600))
	return above(8, paragraph(heading, p.Title, width), body, paragraph(noteText, p.Note, width))
}
