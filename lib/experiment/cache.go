package experiment

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"

	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
	"github.com/boltzlab/boltzlab/lib/store"
)

// cached returns what compute returned for the same parts before, or calls it. T must survive encoding/gob.
func cached[T any](l *Lab, title string, parts []any, compute func(key store.Key) (T, error)) (T, error) {
	key := l.key(compute, title, parts)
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

// key names what compute returns. Its code is the function that compute is written in, with all which that
// mentions. So the parts must hold whatever comes into that function from its callers.
func (l *Lab) key(compute any, parts ...any) store.Key {
	unit := fingerprint.Library.Unit(compute)
	fingerprint.Use(unit)
	return l.keyOf(fingerprint.Library.Sum(unit), parts)
}

// keyOf hashes values alone. It gives the zero Key, under which nothing is kept, if one of them has no key.
func (l *Lab) keyOf(parts ...any) store.Key {
	if l.cache == nil {
		return store.Key{}
	}
	sum, _ := fingerprint.Of(parts...)
	return store.Key(sum)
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
		l.unkept.Store(true)
		l.progress.Notice(fmt.Sprintf("%s could not be kept in the cache: %v", title, err))
	}
	return err == nil
}

// inside returns a Lab whose results are parts of the one under key, and go when that key is deleted.
func (l *Lab) inside(key store.Key) *Lab {
	inner := *l
	inner.cache = l.cache.Inner(key)
	return &inner
}
