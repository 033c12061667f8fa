// Package notebook connects the library to a GoNB cell: presets, output,
// progress and interrupts. The set-up cell declares a [Session]:
//
//	var nb = notebook.New()
//
// Outside Jupyter the same code prints plain text, and writes figures to files
// if BOLTZLAB_OUT names a folder.
//
// Unlike the rest of the library, this package does not return errors: it ends
// the cell with one readable message.
package notebook

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/internal/bar"
	"github.com/boltzlab/boltzlab/lib/paper"
)

// A Session is what the cells of a notebook talk to. It has the experiments of [experiment.Lab] without their errors:
// one that fails ends the cell with a message. To see the error instead, call the same method of the field Lab.
type Session struct {
	Lab *experiment.Lab

	*cell
	training experiment.Training
	look     figure.Look
}

// A cell holds what the sessions of one process share.
type cell struct {
	preset  Preset
	stamped bool // whether figures and tables name the preset
	cache   string
	out     string // where to export, if anywhere
	screen  screen
	bar     bar.Bar
	mnist   func() (dataset.Splits, error)

	mu       sync.Mutex // for the rest, and for the colours of every look
	shown    []shown
	notices  []string
	records  []paper.Record
	sketched time.Time // when a learning curve was last drawn
}

// current is the running cell's session, for the functions that are not its methods.
var current atomic.Pointer[Session]

// ballast is never touched, and so takes no memory. It keeps Go from collecting garbage every megabyte while the heap is small.
var ballast []byte //nolint:unused // it only has to exist

// New starts a session, on the cache that BOLTZLAB_CACHE names or else the user's own. Every cell is a new program,
// so each starts it anew.
//
// A notebook that comes in two sizes gives a preset, for [Session.Pick]. Its figures and tables then say which it was.
func New(preset ...Preset) *Session {
	if len(preset) > 1 {
		Check(fmt.Errorf("a session has one preset, and %q are %d", preset, len(preset)))
	}
	chosen := lo.FirstOr(preset, Quick)
	Check(chosen.validate())
	debug.SetGCPercent(30) // the heap is a few large matrices: cheap to collect, and costly to let double
	ballast = make([]byte, 100<<20)
	c := &cell{preset: chosen, stamped: len(preset) > 0, cache: Must(experiment.CacheDir()), out: os.Getenv("BOLTZLAB_OUT"), mnist: sync.OnceValues(readMNIST)}
	c.screen = newScreen(c.out == "")
	c.bar.Every, c.bar.Draw = redrawEvery, func(text string, fraction float64) { c.screen.status(text, fraction) }
	s := (&Session{cell: c}).Styled(figure.Look{Colours: map[string]figure.Colour{
		"pixels": figure.Grey, "CAE-1": figure.Sky, "CAE-2": figure.Blue, "DBN-1": figure.Orange, "DBN-2": figure.Red,
	}})
	s.Lab = Must(experiment.Open(c.listen(), experiment.Options{Cache: c.cache, Progress: reporter{s}}))
	s.Lab.Cache().MapData()
	current.Store(s)
	return s
}

// listen returns a context that ends on an interrupt. A cell's own loop may
// never look at it, so the cell is ended shortly afterwards in any case.
func (c *cell) listen() context.Context {
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM) // it lasts as long as the process
	context.AfterFunc(ctx, func() {
		if time.Sleep(1500 * time.Millisecond); c.bar.Busy() {
			time.Sleep(2500 * time.Millisecond) // time to save a checkpoint; GoNB kills at five seconds
		}
		exit(context.Canceled)
	})
	return ctx
}

// With returns a session whose training follows t: see [experiment.Lab.With].
func (s *Session) With(t experiment.Training) *Session {
	return &Session{s.Lab.With(t), s.cell, t, s.look}
}

// Styled returns a session that shows and saves figures with that look. Names that it gives no colour keep theirs.
func (s *Session) Styled(look figure.Look) *Session {
	look.Colours = lo.Assign(s.look.Colours, look.Colours)
	return &Session{s.Lab, s.cell, s.training, look}
}

// Context returns the context that an interrupt ends, for long loops of your own.
func (s *Session) Context() context.Context { return s.lab().Context() }

// Progress reports that done of total steps of a task are finished, and shows a
// bar with the time left until all are. It is safe for concurrent use.
func (s *Session) Progress(task string, done, total int) { s.bar.Update(task, done, total, time.Now()) }

// redrawEvery also keeps work that ends sooner from flashing a bar.
const redrawEvery = 200 * time.Millisecond

// MNIST returns the handwritten digits, with pixels from 0 to 1.
func (s *Session) MNIST() dataset.Splits { return Must(s.mnist()) }

// Digits returns MNIST as paper 2 divides it: 50,000 images to train on, 10,000 to validate and 10,000 to test.
func (s *Session) Digits() dataset.Splits { return Must(s.MNIST().HoldOut(10000)) }
