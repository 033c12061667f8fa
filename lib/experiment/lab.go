// Package experiment runs the learners and the measures as a reader needs them: with a progress bar,
// stopped by an interrupt and resumed later, side by side, and never computed twice.
//
// A [Lab] has one method for each job:
//
//   - To train: [Lab.Train] for any learner; [Lab.RBM], [Lab.Partitioned], [Lab.DBN], [Lab.DBM], [Lab.CAE] and
//     [Lab.FineTune] for the library's. [Lab.With] watches them, stops them early, or goes on from a trained model.
//   - For a table: [Lab.Table] chooses the settings too, and [Lab.Fill] and [Lab.DrawGaps] complete its rows.
//   - To sample and measure: [Lab.Chains], [Lab.Midpoints], [Lab.Noise], [Lab.Parzen], [Lab.Disentangle].
//   - To prepare tempering: [Lab.Ladder], [Lab.Tower].
//   - To score: [Lab.Bracket], [Lab.ScoreSVM], [Lab.ScoreMLP], [Lab.Folds].
//   - To do any of these for several models, settings or seeds: [Map], [Sweep], [Lab.Mix].
//   - To cache a function of your own: [Cached].
package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/run"
	"github.com/boltzlab/boltzlab/lib/progress"
)

// A Lab is where experiments run. Its methods return a cached result if there is one.
type Lab struct {
	run      run.Runner
	training Training
}

// Options say where a Lab keeps results and whom it tells about its work.
type Options struct {
	Cache    string            // a folder, such as [CacheDir] gives; "" keeps no results and no checkpoints
	Progress progress.Reporter // nil is silent
}

// Open returns a Lab whose work stops when ctx ends.
func Open(ctx context.Context, options Options) (_ *Lab, err error) {
	var cache *run.Cache
	if options.Cache != "" {
		if cache, err = run.OpenCache(options.Cache); err != nil {
			return nil, err
		}
	}
	if options.Progress == nil {
		options.Progress = progress.Terminal(io.Discard)
	}
	return &Lab{run: run.New(ctx, cache, options.Progress)}, nil
}

// CacheDir returns the folder of the cache: BOLTZLAB_CACHE, or else boltzlab/results in the user's cache folder.
func CacheDir() (string, error) {
	if dir := os.Getenv("BOLTZLAB_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder for the cache (%w): set BOLTZLAB_CACHE to one", err)
	}
	return filepath.Join(dir, "boltzlab", "results"), nil
}

// Cache returns the Lab's cache, whose methods List, Prune and Clear look after it, or nil if it has none.
func (l *Lab) Cache() *run.Cache { return l.run.Cache }

// Context returns the context that ends the Lab's work, for long loops of your own.
func (l *Lab) Context() context.Context { return l.run.Context }

// Kept reports whether every result so far has reached the cache. On a full disk it has not.
func (l *Lab) Kept() bool { return l.run.Kept() }

// Afresh runs work on a Lab that holds no earlier result, and keeps none once work has succeeded.
// Only if work fails or is interrupted do its finished parts and checkpoints stay, for the next call
// with the same identity. The identity is plain data, such as a command's settings.
func (l *Lab) Afresh(identity any, work func(lab *Lab) error) error {
	return l.run.Afresh(identity, func(job run.Runner) error { return work(&Lab{job, l.training}) })
}

// Cached returns a function like f that keeps its results in the Lab's cache, by its arguments and its code:
//
//	score := experiment.Cached(lab, "1", roughness)(model, x)
//
// f must be declared with a name, and depend on its arguments alone. Its results must be plain data, with exported
// fields. A program cannot read its own source, so change the version whenever you change f. In a notebook leave it
// empty, or call notebook.Cached. What cannot be cached safely is computed at every call, with a notice that says why.
func Cached[F any](l *Lab, version string, f F) F { return run.Function(l.run, version, f) }

var errNothingToScore = errors.New("there is no model or no data to score: this data set may lack the split that you asked for")

// complete returns an error that names the first gap of any split.
func complete(data dataset.Splits, method string) error {
	return cmp.Or(data.Train.Complete(method), data.Valid.Complete(method), data.Test.Complete(method))
}

func empty(set *dataset.Set) bool { return set == nil || set.X == nil || set.Len() == 0 }
