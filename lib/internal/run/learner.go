package run

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/progress"
)

// A Learner is work in short steps: see experiment.Learner.
type Learner interface {
	Steps() int
	Step(t int) error
	State() [][]float32
}

type hasLoss interface {
	Loss(set *dataset.Set) float64
}

// A Watch says how training is watched and when it stops: see experiment.Training.
type Watch struct {
	Train, Valid    *dataset.Set
	Patience, Every int
	AfterEpoch      func(Epoch) error
}

// An Epoch is what a hook sees.
type Epoch struct {
	Task         string  // names the learner, layer or level
	Number       int     // from 1
	Train, Valid float64 // the losses, or NaN for a set that was not given
	Model        any     // a *rbm.RBM, a *cae.Layer, a *classify.MLP, or your own learner; do not change it
}

func (w Watch) scores() bool { return w.Train != nil || w.Valid != nil }
func (w Watch) active() bool { return w.scores() || w.AfterEpoch != nil }

// hooks reports whether AfterEpoch is called after that epoch.
func (w Watch) hooks(epoch int) bool { return w.AfterEpoch != nil && epoch%max(w.Every, 1) == 0 }

// Fit trains one of the library's learners, and returns its model and the seconds that its steps took. Such a learner
// is costly to set up and its State is large, so the cache is asked first and keeps only the model.
// The parts must hold all that start depends on, as for [Cached].
func Fit[M any](r Runner, w Watch, title string, parts []any, start func() (descent.Trainer[M], error)) (M, float64, error) {
	var kept struct {
		Model   M
		Seconds float64
	}
	t := &training{Runner: r, Watch: w, title: title, identity: r.Key(title, codeOf(start), parts)}
	t.start = func() (Learner, error) { return start() }
	t.model = func() any { return kept.Model }
	t.snapshot = func() any {
		kept.Model, kept.Seconds = t.learner.(descent.Trainer[M]).Model(), t.Seconds
		return kept
	}
	t.restore = func(key Key) bool {
		kept.Model = *new(M) // gob would write into a model that a hook has seen
		return r.read(title, key, &kept)
	}
	err := t.finish()
	return kept.Model, kept.Seconds, err
}

// Train trains a learner that the caller made. It is known by its fields, and kept as its State.
func (r Runner) Train(w Watch, name string, learner Learner) (progress.Curve, error) {
	t := &training{Runner: r, Watch: w, title: name, identity: r.Key(name, fingerprint.Library.Sum("internal/run"), name, learner, learner.State())}
	t.start = func() (Learner, error) { return learner, nil }
	t.model = func() any { return learner }
	t.snapshot = func() any { return stateOf(learner) }
	t.restore = func(key Key) bool {
		var kept state
		return r.read(name, key, &kept) && kept.restore(learner)
	}
	t.fields = func() map[string]Key { return fingerprint.Fields(learner, learner.State()) }
	t.fieldsBefore = t.fields()
	err := t.finish()
	return t.Curve, err
}

// check catches two slips in a caller's learner that would otherwise be silent: parameters that have become NaN,
// and memory outside the State, which the cache could not put back.
func (t *training) check() error {
	if t.fields == nil {
		return nil
	}
	if slices.ContainsFunc(t.learner.State(), func(values []float32) bool { return math.IsNaN(float64(kernel.MaxAbs(values))) }) {
		return t.fail(fmt.Errorf("%w: its State holds NaN; lower the rate", descent.ErrDiverged))
	}
	if !t.identity.Valid() {
		return nil
	}
	now := t.fields()
	for _, field := range slices.Sorted(maps.Keys(t.fieldsBefore)) {
		if now[field] != t.fieldsBefore[field] && t.identity.Valid() {
			t.Notice(fmt.Sprintf("%s is not cached: training changes its field %s, which State does not return. "+
				"Add it there, or tag it `cache:\"-\"` if it is scratch space.", t.title, field))
			t.identity = Key{}
		}
	}
	return nil
}

// A state is a copy of a learner's State, in the form that is quickest to write.
type state []*matrix.Matrix

func stateOf(learner Learner) state {
	return lo.Map(learner.State(), func(values []float32, _ int) *matrix.Matrix { return matrix.Row(slices.Clone(values)) })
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
