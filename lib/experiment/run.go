package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/progress"
	"github.com/boltzlab/boltzlab/lib/store"
)

// checkpointEvery bounds what is lost when the process is killed without warning.
const checkpointEvery = 30 * time.Second

// A run is one call of Lab.Train. It owns progress, hooks, interrupts, checkpoints and the cache.
type run struct {
	lab     *Lab
	title   string
	subject subject
	learner Learner
	checkpoint

	// Watching changes no weight, so the result's key leaves it out and the curve has a key of its own.
	courseKey, resultKey, curveKey, checkpointKey store.Key
}

type checkpoint struct {
	Step        int // the next one
	Plateau     int // the last epoch after which the learner had not yet begun to learn
	State, Best state
	Curve       progress.Curve
}

func (l *Lab) newRun(title string, s subject) *run {
	r, t := &run{lab: l, title: title, subject: s, courseKey: s.identity(), resultKey: s.identity()}, l.training
	if t.Patience > 0 {
		r.resultKey = l.keyOf(r.courseKey, t.Valid, t.Patience)
	}
	if r.curveKey = r.resultKey; t.watches() {
		r.curveKey = l.keyOf("curve", r.resultKey, t.Train, t.Valid)
	}
	// A checkpoint is in the layout of one kernel set, and only that set continues it bit for bit.
	r.checkpointKey = l.keyOf("checkpoint", kernel.Name(), r.curveKey)
	return r
}

func (r *run) epochKey(epoch int) store.Key { return r.lab.keyOf("epoch", epoch, r.courseKey) }

// finish brings the subject to its result: from the cache, from a checkpoint, or from the start.
func (r *run) finish() (progress.Curve, error) {
	l, watched := r.lab, r.lab.training.watches()
	unlock := l.cache.Lock(l.ctx, r.resultKey, func() {})
	defer unlock()
	found, err := r.recall()
	if !found && err == nil {
		err = r.train()
	}
	if err != nil {
		return progress.Curve{}, err
	}
	if watched {
		r.show()
	}
	return r.Curve, nil
}

// recall reports whether the cache had all that was asked for.
func (r *run) recall() (found bool, err error) {
	l := r.lab
	var curve progress.Curve
	if l.training.watches() && (!l.read("curve of "+r.title, r.curveKey, &curve) || !r.canReplay(curve)) {
		return false, nil
	}
	if !r.adopt(r.resultKey) {
		return false, nil
	}
	if r.Curve = curve; l.training.AfterEpoch == nil {
		return true, nil
	}
	if err := r.replay(); err != nil {
		return true, err
	}
	return true, r.readopt(r.resultKey)
}

func (r *run) adopt(key store.Key) bool {
	return r.subject.adopt(func(into any) bool { return r.lab.read(r.title, key, into) })
}

// readopt is adopt for an entry that was there a moment ago.
func (r *run) readopt(key store.Key) error {
	if !r.adopt(key) {
		return fmt.Errorf("%s: the cache was cleared while it was being read; run the same again", r.title)
	}
	return nil
}

// canReplay reports whether the cache has the model of each epoch that the hook would have seen.
func (r *run) canReplay(curve progress.Curve) bool {
	for epoch := 1; epoch <= curve.Done; epoch++ {
		if r.lab.training.hooks(epoch) {
			if _, err := r.lab.cache.Get(r.epochKey(epoch)); err != nil {
				return false
			}
		}
	}
	return true
}

