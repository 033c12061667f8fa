package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

// Terminal returns a Reporter that draws a bar with the time left.
// Where w is not a terminal, it writes a line every ten seconds instead.
func Terminal(w io.Writer) Reporter {
	file, ok := w.(*os.File)
	return &terminal{w: w, live: ok && term.IsTerminal(int(file.Fd())), now: time.Now}
}

type terminal struct {
	mu   sync.Mutex
	w    io.Writer
	live bool
	now  func() time.Time

	task         string
	first        int // the steps done before this run, which say nothing about speed
	start, shown time.Time
}

const eraseLine = "\r\x1b[K"

func (t *terminal) Progress(task string, done, total int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.now()
	if done >= total {
		t.task = ""
		t.print("")
		return
	}
	if task != t.task || done < t.first {
		t.task, t.first, t.start, t.shown = task, done, now, now
	}
	pause := 10 * time.Second
	if t.live {
		pause = 200 * time.Millisecond
	}
	if done == t.first || now.Sub(t.shown) < pause {
		return
	}
	t.shown = now
	const width = 20
	left := time.Duration(float64(now.Sub(t.start)) * float64(total-done) / float64(done-t.first))
	filled := width * done / total
	line := fmt.Sprintf("%.38s [%s%s] %d%%, %s left", task, strings.Repeat("#", filled), strings.Repeat("-", width-filled),
		100*done/total, left.Round(time.Second))
	if !t.live {
		line += "\n"
	}
	t.print(line)
}

func (t *terminal) Notice(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.print(text + "\n")
}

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
	if t.live {
		text = eraseLine + text
	}
	_, _ = io.WriteString(t.w, text) // a closed terminal must not stop the work
}
