package experiment

import (
	"sync"

	"github.com/boltzlab/boltzlab/lib/progress"
)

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
	bar   *bar
	index int

	mu     sync.Mutex // a job may start goroutines of its own
	before float64    // the share that earlier tasks filled
}

func (p *partReporter) Progress(_ string, done, total int) {
	const most = 0.85
	p.mu.Lock()
	defer p.mu.Unlock()
	share := p.before + (1-p.before)*most*float64(done)/float64(max(total, 1))
	if done >= total {
		p.before = share
	}
	p.bar.advance(p.index, share)
}
