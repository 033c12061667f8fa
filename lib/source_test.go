package lib

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
)

// A file that the patterns missed could change a result and leave its key alone.
func TestEverySourceFileIsCarried(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if ext := path.Ext(name); err == nil && (ext == ".go" || ext == ".s") && !strings.Contains(name, "/gen/") {
			_, err = fs.Stat(Source, name)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}
