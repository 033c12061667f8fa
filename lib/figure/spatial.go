package figure

import "github.com/boltzlab/boltzlab/lib/spatial"

const variogramLabel = "mean var(Xi − Xj)"

// Variogram plots a data set's variogram over the band of its random layouts.
func Variogram(r *spatial.Report) Plot {
	return overBand(r, "Variogram", variogramLabel, func(c spatial.Curve) []float64 { return c.Variogram })
}

// Correlation plots a data set's mean correlation over the band of its random
// layouts, and marks the distance at which it dies out.
func Correlation(r *spatial.Report) Plot {
	p := overBand(r, "Mean correlation", "mean corr(Xi, Xj)", func(c spatial.Curve) []float64 { return c.Correlation })
	if r.Range > 1 {
		p.Rules = []Rule{{Name: "correlation dies out", At: float64(r.Range), Vertical: true}}
	}
	return p
}

// Directions plots an image set's variogram along rows, columns and diagonals.
// A 1-D signal has only the one direction.
func Directions(r *spatial.Report) Plot {
	p := byDistance(r, "Variogram by direction", variogramLabel)
	curves := r.Directions
	if len(curves) == 0 && r.Verdict != spatial.NoLayout {
		curves = []spatial.Curve{r.Curve}
	}
	for _, c := range curves {
		p.Add(Series{Name: c.Name, X: c.Distance, Y: c.Variogram, Style: Line})
	}
	return p
}

func overBand(r *spatial.Report, title, label string, column func(spatial.Curve) []float64) Plot {
	p := byDistance(r, title, label)
	if r.Verdict == spatial.NoLayout {
		return p
	}
	low, high := r.Band()
	p.Add(
		Series{Name: "random layouts", X: low.Distance, Y: column(r.Permuted[0]), Low: column(low), High: column(high), Style: Line, Colour: Orange},
		Series{Name: "the data's layout", X: r.Curve.Distance, Y: column(r.Curve), Style: Line, Colour: Blue},
	)
	return p
}

func byDistance(r *spatial.Report, title, label string) Plot {
	p := Plot{Title: title, X: Axis{Label: "distance (pixels)"}, Y: Axis{Label: label, Zero: true}}
	switch {
	case r.Verdict == spatial.NoLayout:
		p.Title += ": a table has none"
		p.Add(Series{Y: []float64{0}, Style: Line}) // one point makes no line, but lets the empty axes be drawn
	case r.Shape.Height == 1:
		p.X.Label = "distance (samples)"
	}
	return p
}
