// Package run carries out long work: it caches results, trains learners step by step with checkpoints,
// and runs jobs side by side. It knows no model; package experiment puts the two together.
package run

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"

	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
	"github.com/boltzlab/boltzlab/lib/internal/mapped"
	"github.com/boltzlab/boltzlab/lib/progress"
)

// A Runner says where results are kept, who hears of the progress, and when to stop.
type Runner struct {
	Context context.Context
	Cache   *Cache // nil keeps nothing
	progress.Reporter

	watcher watcher      // nil if no one looks at learning curves
	unkept  *atomic.Bool // whether the cache has refused a result
	title   string       // of the cached job that this Runner was given to
}

type watcher interface {
	Watch(task string, curve progress.Curve)
}

// New returns a Runner.
func New(ctx context.Context, cache *Cache, reporter progress.Reporter) Runner {
	r := Runner{Context: ctx, Cache: cache, Reporter: reporter, unkept: new(atomic.Bool)}
	r.watcher, _ = reporter.(watcher)
	return r
}

// Kept reports whether every result so far has reached the cache.
func (r Runner) Kept() bool { return r.Cache != nil && !r.unkept.Load() }

// Tick reports the progress of a cached job, and returns an error once the job should stop.
func (r Runner) Tick(done, total int) error {
	r.Progress(r.title, min(done, total-1), total)
	return r.Context.Err()
}

// interruption is the error of work that was stopped. errors.Is finds the context's error in it.
type interruption struct {
	text  string
	cause error
}

func (e interruption) Error() string { return e.text }
func (e interruption) Unwrap() error { return e.cause }

// stopped returns an error once the context has ended.
func (r Runner) stopped(title string) error {
	if err := r.Context.Err(); err != nil {
		return interruption{title + ": interrupted. Run the same again to go on from what is finished", err}
	}
	return nil
}

// Key hashes values, with the code of their types. It gives the zero Key if there is no cache, and with
// a notice if one of the values could change without a trace in the hash.
func (r Runner) Key(title string, parts ...any) Key {
	if r.Cache == nil {
		return Key{}
	}
	key, err := fingerprint.Of(parts...)
	if err != nil {
		r.Notice(fmt.Sprintf("%s is not cached, and is computed at every call: %v.", title, err))
	}
	return key
}

// codeOf hashes the declaration of package experiment in which f is written, with all that it mentions.
func codeOf(f any) string { return fingerprint.Library.Sum(fingerprint.Library.Unit(f)) }

// Cached returns what compute returned for the same parts before, or calls it. T must survive encoding/gob.
//
// The key also covers the code of the function that compute is written in, so the parts must hold whatever
// comes into that function from its callers. What the job caches itself is kept only until the job has succeeded.
func Cached[T any](r Runner, title string, parts []any, compute func(job Runner) (T, error)) (result T, err error) {
	key := r.Key(title, codeOf(compute), parts)
	defer r.Cache.lock(r.Context, key, func() {})()
	if r.read(title, key, &result) {
		return result, nil
	}
	var none T
	err = r.inside(key, title, func(job Runner) error {
		result, err = compute(job)
		return err
	})
	if err != nil {
		return none, err
	}
	r.write(title, key, result)
	return result, nil
}

// inside runs a job with an inner cache of its own, which is deleted once the job has succeeded.
func (r Runner) inside(key Key, title string, work func(job Runner) error) error {
	job := r
	job.Cache, job.title = r.Cache.inner(key), title
	defer r.Progress(title, 1, 1)
	err := cmp.Or(r.stopped(title), mapped.Verify())
	if err == nil {
		err = work(job)
	}
	if _, explained := errors.AsType[interruption](err); !explained && errors.Is(err, context.Canceled) {
		return cmp.Or(r.stopped(title), err)
	} else if err == nil {
		r.Cache.remove(key)
	}
	return err
}

// Afresh runs work with no earlier result, but for what an unfinished call with the same identity has left.
func (r Runner) Afresh(identity any, work func(job Runner) error) error {
	const title = "The command"
	key := r.Key(title, fingerprint.Library.Whole(), identity)
	defer r.Cache.lock(r.Context, key, func() { r.Notice("Waiting for another process that is doing the same work.") })()
	if kept, _ := r.Cache.inner(key).List(); len(kept) > 0 {
		r.Notice("Resuming an interrupted run.")
	}
	return r.inside(key, title, work)
}

// read decodes the entry under key into value, and reports whether there was a sound one.
func (r Runner) read(title string, key Key, value any) bool {
	content, err := r.Cache.get(key)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(content)).Decode(value)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.Notice(fmt.Sprintf("%s: %v, so it is computed again.", title, err))
	}
	return err == nil
}

// write stores value under key, and reports whether it did. A full disk costs the entry, not the result.
func (r Runner) write(title string, key Key, value any) bool {
	if !r.Cache.holds(key) {
		return false
	}
	var content bytes.Buffer
	err := gob.NewEncoder(&content).Encode(value)
	if err == nil {
		err = r.Cache.put(key, title, content.Bytes())
	}
	if err != nil {
		r.unkept.Store(true)
		r.Notice(fmt.Sprintf("%s could not be kept in the cache: %v", title, err))
	}
	return err == nil
}
