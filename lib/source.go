// Package lib is the root of boltzlab's library. The science is in the packages below it;
// this one only carries their source, so that the cache can tell when they have changed.
package lib

import "embed"

// Source holds the library's Go and assembly files.
//
//go:embed *.go */*.go internal/*/*.go internal/*/*.s
var Source embed.FS
