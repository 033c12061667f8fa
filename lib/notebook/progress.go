package notebook

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/boltzlab/boltzlab/lib/internal/escape"
)

// Progress reports that done of total steps of a task are finished, and shows a
// bar with the time left until all are. It is safe for concurrent use.
func (nb *Notebook) Progress(task string, done, total int) {
	nb.bar.update(task, done, total, time.Now())
}

// Notice shows a remark that is not a result, once in a cell.
func (nb *Notebook) Notice(text string) {
	if _, shown := nb.notices.LoadOrStore(text, true); !shown {
		nb.screen.show(output{text: "Note: " + text, markdown: "> **Note.** " + escape.Markdown(text)})
	}
}

// redrawEvery also keeps work that ends sooner from flashing a bar.
const redrawEvery = 200 * time.Millisecond

// A bar shows the oldest unfinished task. When jobs run side by side, that is
// the one that contains them.
type bar struct {
	screen screen
	mu     sync.Mutex
	tasks  []*task
	drawn  time.Time
	ended  bool
}

type task struct {
	name        string
	done, total int
	start       time.Time
	first       int // done at the start: a resumed task did not do those steps now
}

func (b *bar) update(name string, done, total int, now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.tasks, func(t *task) bool { return t.name == name })
	switch {
	case b.ended, i < 0 && done >= total:
		return
	case i < 0:
		if len(b.tasks) == 0 {
			b.drawn = now
		}
		b.tasks = append(b.tasks, &task{name: name, done: done, total: total, start: now, first: done})
	case done >= total:
		b.tasks = slices.Delete(b.tasks, i, i+1)
	default:
		b.tasks[i].done, b.tasks[i].total = done, total
	}
	if len(b.tasks) == 0 {
		b.screen.status("", 0)
	} else if now.Sub(b.drawn) >= redrawEvery {
		b.drawn = now
		b.screen.status(b.tasks[0].describe(now))
	}
}

func (t *task) describe(now time.Time) (text string, fraction float64) {
	fraction = float64(t.done) / float64(max(t.total, 1))
	text = fmt.Sprintf("%s: %d%%", escape.Line(t.name), int(100*fraction))
	if t.done <= t.first {
		return text, fraction
	}
	left := now.Sub(t.start).Seconds() * float64(t.total-t.done) / float64(t.done-t.first)
	if left < 100 {
		return fmt.Sprintf("%s, %.0f s left", text, max(left, 1)), fraction
	}
	return fmt.Sprintf("%s, %.0f min left", text, left/60), fraction
}

func (b *bar) busy() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.tasks) > 0
}

// end erases the bar for good.
func (b *bar) end() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ended = true
	b.screen.status("", 0)
}
