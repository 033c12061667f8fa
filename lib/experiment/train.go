package experiment

import (
	"fmt"
	"slices"
	"time"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
)

// A Learner is work in short steps.
type Learner interface {
	Steps() int
	Step(t int) error
	// State returns the learner's own memory: parameters, optimiser, chains.
	// With the number of the next step, it decides all that follows.
	State() [][]float32
}

// Run takes a learner of your own through its steps, with a progress bar, until it is done or interrupted.
// Nothing is cached, since the cache cannot see your code change.
func (l *Lab) Run(title string, learner Learner) error { return l.train(title, store.Key{}, learner) }

// checkpointEvery bounds what is lost when the process is killed without warning.
const checkpointEvery = 30 * time.Second

type checkpoint struct {
	Step  int
	State []*matrix.Matrix
}

// A checkpoint is in the layout of one kernel set, and only that set continues it bit for bit.
func checkpointKey(key store.Key) store.Key { return store.NewKey("checkpoint", kernel.Name(), key) }

// train is the one training loop: it owns progress, interrupts and checkpoints.
func (l *Lab) train(title string, key store.Key, learner Learner) error {
	key = checkpointKey(key)
	steps, first := learner.Steps(), l.restore(title, key, learner)
	defer l.progress.Progress(title, steps, steps)
	saved := time.Now()
	for t := first; t < steps; t++ {
		l.progress.Progress(title, t, steps)
		if err := l.ctx.Err(); err != nil {
			text := fmt.Sprintf("%s: interrupted at %d%%", title, 100*t/steps)
			if l.save(title, key, learner, t) {
				text += ". A checkpoint is kept: run the same again to resume"
			}
			return interruption{text, err}
		}
		if time.Since(saved) > checkpointEvery {
			l.save(title, key, learner, t)
			saved = time.Now()
		}
		if err := learner.Step(t); err != nil {
			l.cache.Delete(key)
			return fmt.Errorf("%s: %w", title, err)
		}
	}
	l.cache.Delete(key)
	return nil
}

func (l *Lab) save(title string, key store.Key, learner Learner, step int) bool {
	c := checkpoint{Step: step}
	for _, values := range learner.State() {
		c.State = append(c.State, &matrix.Matrix{Rows: 1, Cols: len(values), Data: values})
	}
	return l.write("checkpoint of "+title, key, c)
}

// restore loads the checkpoint, if there is one, and returns the next step.
func (l *Lab) restore(title string, key store.Key, learner Learner) int {
	var c checkpoint
	if !l.read("checkpoint of "+title, key, &c) {
		return 0
	}
	state := learner.State()
	if !slices.EqualFunc(state, c.State, func(live []float32, kept *matrix.Matrix) bool { return len(live) == len(kept.Data) }) {
		return 0
	}
	for i, kept := range c.State {
		copy(state[i], kept.Data)
	}
	l.progress.Notice(fmt.Sprintf("%s: resuming from the checkpoint at %d%%.", title, 100*c.Step/learner.Steps()))
	return c.Step
}
