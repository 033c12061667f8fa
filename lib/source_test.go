package lib

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
)

// A file that the patterns missed could change a result and leave its key alone.
func TestEverySourceFileIsCarried(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if ext := path.Ext(name); err == nil && (ext == ".go" || ext == ".s") && !strings.Contains(name, "/gen/") {
			_, err = fs.Stat(source, name)
		}
		return err
	})
	if err != nil || SourceHash() != fingerprint.NewTree(os.DirFS(".")).Whole() {
		t.Errorf("the embedded source is not that on disk (%v)", err)
	}
}
