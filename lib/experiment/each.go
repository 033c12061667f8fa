package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
)

// Each runs job(0) … job(n−1) side by side, one a core, under one progress bar. A job uses the Lab that it is
// given. The first error is returned. It stops the other jobs, which keep their checkpoints,
// unless it says that training diverged: that concerns one job's settings alone.
func (l *Lab) Each(title string, n int, job func(lab *Lab, i int) error) error {
	if n < 0 {
		return fmt.Errorf("%s: cannot run %d jobs", title, n)
	}
	ctx, stop := context.WithCancel(l.ctx)
	defer stop()
	whole := l.split(title, slices.Repeat([]float64{1}, n))
	defer whole.end()

	var next atomic.Int64
	var failed sync.Once
	var first error
	diverged := make([]error, n)
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			lab := whole.part(i)
			lab.ctx, lab.watcher = ctx, nil // the curves of jobs side by side would be drawn over each other
			err := lab.stopped(title)
			if err == nil {
				err = guard(lab, i, job)
			}
			if errors.Is(err, descent.ErrDiverged) {
				diverged[i] = err
			} else if err != nil {
				failed.Do(func() { first = err; stop() })
				return
			}
			whole.advance(i, 1)
		}
	}
	kernel.Together(n, work)
	return cmp.Or(first, cmp.Or(diverged...))
}

// guard turns a panic into an error, since no caller can recover it from another goroutine.
func guard(lab *Lab, i int, job func(*Lab, int) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			if err, _ = cause.(error); err == nil {
				err = fmt.Errorf("%v", cause)
			}
		}
	}()
	return job(lab, i)
}

// A Trial is one setting of a [Sweep], and what came of it.
type Trial[S, R any] struct {
	Setting  S
	Result   R
	Diverged error // not nil if training diverged at this setting, which then has no Result
}

// Sweep calls try for each setting, side by side as [Lab.Each] does. A setting may be anything: a rate, a seed,
// a sampler. One at which training diverges gets a notice, and the sweep goes on. Any other error ends it.
func Sweep[S, R any](l *Lab, title string, settings []S, try func(lab *Lab, setting S) (R, error)) ([]Trial[S, R], error) {
	trials := make([]Trial[S, R], len(settings))
	err := l.Each(title, len(settings), func(lab *Lab, i int) error {
		trials[i].Setting = settings[i]
		err := guard(lab, i, func(lab *Lab, i int) (err error) {
			trials[i].Result, err = try(lab, settings[i])
			return err
		})
		if errors.Is(err, descent.ErrDiverged) {
			trials[i], err = Trial[S, R]{Setting: settings[i], Diverged: err}, nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, trial := range trials {
		if trial.Diverged != nil {
			l.progress.Notice(fmt.Sprintf("%s, setting %d of %d: %v", title, i+1, len(trials), trial.Diverged))
		}
	}
	return trials, nil
}
