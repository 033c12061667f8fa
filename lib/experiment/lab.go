// Package experiment runs the learners and the measures as a reader needs them: with a progress bar,
// stopped by an interrupt and resumed later, side by side, and never computed twice.
//
// A [Lab] has one method for each job:
//
//   - To train: [Lab.Train] for any learner; [Lab.RBM], [Lab.Partitioned], [Lab.DBN], [Lab.DBM], [Lab.CAE] and
//     [Lab.FineTune] for the library's. [Lab.With] watches them, stops them early, or goes on from a trained model.
//   - To sample and measure: [Lab.Chains], [Lab.Midpoints], [Lab.Noise], [Lab.Parzen], [Lab.Disentangle].
//   - To prepare tempering: [Lab.Ladder], [Lab.Tower].
//   - To score: [Lab.Bracket], [Lab.ScoreSVM], [Lab.ScoreMLP], [Lab.CrossValidate].
//   - To do any of these for several models, settings or seeds: [Sweep].
package experiment

import (
	"context"
	"sync/atomic"

	"github.com/boltzlab/boltzlab/lib/progress"
	"github.com/boltzlab/boltzlab/lib/store"
)

// A Lab is where experiments run. Its methods return a cached result if there is one.
type Lab struct {
	ctx      context.Context
	cache    *store.Cache
	progress progress.Reporter
	watcher  progress.Watcher // nil if no one looks at curves
	training *Training
	unkept   *atomic.Bool
}

// Options say where a Lab keeps results and whom it tells about its work.
type Options struct {
	Cache    string            // a folder, such as store.CacheDir's; "" keeps no results and no checkpoints
	Progress progress.Reporter // nil is silent; a [progress.Watcher] gets learning curves too
}

// Open returns a Lab whose work stops when ctx ends.
func Open(ctx context.Context, options Options) (*Lab, error) {
	lab := &Lab{ctx: ctx, progress: options.Progress, training: &Training{}, unkept: new(atomic.Bool)}
	if lab.progress == nil {
		lab.progress = progress.Silent{}
	}
	lab.watcher, _ = lab.progress.(progress.Watcher)
	if options.Cache == "" {
		return lab, nil
	}
	var err error
	if lab.cache, err = store.OpenCache(options.Cache); err != nil {
		return nil, err
	}
	return lab, nil
}

// Context returns the context that ends the Lab's work, for long loops of your own.
func (l *Lab) Context() context.Context { return l.ctx }

// Kept reports whether every result so far has reached the cache. On a full disk it has not.
func (l *Lab) Kept() bool { return l.cache != nil && !l.unkept.Load() }

// interruption is the error of work that was stopped. errors.Is finds the context's error in it.
type interruption struct {
	text  string
	cause error
}

func (e interruption) Error() string { return e.text }
func (e interruption) Unwrap() error { return e.cause }

// stopped returns an error once the context has ended.
func (l *Lab) stopped(title string) error {
	if err := l.ctx.Err(); err != nil {
		return interruption{title + ": interrupted. Run the same again to go on from what is finished", err}
	}
	return nil
}

// Afresh runs work on a Lab that holds no earlier result, and keeps none once work has succeeded.
// Only if work fails or is interrupted do its finished parts and checkpoints stay, for the next call
// with the same identity. The identity is plain data, such as a command's settings.
func (l *Lab) Afresh(identity any, work func(lab *Lab) error) error {
	key := store.NewKey("afresh", identity)
	unlock := l.cache.Lock(l.ctx, key, func() { l.progress.Notice("Waiting for another process that is doing the same work.") })
	defer unlock()
	inner := l.inside(key)
	if kept, _ := inner.cache.List(); len(kept) > 0 {
		l.progress.Notice("Resuming an interrupted run.")
	}
	err := work(inner)
	if err == nil {
		l.cache.Delete(key)
	}
	return err
}
