package store

import (
	"bytes"
	"io"

	"github.com/natefinch/atomic"
)

// replace writes a temporary file beside the target, and renames it once it is complete.
// Package renameio, which does that elsewhere, does not build for Windows.
func replace(target string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return atomic.WriteFile(target, &content)
}
