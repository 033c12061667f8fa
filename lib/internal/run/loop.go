package run

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/mapped"
	"github.com/boltzlab/boltzlab/lib/progress"
)

// checkpointEvery bounds what is lost when the process is killed without warning.
const checkpointEvery = 30 * time.Second

// A training takes one learner to its result. It owns progress, hooks, interrupts, checkpoints and the cache.
type training struct {
	Runner
	Watch
	title    string
	identity Key // of the learner before its first step; zero if it cannot be cached

	start    func() (Learner, error) // not called if the cache has the result
	snapshot func() any              // what the cache keeps of the learner as it stands
	restore  func(Key) bool          // puts such an entry back, if there is one
	model    func() any              // the last snapshot or restored entry, as a hook sees it

	fields       func() map[string]Key // hashes the fields of a caller's learner; nil for the library's
	fieldsBefore map[string]Key

	learner Learner
	checkpoint
}

type checkpoint struct {
	Step        int // the next one
	Plateau     int // the last epoch after which the learner had not yet begun to learn
	Seconds     float64
	State, Best state
	Curve       progress.Curve
}

// key names one of this training's entries.
func (t *training) key(parts ...any) Key {
	key, _ := fingerprint.Of(t.identity, parts) // it fails only for the zero identity
	return key
}

// resultKey leaves out the watching, which changes no weight unless it stops the training.
func (t *training) resultKey() Key {
	if t.Patience > 0 {
		return t.key("result", t.Valid, t.Patience)
	}
	return t.key("result")
}

func (t *training) curveKey() Key { return t.key("curve", t.Watch.Train, t.Valid, t.Patience) }

// A checkpoint is in the layout of one kernel set, and only that set continues it bit for bit.
func (t *training) checkpointKey() Key {
	return t.key("checkpoint", kernel.Name(), t.curveKey(), t.active())
}

// finish gets the result: from the cache, from a checkpoint, or from the start.
func (t *training) finish() error {
	defer t.Cache.lock(t.Context, t.resultKey(), func() {})()
	found, err := t.recall()
	if !found && err == nil {
		err = t.train()
	}
	if err == nil {
		t.showCurve()
	}
	return err
}

// recall reports whether the cache had all that was asked for.
func (t *training) recall() (found bool, err error) {
	var curve progress.Curve
	if t.active() && (!t.read("curve of "+t.title, t.curveKey(), &curve) || !t.canReplay(curve)) || !t.restore(t.resultKey()) {
		return false, nil
	}
	if t.Curve = curve; t.AfterEpoch == nil {
		return true, nil
	}
	return true, cmp.Or(t.replay(), t.mustRestore(t.resultKey()))
}

// mustRestore is for an entry that was there a moment ago.
func (t *training) mustRestore(key Key) error {
	if !t.restore(key) {
		return fmt.Errorf("%s: the cache was cleared while it was being read; run the same again", t.title)
	}
	return nil
}

// hookedEpochs lists the finished epochs that the hook sees.
func (t *training) hookedEpochs(curve progress.Curve) []int {
	return slices.DeleteFunc(lo.RangeFrom(1, curve.Done), func(epoch int) bool { return !t.hooks(epoch) })
}

// canReplay reports whether the cache has the model of each of those.
func (t *training) canReplay(curve progress.Curve) bool {
	return lo.EveryBy(t.hookedEpochs(curve), func(epoch int) bool {
		_, err := t.Cache.get(t.key("epoch", epoch))
		return err == nil
	})
}

func (t *training) replay() error {
	for _, epoch := range t.hookedEpochs(t.Curve) {
		if err := cmp.Or(t.stopped(t.title), t.mustRestore(t.key("epoch", epoch))); err != nil {
			return err
		}
		if err := t.hook(epoch); err != nil {
			return err
		}
	}
	return nil
}

func (t *training) hook(epoch int) error {
	loss := func(curve []float64) float64 { return lo.NthOr(curve, epoch-1, math.NaN()) }
	return t.AfterEpoch(Epoch{t.title, epoch, loss(t.Curve.Train), loss(t.Curve.Valid), t.model()})
}

func (t *training) showCurve() {
	if t.watcher != nil && t.scores() {
		t.watcher.Watch(t.title, t.Curve)
	}
}

