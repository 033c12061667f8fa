//go:build !windows

package store

import (
	"io"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// replace writes a temporary file beside the target, and renames it once it is complete.
func replace(target string, write func(io.Writer) error) error {
	temp, err := renameio.NewPendingFile(target,
		renameio.WithTempDir(filepath.Dir(target)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { _ = temp.Cleanup() }()
	if err := write(temp); err != nil {
		return err
	}
	return temp.CloseAtomicallyReplace()
}
