package experiment

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/progress"
	"github.com/boltzlab/boltzlab/lib/store"
)

// A Learner is work in short steps. Step t draws its random numbers from t, as with matrix.NewRandom(seed, t).
//
// To be watched (see [Training]) it also needs these methods:
//
//	Epochs() int                   // the steps divide evenly into so many epochs
//	Loss(set *dataset.Set) float64 // lower is better
type Learner interface {
	Steps() int
	Step(t int) error
	// State returns the learner's own memory: parameters, optimiser, chains.
	// With the number of the next step, it decides all that follows.
	State() [][]float32
}

type (
	hasEpochs interface{ Epochs() int }
	hasLoss   interface {
		Loss(set *dataset.Set) float64
	}
)

// Train takes a learner through its steps, with a progress bar, and leaves it trained. If it is interrupted, the
// same call resumes from a checkpoint; once it has finished, the same call fills the learner's State from the cache.
// The curve is empty unless the Lab watches: see [Lab.With].
//
// "The same" means the same name, the same values in the learner's fields, and the same code. So keep the data and
// every setting in fields, and tag scratch space `cache:"-"`. In a notebook the code is read from the cell: an edit to
// anything that the learner calls trains it again. In a program, give the learner a method
//
//	Version() string
//
// and change its answer whenever you change the code. A learner that cannot be told from another in this way,
// such as one that reads a global variable, is trained at every call, with a notice that says why.
func (l *Lab) Train(name string, learner Learner) (progress.Curve, error) {
	if learner == nil {
		return progress.Curve{}, errors.New("there is no learner to train")
	}
	if l.training.From != nil || l.training.Keep != 0 {
		return progress.Curve{}, fmt.Errorf("%s: From is for RBM, Partitioned, DBN and CAE; give any other learner its starting weights itself", name)
	}
	if err := l.training.check(0); err != nil {
		return progress.Curve{}, fmt.Errorf("%s: %w", name, err)
	}
	s, ok := learner.(subject)
	if !ok {
		s = l.newGuest(name, learner)
	}
	return l.newRun(name, s).finish()
}

// A subject is a learner together with the way it is cached.
type subject interface {
	// identity names the whole course of its training.
	identity() store.Key
	// begin returns the learner. It is not called if the cache has the answer.
	begin() (Learner, error)
	// take returns what the cache keeps of the learner as it stands, and adopt puts such a thing back.
	take() any
	adopt(read func(into any) bool) bool
	// model is the last thing taken or adopted, as a hook sees it.
	model() any
	// audit says why the learner, after some steps, must not be kept or must not go on.
	audit() (unsafe, fatal error)
}

// fit trains one of the library's learners. It is costly to set up and its State is large, so the cache is asked
// first and keeps only the result. The parts must hold all that start depends on.
func fit[L Learner, R any](l *Lab, title string, parts []any, start func() (L, error), result func(L) R) (R, error) {
	r := &resident[L, R]{key: l.key(start, title, parts), start: start, result: result}
	if _, err := l.Train(title, r); err != nil {
		var none R
		return none, err
	}
	return r.kept, nil
}

type resident[L Learner, R any] struct {
	Learner // nil until begin
	key     store.Key
	start   func() (L, error)
	result  func(L) R
	kept    R
}

func (r *resident[L, R]) identity() store.Key          { return r.key }
func (r *resident[L, R]) audit() (unsafe, fatal error) { return nil, nil }

func (r *resident[L, R]) begin() (_ Learner, err error) {
	r.Learner, err = r.start()
	return r.Learner, err
}

func (r *resident[L, R]) take() any {
	r.kept = r.result(r.Learner.(L))
	return r.kept
}

func (r *resident[L, R]) adopt(read func(into any) bool) bool {
	var fresh R
	ok := read(&fresh)
	r.kept = fresh
	return ok
}

func (r *resident[L, R]) model() any {
	if holder, ok := any(r.kept).(interface{ model() any }); ok {
		return holder.model()
	}
	return r.kept
}

// A guest is a learner that the caller made. It is known by its fields, and kept as its State.
type guest struct {
	Learner
	key    store.Key
	fields map[string]fingerprint.Sum // before training, without the State
}

func (l *Lab) newGuest(name string, learner Learner) *guest {
	g := &guest{Learner: learner}
	if l.cache == nil {
		return g
	}
	sum, err := fingerprint.Of(learner, learner.State())
	if err != nil {
		l.progress.Notice(fmt.Sprintf("%s is trained without the cache or checkpoints: %v.", name, err))
		return g
	}
	g.key, g.fields = l.key((*Lab).Train, name, sum), fingerprint.Fields(learner, learner.State())
	return g
}

func (g *guest) identity() store.Key     { return g.key }
func (g *guest) begin() (Learner, error) { return g.Learner, nil }
func (g *guest) take() any               { return stateOf(g) }
func (g *guest) model() any              { return g.Learner }

func (g *guest) adopt(read func(into any) bool) bool {
	var kept state
	return read(&kept) && kept.restore(g)
}

// audit catches two slips that would otherwise be silent: NaN parameters, and memory that the cache cannot put back.
func (g *guest) audit() (unsafe, fatal error) {
	for _, values := range g.State() {
		if math.IsNaN(float64(kernel.MaxAbs(values))) {
			return nil, fmt.Errorf("%w: its State holds NaN; lower the rate", descent.ErrDiverged)
		}
	}
	if !g.key.Valid() {
		return nil, nil
	}
	now := fingerprint.Fields(g.Learner, g.State())
	for _, field := range slices.Sorted(maps.Keys(g.fields)) {
		if now[field] != g.fields[field] {
			return fmt.Errorf("training changes its field %s, which State does not return: add it there, or tag it `cache:\"-\"` if it is scratch space", field), nil
		}
	}
	return nil, nil
}

// A state is a copy of a learner's State, in the form that is quickest to write.
type state []*matrix.Matrix

func stateOf(learner Learner) (s state) {
	for _, values := range learner.State() {
		s = append(s, matrix.Row(slices.Clone(values)))
	}
	return s
}

// restore copies s into the learner, if it fits.
func (s state) restore(learner Learner) bool {
	live := learner.State()
	if !slices.EqualFunc(live, s, func(live []float32, kept *matrix.Matrix) bool { return len(live) == len(kept.Data) }) {
		return false
	}
	for i, kept := range s {
		copy(live[i], kept.Data)
	}
	return true
}
