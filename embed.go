// Package boltzlab carries the library's source, its data and the notebooks into the launcher, so
// that an installed launcher needs no checkout. Programs import the packages under lib instead.
package boltzlab

import "embed"

// Files holds a module that cells can import, and the notebooks. Only the launcher should use it.
//
//go:embed go.mod go.sum LICENSE lib data notebooks
var Files embed.FS
