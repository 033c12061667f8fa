package notebook

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/progress"
)

var notInNames = regexp.MustCompile(`[^\pL\pN]+`)

// Watch draws a learning curve, and redraws it in place as it grows. The last drawing stays, and is exported
// as Show does. Training calls it: see experiment.Training.
func (nb *Notebook) Watch(task string, curve progress.Curve) {
	name := fmt.Sprintf("curve-%.80s", strings.Trim(notInNames.ReplaceAllString(task, "-"), "-"))
	plot := learningCurve(task, curve)
	if curve.Kept > 0 {
		o := nb.picture(name, plot)
		nb.screen.settle(o)
		nb.exportFigure(name, plot, o)
	} else if time.Since(nb.sketched) > 2*redrawEvery { // a picture costs more than a small model's epoch
		nb.screen.sketch(func() output { return nb.picture(name, plot) })
		nb.sketched = time.Now()
	}
}

func learningCurve(task string, c progress.Curve) figure.Plot {
	plot := figure.Plot{Title: task, X: figure.Axis{Label: "epoch", Max: float64(c.Epochs) + 0.5}, Y: figure.Axis{Label: "loss"}}
	if c.Train != nil {
		plot.Add(figure.Series{Name: "training examples", Y: c.Train, Colour: figure.Blue})
	}
	if c.Valid != nil {
		plot.Add(figure.Series{Name: "validation examples", Y: c.Valid, Colour: figure.Orange})
	}
	if c.Kept > 0 && c.Kept < c.Epochs {
		kept := figure.Series{Name: fmt.Sprint("kept: epoch ", c.Kept), Style: figure.Points, Colour: figure.Black}
		kept.Add(float64(c.Kept), c.Valid[c.Kept-1])
		plot.Add(kept)
	}
	return plot
}
