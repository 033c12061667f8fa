package notebook

import (
	"sync/atomic"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
)

// A Session is what the cells of a notebook talk to. Declare one in the set-up cell:
//
//	var nb = notebook.New(notebook.Quick)
//
// It has the experiments of [experiment.Lab] without their errors: one that fails ends the cell with a message.
// To see the error instead, call the same method of the field Lab.
type Session struct {
	*Notebook
	Lab *experiment.Lab
}

// New starts a session at the given preset. Every cell is a new program, so each starts it anew.
func New(preset Preset) *Session {
	nb := Open(preset)
	nb.unclosed = new(atomic.Int64)
	if j, ok := nb.screen.(*jupyter); ok {
		j.eager = true
	}
	return &Session{nb, nb.Lab}
}

// Must returns a call's value, or ends the cell with its error.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Quick reports whether the preset is Quick.
func (s *Session) Quick() bool { return s.preset == Quick }

// Preset returns the session's preset, for [Pick].
func (s *Session) Preset() Preset { return s.preset }

// With returns a session whose training follows t: see [experiment.Lab.With].
func (s *Session) With(t experiment.Training) *Session { return &Session{s.Notebook, s.Lab.With(t)} }

// Digits returns MNIST as paper 2 divides it: 50,000 images to train on, 10,000 to validate and 10,000 to test.
func (s *Session) Digits() dataset.Splits { return Must(s.MNIST().HoldOut(10000)) }