func (t *training) train() (err error) {
	if err := cmp.Or(t.stopped(t.title), mapped.Verify()); err != nil {
		return err
	}
	if t.learner, err = t.start(); err != nil {
		return err
	}
	for _, stage := range []func() error{t.countEpochs, t.resume, t.loop} {
		if err := stage(); err != nil {
			return err
		}
	}
	if t.Curve.Kept = t.Curve.Done; t.Best != nil {
		t.Best.restore(t.learner)
		t.Curve.Kept = t.bestEpoch()
	}
	t.Cache.remove(t.checkpointKey())
	if err := t.check(); err != nil {
		return err
	}
	if t.write(t.title, t.resultKey(), t.snapshot()) && t.active() {
		t.write("curve of "+t.title, t.curveKey(), t.Curve)
	}
	return nil
}

// countEpochs makes sure that the learner can be watched as was asked.
func (t *training) countEpochs() error {
	if !t.active() {
		return nil
	}
	epochs, ok := t.learner.(interface{ Epochs() int })
	if !ok {
		return t.fail(errors.New("it cannot be watched without a method Epochs() int"))
	}
	if t.Curve.Epochs = epochs.Epochs(); t.Curve.Epochs < 1 || t.learner.Steps()%t.Curve.Epochs != 0 {
		return t.fail(fmt.Errorf("its %d Steps do not divide into %d Epochs", t.learner.Steps(), t.Curve.Epochs))
	}
	if _, ok := t.learner.(hasLoss); !ok && t.scores() {
		return t.fail(errors.New("it cannot be scored without a method Loss(set *dataset.Set) float64"))
	}
	return nil
}

// resume goes on from the checkpoint, if there is one.
func (t *training) resume() error {
	var c checkpoint
	if !t.read("checkpoint of "+t.title, t.checkpointKey(), &c) || !t.canReplay(c.Curve) || !c.State.restore(t.learner) {
		return nil
	}
	t.checkpoint = c
	t.Notice(fmt.Sprintf("%s: resuming from the checkpoint at %d%%.", t.title, 100*c.Step/t.learner.Steps()))
	defer c.State.restore(t.learner) // the replay may go through the learner
	return t.replay()
}

// loop is the one training loop.
func (t *training) loop() error {
	steps, saved := t.learner.Steps(), time.Now()
	defer t.Progress(t.title, steps, steps)
	for t.Step < steps && !t.outOfPatience() {
		t.Progress(t.title, t.Step, steps)
		if err := t.Context.Err(); err != nil {
			text := fmt.Sprintf("%s: interrupted at %d%%", t.title, 100*t.Step/steps)
			if t.save() {
				text += ". A checkpoint is kept: run the same again to resume"
			}
			return interruption{text, err}
		}
		if time.Since(saved) > checkpointEvery {
			t.save()
			saved = time.Now()
		}
		began := time.Now()
		if err := t.learner.Step(t.Step); err != nil {
			return t.fail(err)
		}
		t.Seconds += time.Since(began).Seconds()
		if t.Step++; t.Curve.Epochs > 0 && t.Step%(steps/t.Curve.Epochs) == 0 {
			if err := t.endEpoch(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *training) endEpoch() error {
	if err := t.check(); err != nil {
		return err
	}
	c := &t.Curve
	c.Done++
	if t.Watch.Train != nil {
		c.Train = append(c.Train, t.learner.(hasLoss).Loss(t.Watch.Train))
	}
	if t.Valid != nil {
		c.Valid = append(c.Valid, t.learner.(hasLoss).Loss(t.Valid))
	}
	if slices.ContainsFunc(slices.Concat(c.Train, c.Valid), math.IsNaN) {
		return t.fail(fmt.Errorf("%w in epoch %d, or a watched set lacks values or labels: the loss is NaN", descent.ErrDiverged, c.Done))
	}
	if t.Patience > 0 && t.Plateau == c.Done-1 && t.onPlateau() {
		t.Plateau = c.Done
	}
	if t.Patience > 0 && t.bestEpoch() == c.Done {
		t.Best = stateOf(t.learner)
	}
	if t.showCurve(); !t.hooks(c.Done) {
		return nil
	}
	t.write(fmt.Sprintf("epoch %d of %s", c.Done, t.title), t.key("epoch", c.Done), t.snapshot())
	err := t.hook(c.Done)
	if err != nil {
		t.save() // the training is sound, whatever the hook found
	}
	return err
}

// fail drops the checkpoint, which would only lead to the same error.
func (t *training) fail(err error) error {
	t.Cache.remove(t.checkpointKey())
	return fmt.Errorf("%s: %w", t.title, err)
}

func (t *training) save() bool {
	if !t.identity.Valid() || t.check() != nil {
		return false
	}
	c := t.checkpoint
	c.State = stateOf(t.learner)
	return t.write("checkpoint of "+t.title, t.checkpointKey(), c)
}
