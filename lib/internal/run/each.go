package run

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/progress"
)

// Each runs work(0) … work(n−1) side by side, one a core, under one progress bar, and returns each job's error.
// A job whose training diverges leaves the others alone, since that concerns its own settings. Any other error
// stops them, with their checkpoints kept, and is returned as the second result.
func (r Runner) Each(title string, n int, work func(job Runner, i int) error) (diverged []error, first error) {
	ctx, stop := context.WithCancel(r.Context)
	defer stop()
	whole := &jointBar{Reporter: r.Reporter, title: title, shares: make([]float64, n)}
	defer r.Progress(title, 1, 1)

	var next atomic.Int64
	var failed sync.Once
	diverged = make([]error, n)
	kernel.Together(n, func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			job := r
			job.Context, job.Reporter = ctx, &jobBar{jointBar: whole, job: i}
			job.watcher = nil // the curves of jobs side by side would be drawn over each other
			if err := job.try(title, i, work); errors.Is(err, descent.ErrDiverged) {
				diverged[i] = err
			} else if err != nil {
				failed.Do(func() { first = err; stop() })
				return
			}
			whole.advance(i, 1)
		}
	})
	return diverged, first
}

// try turns a panic into an error, since no caller can recover it from another goroutine.
func (r Runner) try(title string, i int, work func(Runner, int) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			if err, _ = cause.(error); err == nil {
				err = fmt.Errorf("%v", cause)
			}
		}
	}()
	if err := r.stopped(title); err != nil {
		return err
	}
	return work(r, i)
}

// A jointBar shows several jobs as one task.
type jointBar struct {
	progress.Reporter
	title  string
	mu     sync.Mutex
	shares []float64 // how much of each job is finished
}

func (b *jointBar) advance(job int, share float64) {
	const steps = 100_000
	b.mu.Lock()
	defer b.mu.Unlock()
	b.shares[job] = max(b.shares[job], share)
	b.Progress(b.title, min(int(steps*lo.Mean(b.shares)), steps-1), steps)
}

// A jobBar is one job's part of a jointBar. It cannot know how many tasks the job will run, so each fills most of what is left.
type jobBar struct {
	*jointBar
	job    int
	own    sync.Mutex // a job may start goroutines of its own
	before float64    // the share that earlier tasks filled
	busy   bool       // whether a task has reported since then
}

func (b *jobBar) Progress(_ string, done, total int) {
	const most = 0.85
	b.own.Lock()
	defer b.own.Unlock()
	if !b.busy && done >= total {
		return
	}
	share := b.before + (1-b.before)*most*float64(done)/float64(max(total, 1))
	if b.busy = done < total; !b.busy {
		b.before = share
	}
	b.advance(b.job, share)
}
