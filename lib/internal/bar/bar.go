// Package bar turns reports of progress into one line of text, with the time left.
package bar

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/boltzlab/boltzlab/lib/internal/escape"
)

// A Bar shows the oldest unfinished task. When jobs run side by side, that is the one that contains them,
// and the newest stands beside it. It is safe for concurrent use.
type Bar struct {
	Draw  func(text string, fraction float64) // empty text erases the bar
	Every time.Duration                       // between two drawings; work that ends sooner shows no bar

	mu    sync.Mutex
	tasks []*task
	drawn time.Time
	ended bool
}

type task struct {
	name        string
	done, total int
	start       time.Time
	marks       []mark // from the later half of its time: steps that were resumed or cached say nothing of its pace
}

type mark struct {
	at   time.Time
	done int
}

func (t *task) advance(done, total int, now time.Time) {
	t.done, t.total = done, total
	if last := t.marks[len(t.marks)-1]; done > last.done && now.Sub(t.start) < time.Second {
		t.marks = []mark{{now, done}}
	} else if done > last.done && now.Sub(last.at) > time.Second {
		t.marks = append(t.marks, mark{now, done})
	}
	for middle := t.start.Add(now.Sub(t.start) / 2); len(t.marks) > 2 && t.marks[1].at.Before(middle); {
		t.marks = t.marks[1:]
	}
}

// Update says that done of total steps of a task are finished. With all of them, the task ends.
func (b *Bar) Update(name string, done, total int, now time.Time) {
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
		b.tasks = append(b.tasks, &task{name: name, done: done, total: total, start: now, marks: []mark{{now, done}}})
	case done >= total:
		b.tasks = slices.Delete(b.tasks, i, i+1)
	default:
		b.tasks[i].advance(done, total, now)
	}
	if len(b.tasks) == 0 {
		b.Draw("", 0)
	} else if now.Sub(b.drawn) >= b.Every {
		b.drawn = now
		text, fraction := b.tasks[0].describe(now)
		if newest := b.tasks[len(b.tasks)-1]; len(b.tasks) > 1 {
			text += fmt.Sprintf(" (%s: %d%%)", escape.Line(newest.name), 100*newest.done/max(newest.total, 1))
		}
		b.Draw(text, fraction)
	}
}

func (t *task) describe(now time.Time) (text string, fraction float64) {
	fraction = float64(t.done) / float64(max(t.total, 1))
	text = fmt.Sprintf("%s: %d%%", escape.Line(t.name), int(100*fraction))
	from := t.marks[0]
	if t.done <= from.done {
		return text, fraction
	}
	left := now.Sub(from.at).Seconds() * float64(t.total-t.done) / float64(t.done-from.done)
	if left < 100 {
		return fmt.Sprintf("%s, %.0f s left", text, max(left, 1)), fraction
	}
	return fmt.Sprintf("%s, %.0f min left", text, left/60), fraction
}

// Busy reports whether a task is unfinished.
func (b *Bar) Busy() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.tasks) > 0
}

// End erases the bar for good.
func (b *Bar) End() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ended = true
	b.Draw("", 0)
}
