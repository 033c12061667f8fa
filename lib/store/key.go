package store

import (
	"github.com/boltzlab/boltzlab/lib"
	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
)

// A Key names a computation by everything that its result depends on.
// The zero Key names a computation that cannot be cached.
type Key fingerprint.Sum

// NewKey hashes the parts by content, through pointers and interfaces, together with [lib.SourceHash].
//
// It returns the zero Key if a part holds the zero Key, a closure, or a type whose code it cannot see:
// those can change without a trace in the key.
func NewKey(parts ...any) Key {
	sum, _ := fingerprint.Of(lib.SourceHash(), parts)
	return Key(sum)
}

// Valid reports whether results may be stored under k.
func (k Key) Valid() bool { return k != Key{} }

func (k Key) name() string { return fingerprint.Sum(k).String() }
