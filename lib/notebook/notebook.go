// Package notebook connects the library to a GoNB cell: presets, output,
// progress and interrupts. The set-up cell declares a [Session]:
//
//	var nb = notebook.New(notebook.Quick)
//
// A program that wants its errors returned and its panics explained uses [Open] and [Notebook.Close] instead.
// Outside Jupyter the same code prints plain text, and writes figures to files
// if BOLTZLAB_OUT names a folder.
//
// Unlike the rest of the library, this package does not return errors: it ends
// the cell with one readable message.
package notebook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/store"
)

// A Notebook is the cell that is running. Every cached run of
// [experiment.Lab] is one of its methods.
type Notebook struct {
	*experiment.Lab

	preset   Preset
	cache    string
	out      string // where to export, if anywhere
	screen   screen
	bar      *bar
	stop     func() // stops listening for interrupts
	notices  sync.Map
	sketched time.Time // when a learning curve was last drawn
	mnist    func() (dataset.Splits, error)
	notes    notes
	last     figure.Exhibit // as it was shown
	// unclosed is nil unless this is a Session's, which has no Close to unwind to. It counts the running calls of Map.
	unclosed *atomic.Int64
}

// current is the open notebook, whose progress bar Check has to erase.
var current atomic.Pointer[Notebook]

// Open starts a cell at the given preset, on the cache that BOLTZLAB_CACHE
// names or else the user's own.
func Open(preset Preset) *Notebook {
	Check(preset.validate())
	debug.SetGCPercent(30) // the heap is a few large matrices: cheap to collect, and costly to let double
	cache, err := store.CacheDir()
	Check(err)
	nb := &Notebook{preset: preset, cache: cache, out: os.Getenv("BOLTZLAB_OUT"), mnist: sync.OnceValues(dataset.MNIST)}
	nb.screen = newScreen(nb.out == "")
	nb.bar = &bar{screen: nb.screen}
	nb.Lab, err = experiment.Open(nb.listen(), experiment.Options{Cache: cache, Progress: nb})
	Check(err)
	current.Store(nb)
	return nb
}

// listen returns a context that ends on an interrupt. A cell's own loop may
// never look at it, so the cell is ended shortly afterwards in any case.
func (nb *Notebook) listen() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals, closed := make(chan os.Signal, 1), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	nb.stop = sync.OnceFunc(func() {
		signal.Stop(signals)
		close(closed)
	})
	go func() {
		defer cancel()
		select {
		case <-closed:
			return
		case <-signals:
		}
		grace := 1500 * time.Millisecond
		if nb.bar.busy() {
			grace = 4 * time.Second // time to save a checkpoint; GoNB kills at five seconds
		}
		cancel()
		select {
		case <-closed:
		case <-time.After(grace):
			exit(context.Canceled)
		}
	}()
	return ctx
}

// Close ends the cell and waits until its output has arrived. Deferred, it also
// turns a panic into one message.
func (nb *Notebook) Close() {
	if cause := recover(); cause != nil {
		exit(panicError(cause))
	}
	nb.stop()
	nb.bar.end()
	nb.screen.flush()
	current.CompareAndSwap(nb, nil)
}

// Check ends the cell with a readable message if err is not nil.
func Check(err error) {
	if err == nil {
		return
	}
	if nb := current.Load(); nb != nil && errors.Is(err, context.Canceled) && (nb.unclosed == nil || nb.unclosed.Load() > 0) {
		panic(err) // unwinds to Close or Map, so that jobs running beside this one can save their checkpoints
	}
	exit(err)
}

func exit(err error) {
	interrupted := false
	if nb := current.Load(); nb != nil {
		interrupted = nb.Context().Err() != nil
		nb.bar.end()
		nb.screen.flush()
	}
	if interrupted {
		fmt.Fprintln(os.Stderr, "Interrupted. Run the cell again to continue: finished work and checkpoints are kept.\n"+
			"Cells that were already queued will still run.")
		os.Exit(130)
	}
	fmt.Fprintln(os.Stderr, "Error:", inGo(err.Error()))
	os.Exit(1)
}

// MNIST returns the handwritten digits, with pixels from 0 to 1.
func (nb *Notebook) MNIST() dataset.Splits {
	splits, err := nb.mnist()
	Check(err)
	return splits
}
