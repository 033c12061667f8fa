package notebook

import (
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/progress"
)

// A reporter is what a session's Lab tells of its work.
type reporter struct{ *Session }

// Watch draws a learning curve, and redraws it in place as it grows. The last drawing stays, and can be saved.
func (r reporter) Watch(task string, curve progress.Curve) {
	plot := learningCurve(task, curve)
	if curve.Kept > 0 {
		r.screen.settle(r.keep("curve "+task, plot))
		return
	}
	r.mu.Lock()
	due := time.Since(r.sketched) > 2*redrawEvery // a picture costs more than a small model's epoch
	r.sketched = lo.Ternary(due, time.Now(), r.sketched)
	r.mu.Unlock()
	if due {
		r.screen.sketch(func() output { return r.output(task, plot) })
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
