package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/boltzlab/boltzlab/lib/internal/bar"
)

// Terminal returns a Reporter that shows the share done and the time left.
// Where w is not a terminal, it writes a line every ten seconds instead.
func Terminal(w io.Writer) Reporter {
	t := &terminal{w: w, bar: bar.Bar{Every: 10 * time.Second}}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		t.erase, t.bar.Every = "\r\x1b[K", 200*time.Millisecond
	}
	t.bar.Draw = func(text string, _ float64) {
		if t.erase == "" && text != "" {
			text += "\n"
		}
		t.print(text)
	}
	return t
}

type terminal struct {
	mu    sync.Mutex
	w     io.Writer
	erase string // clears the line; empty if w is not a terminal
	bar   bar.Bar
}

func (t *terminal) Progress(task string, done, total int) {
	t.bar.Update(task, done, total, time.Now())
}

func (t *terminal) Notice(text string) { t.print(text + "\n") }

// Watch writes a line for each epoch, and says so if an earlier one is kept.
func (t *terminal) Watch(task string, c Curve) {
	if c.Kept > 0 {
		if c.Kept < c.Epochs {
			t.Notice(fmt.Sprintf("%s: kept epoch %d of %d, which had the lowest validation loss", task, c.Kept, c.Done))
		}
		return
	}
	line := fmt.Sprintf("%s, epoch %d:", task, c.Done)
	if c.Train != nil {
		line += fmt.Sprintf(" training loss %.4g", c.Train[c.Done-1])
	}
	if c.Valid != nil {
		line += fmt.Sprintf(" validation loss %.4g", c.Valid[c.Done-1])
	}
	t.Notice(line)
}

func (t *terminal) print(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, _ = io.WriteString(t.w, t.erase+text) // a closed terminal must not stop the work
}
