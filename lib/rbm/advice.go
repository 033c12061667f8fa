package rbm

import (
	"fmt"
	"strconv"
)

// advise starts the run again at lower and lower rates, after it diverged in the given step, and names the first
// that lasts. A trial is ten times as long as the failure, or as much of that as fits in about a second.
func (t *trainer) advise(failed int) string {
	const trials, work = 4, 1e11 // multiply-adds
	perStep := t.level.Operations(t.cfg) / float64(t.Steps())
	steps := min(t.Steps(), 10*(failed+1), max(1, int(work/perStep)))
	if steps <= failed {
		return "lower the rate (the run is too long for another to be tried here)"
	}
	cfg := t.cfg
	usual, _ := Config{Units: cfg.Units}.WithDefaults()
	for range trials {
		cfg.Rate, _ = strconv.ParseFloat(fmt.Sprintf("%.2g", min(cfg.Rate/10, usual.Rate)), 64) // as it is printed
		trial, err := NewLevelTrainer(t.start, t.x, t.asked, cfg)
		for s := 0; err == nil && s < steps; s++ {
			err = trial.(*trainer).engine.Step(s)
		}
		if err == nil {
			return fmt.Sprintf("try Rate %g, which was tried for %d of the %d updates without diverging", cfg.Rate, t.engine.Updates(steps), t.engine.Updates(t.Steps()))
		}
	}
	return fmt.Sprintf("every lower rate that was tried diverged too, down to %g: check the scale of the data", cfg.Rate)
}
