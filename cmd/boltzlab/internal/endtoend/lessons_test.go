//go:build endtoend

package endtoend

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// TestEveryLessonInABrowser runs each lesson as a student would, from an empty cache. It takes some twenty
// minutes. The playground waits for its sliders, and has a test of its own.
func TestEveryLessonInABrowser(t *testing.T) {
	if os.Getenv("THOROUGH") == "" {
		t.Skip("set THOROUGH to run every lesson")
	}
	dir := t.TempDir()
	lab, _ := startLab(t, dir)
	browser := startBrowser(t)
	lessons, _ := filepath.Glob(filepath.Join(dir, "boltzlab-notebooks", "[0-9]*.ipynb"))
	if len(lessons) == 0 {
		t.Fatal("there are no lessons")
	}
	for _, path := range lessons {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".ipynb"), func(t *testing.T) {
			p := open(t, browser, lab, filepath.Base(path))
			p.Page = p.CancelTimeout().Timeout(15 * time.Minute)
			p.runAll()
			for p.value("!!"+anyRunning) == "true" {
				time.Sleep(time.Second)
			}
			p.wantNoErrors()
			p.until("pictures show", `$('.jp-OutputArea img').length && $('.jp-OutputArea img').every(i => i.naturalWidth)`)
			p.choose("Kernel", "Shut Down Kernel")
		})
	}
}