func (r *run) replay() error {
	for epoch := 1; epoch <= r.Curve.Done; epoch++ {
		if r.lab.training.hooks(epoch) {
			if err := cmp.Or(r.lab.stopped(r.title), r.readopt(r.epochKey(epoch))); err != nil {
				return err
			}
			if err := r.hook(epoch); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) hook(epoch int) error {
	loss := func(curve []float64) float64 {
		if curve == nil {
			return math.NaN()
		}
		return curve[epoch-1]
	}
	return r.lab.training.AfterEpoch(Epoch{r.title, epoch, loss(r.Curve.Train), loss(r.Curve.Valid), r.subject.model()})
}

func (r *run) show() {
	if r.lab.watcher != nil && r.lab.training.scores() {
		r.lab.watcher.Watch(r.title, r.Curve)
	}
}

func (r *run) train() (err error) {
	l := r.lab
	if err := l.stopped(r.title); err != nil {
		return err
	}
	if r.learner, err = r.subject.begin(); err != nil {
		return err
	}
	if err := r.plan(); err != nil {
		return fmt.Errorf("%s: %w", r.title, err)
	}
	if err := r.resume(); err != nil {
		return err
	}
	if err := r.loop(); err != nil {
		return err
	}
	if r.Curve.Kept = r.Curve.Done; r.Best != nil {
		r.Best.restore(r.learner)
		r.Curve.Kept = r.bestEpoch()
	}
	if err := r.audit(); err != nil {
		return err
	}
	if l.write(r.title, r.resultKey, r.subject.take()) && l.training.watches() {
		l.write("curve of "+r.title, r.curveKey, r.Curve)
	}
	l.cache.Delete(r.checkpointKey)
	return nil
}

// plan makes sure that the learner can be watched as was asked.
func (r *run) plan() error {
	if !r.lab.training.watches() {
		return nil
	}
	epochs, ok := r.learner.(hasEpochs)
	if !ok {
		return errors.New("it cannot be watched without a method Epochs() int")
	}
	if r.Curve.Epochs = epochs.Epochs(); r.Curve.Epochs < 1 || r.learner.Steps()%r.Curve.Epochs != 0 {
		return fmt.Errorf("its %d Steps do not divide into %d Epochs", r.learner.Steps(), r.Curve.Epochs)
	}
	if _, ok := r.learner.(hasLoss); !ok && r.lab.training.scores() {
		return errors.New("it cannot be scored without a method Loss(set *dataset.Set) float64")
	}
	return nil
}

// resume goes on from the checkpoint, if there is one.
func (r *run) resume() error {
	var c checkpoint
	if !r.lab.read("checkpoint of "+r.title, r.checkpointKey, &c) || !r.canReplay(c.Curve) || !c.State.restore(r.learner) {
		return nil
	}
	r.checkpoint = c
	r.lab.progress.Notice(fmt.Sprintf("%s: resuming from the checkpoint at %d%%.", r.title, 100*c.Step/r.learner.Steps()))
	err := r.replay()
	c.State.restore(r.learner) // the replay may have gone through the learner
	return err
}

// loop is the one training loop.
func (r *run) loop() error {
	l, steps, saved := r.lab, r.learner.Steps(), time.Now()
	defer l.progress.Progress(r.title, steps, steps)
	for r.Step < steps && !r.outOfPatience() {
		l.progress.Progress(r.title, r.Step, steps)
		if err := l.ctx.Err(); err != nil {
			text := fmt.Sprintf("%s: interrupted at %d%%", r.title, 100*r.Step/steps)
			if r.save() {
				text += ". A checkpoint is kept: run the same again to resume"
			}
			return interruption{text, err}
		}
		if time.Since(saved) > checkpointEvery {
			r.save()
			saved = time.Now()
		}
		if err := r.learner.Step(r.Step); err != nil {
			return r.fail(err)
		}
		if r.Step++; r.Curve.Epochs > 0 && r.Step%(steps/r.Curve.Epochs) == 0 {
			if err := r.endEpoch(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) endEpoch() error {
	t, c := r.lab.training, &r.Curve
	if err := r.audit(); err != nil {
		return err
	}
	c.Done++
	if t.Train != nil {
		c.Train = append(c.Train, r.learner.(hasLoss).Loss(t.Train))
	}
	if t.Valid != nil {
		c.Valid = append(c.Valid, r.learner.(hasLoss).Loss(t.Valid))
	}
	if slices.ContainsFunc(slices.Concat(c.Train, c.Valid), math.IsNaN) {
		return r.fail(fmt.Errorf("%w in epoch %d, or a watched set lacks values or labels: the loss is NaN", descent.ErrDiverged, c.Done))
	}
	if t.Patience > 0 && r.Plateau == c.Done-1 && r.onPlateau() {
		r.Plateau = c.Done
	}
	if t.Patience > 0 && r.bestEpoch() == c.Done {
		r.Best = stateOf(r.learner)
	}
	r.show()
	if !t.hooks(c.Done) {
		return nil
	}
	r.lab.write(fmt.Sprintf("epoch %d of %s", c.Done, r.title), r.epochKey(c.Done), r.subject.take())
	err := r.hook(c.Done)
	if err != nil {
		r.save() // the training is sound, whatever the hook found
	}
	return err
}

// audit stops a learner that has diverged, and stops caching one whose State is not all that it has learnt.
func (r *run) audit() error {
	unsafe, fatal := r.subject.audit()
	if fatal != nil {
		return r.fail(fatal)
	}
	if unsafe != nil && r.courseKey.Valid() {
		r.lab.progress.Notice(fmt.Sprintf("%s is trained without the cache or checkpoints: %v.", r.title, unsafe))
		r.courseKey, r.resultKey, r.checkpointKey = store.Key{}, store.Key{}, store.Key{}
	}
	return nil
}

// fail drops the checkpoint, which would only lead to the same error.
func (r *run) fail(err error) error {
	r.lab.cache.Delete(r.checkpointKey)
	return fmt.Errorf("%s: %w", r.title, err)
}

func (r *run) save() bool {
	if !r.checkpointKey.Valid() || r.audit() != nil {
		return false
	}
	c := r.checkpoint
	c.State = stateOf(r.learner)
	return r.lab.write("checkpoint of "+r.title, r.checkpointKey, c)
}
