package experiment

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/progress"
)

// Each runs job(0) … job(n−1) side by side, one a core, under one progress bar. A job uses the Lab that it is
// given. The first error stops the other jobs, which keep their checkpoints, and is returned.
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
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			lab := whole.part(i)
			lab.ctx = ctx
			err := lab.stopped(title)
			if err == nil {
				err = guard(lab, i, job)
			}
			if err != nil {
				failed.Do(func() { first = err; stop() })
				return
			}
			whole.advance(i, 1)
		}
	}
	kernel.Together(n, work)
	return first
}

// guard turns a panic into an error, since no caller can recover it from another goroutine.
func guard(lab *Lab, i int, job func(*Lab, int) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return job(lab, i)
}

// A bar shows several parts of some work as one task.
type bar struct {
	lab     *Lab
	title   string
	weights []float64

	mu   sync.Mutex
	done []float64 // the finished share of each part
}

const barSteps = 100_000

// split starts a bar over parts with the given costs. End it with end.
func (l *Lab) split(title string, weights []float64) *bar {
	return &bar{lab: l, title: title, weights: weights, done: make([]float64, len(weights))}
}

// part returns a Lab whose progress counts towards part i.
func (b *bar) part(i int) *Lab {
	lab := *b.lab
	lab.progress = &partReporter{Reporter: b.lab.progress, bar: b, index: i}
	return &lab
}

func (b *bar) advance(i int, share float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.done[i] = max(b.done[i], share)
	var done, total float64
	for i, weight := range b.weights {
		done, total = done+weight*b.done[i], total+weight
	}
	b.lab.progress.Progress(b.title, min(int(barSteps*done/total), barSteps-1), barSteps)
}

func (b *bar) end() { b.lab.progress.Progress(b.title, barSteps, barSteps) }

// A partReporter cannot know how many tasks its part will run, so each fills most of what is left.
type partReporter struct {
	progress.Reporter
	bar    *bar
	index  int
	before float64 // the share that earlier tasks filled
}

func (p *partReporter) Progress(_ string, done, total int) {
	const most = 0.85
	share := p.before + (1-p.before)*most*float64(done)/float64(max(total, 1))
	if done >= total {
		p.before = share
	}
	p.bar.advance(p.index, share)
}
