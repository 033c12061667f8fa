// Package experiment runs the learners and the measures as a reader needs them: with a progress bar,
// stopped by an interrupt and resumed later, side by side, and never computed twice.
package experiment

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"reflect"

	"github.com/boltzlab/boltzlab/lib/progress"
	"github.com/boltzlab/boltzlab/lib/store"
)

// A Lab is where experiments run. Its methods return a cached result if there is one.
type Lab struct {
	ctx      context.Context
	cache    *store.Cache
	progress progress.Reporter
}

// Options say where a Lab keeps results and whom it tells about its work.
type Options struct {
	Cache    string            // a folder, such as store.CacheDir's; "" keeps no results and no checkpoints
	Progress progress.Reporter // nil is silent
}

// Open returns a Lab whose work stops when ctx ends.
func Open(ctx context.Context, options Options) (*Lab, error) {
	lab := &Lab{ctx: ctx, progress: options.Progress}
	if lab.progress == nil {
		lab.progress = progress.Silent{}
	}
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

// cached returns what compute returned for the same parts before, or calls it.
// The parts must hold everything that the result depends on; T must survive encoding/gob.
func cached[T any](l *Lab, title string, parts []any, compute func(key store.Key) (T, error)) (T, error) {
	var key store.Key
	if l.cache != nil {
		key = store.NewKey(title, reflect.TypeFor[T]().String(), parts)
	}
	unlock := l.cache.Lock(l.ctx, key, func() {})
	defer unlock()
	var result, none T
	if l.read(title, key, &result) {
		return result, nil
	}
	if err := l.stopped(title); err != nil {
		return none, err
	}
	result, err := compute(key)
	if err != nil {
		return none, err
	}
	l.write(title, key, result)
	return result, nil
}

// read decodes the entry under key into value, and reports whether there was a sound one.
func (l *Lab) read(title string, key store.Key, value any) bool {
	content, err := l.cache.Get(key)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(content)).Decode(value)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.progress.Notice(fmt.Sprintf("%s: %v, so it is computed again.", title, err))
	}
	return err == nil
}

// write stores value under key, and reports whether it did. A full disk costs the entry, not the result.
func (l *Lab) write(title string, key store.Key, value any) bool {
	if l.cache == nil || !key.Valid() {
		return false
	}
	var content bytes.Buffer
	err := gob.NewEncoder(&content).Encode(value)
	if err == nil {
		err = l.cache.Put(key, title, content.Bytes())
	}
	if err != nil {
		l.progress.Notice(fmt.Sprintf("%s could not be kept in the cache: %v", title, err))
	}
	return err == nil
}

// Afresh runs work on a Lab that holds no earlier result, and keeps none once work has succeeded.
// Only if work fails or is interrupted do its finished parts and checkpoints stay, for the next call
// with the same identity. The identity is plain data, such as a command's settings.
func (l *Lab) Afresh(identity any, work func(lab *Lab) error) error {
	key := store.NewKey("afresh", identity)
	unlock := l.cache.Lock(l.ctx, key, func() { l.progress.Notice("Waiting for another process that is doing the same work.") })
	defer unlock()
	inner := *l
	inner.cache = l.cache.Inner(key)
	if kept, _ := inner.cache.List(); len(kept) > 0 {
		l.progress.Notice("Resuming an interrupted run.")
	}
	err := work(&inner)
	if err == nil {
		l.cache.Delete(key)
	}
	return err
}
