// Package lib is the root of boltzlab's library. The science is in the packages below it;
// this one only carries their source, so that the cache can tell when they have changed.
package lib

import (
	"embed"

	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
)

//go:embed *.go */*.go internal/*/*.go internal/*/*.s
var source embed.FS

func init() { fingerprint.Library = fingerprint.NewTree(source) }

// SourceHash identifies the code that computes: the tokens of every package but those that only show,
// read or write, and the versions of the modules that they import. Comments and tests do not count.
func SourceHash() string { return fingerprint.Library.Whole() }
