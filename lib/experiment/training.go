package experiment

import (
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/run"
	"github.com/boltzlab/boltzlab/lib/store"
)

// A Model is a trained RBM, DBN or CAE.
type Model interface{ Stored() *store.Model }

// Training says where training starts, how it is watched and when it stops. Every field is optional.
// In a stack or a partitioned RBM, each layer or level is watched and stopped on its own.
type Training struct {
	// From is a model to go on from, which stays as it is. It decides the number and kind of units.
	// Momentum, Adam's means and persistent chains start afresh. A stack may get more layers than it had.
	From Model
	// Keep is how many of From's lowest layers are not trained again. The settings are for those above.
	Keep int

	// Train and Valid are scored by the learner's Loss after each epoch, for learning curves: some of the training
	// examples, and examples that it does not learn from. A notebook draws the curves as they grow.
	Train, Valid *dataset.Set
	// Patience, if above 0, stops training after so many epochs in a row without a new lowest loss on Valid.
	// The result is then the model of the best epoch. For a model that can Encode and Decode, epochs count only
	// once its reconstructions differ from one example to another: before that it has not begun to learn.
	Patience int

	// AfterEpoch sees the model after each epoch, and ends training if it returns an error. It sees the same epochs
	// whether the run is new, resumed or cached: for that the cache keeps a copy of the model for each.
	AfterEpoch func(Epoch) error
	// Every thins those calls, and the copies, to every so many epochs.
	Every int
}

// An Epoch is what [Training.AfterEpoch] sees: the Task's name, the epoch's Number from 1, the losses on
// Train and Valid, and the Model. That is a *rbm.RBM, a *cae.Layer, a *classify.MLP or your own learner; do not change it.
type Epoch = run.Epoch

// With returns a Lab whose Train, RBM, Partitioned, DBN, CAE and FineTune follow t. Only From, Keep and Patience
// change a model, so one that was watched answers later calls that are not.
func (l *Lab) With(t Training) *Lab { return &Lab{l.run, t} }

// watch says how to watch a layer, which sees the watched sets through the layers below it, if there are any.
func (t Training) watch(below stack) run.Watch {
	codes := func(set *dataset.Set) *dataset.Set {
		if set == nil || below == nil || below.Depth() == 0 {
			return set
		}
		return &dataset.Set{X: below.Encode(set.X)}
	}
	return run.Watch{Train: codes(t.Train), Valid: codes(t.Valid), Patience: t.Patience, Every: t.Every, AfterEpoch: t.AfterEpoch}
}

// none is for the experiments that decide for themselves how they train.
func (t Training) none() error {
	if t.Train != nil || t.Valid != nil || t.AfterEpoch != nil || t.From != nil || t.Keep != 0 || t.Patience != 0 {
		return errors.New("this experiment cannot follow Lab.With, which is for Train, RBM, Partitioned, DBN, CAE and FineTune: call it on the plain Lab")
	}
	return nil
}

// check finds faults before training starts. visible is the size of an example, or 0 if that is not known.
func (t Training) check(visible int) error {
	for _, set := range []*dataset.Set{t.Train, t.Valid} {
		switch {
		case set == nil:
		case empty(set):
			return errors.New("a set to be watched is empty: give Train and Valid some examples, or leave them out")
		case visible > 0 && set.X.Cols != visible:
			return fmt.Errorf("a set to be watched has examples of %d values, but the training examples have %d", set.X.Cols, visible)
		}
	}
	switch {
	case min(t.Patience, t.Every, t.Keep) < 0:
		return fmt.Errorf("a setting is negative (Patience %d, Every %d, Keep %d): use 0 to leave it out", t.Patience, t.Every, t.Keep)
	case t.Patience > 0 && t.Valid == nil:
		return errors.New("early stopping needs examples to stop by: give Valid as well as Patience")
	}
	return nil
}

// start checks the set and t for a model with settings for so many layers. It returns From, or else a model of no layers.
func (t Training) start(kind string, set *dataset.Set, layers int) (*store.Model, error) {
	if empty(set) {
		return nil, errors.New("there is no data to train on: this data set is empty, or lacks the split that you asked for")
	}
	if err := t.check(set.X.Cols); err != nil || t.From == nil && t.Keep == 0 {
		return &store.Model{Kind: kind}, err
	}
	if lo.IsNil(t.From) {
		return nil, errors.New("there is no model to go on from: set From to a trained one")
	}
	from := t.From.Stored()
	switch depth := len(from.Layers); {
	case from.Kind != kind && (from.Kind != "rbm" || kind != "dbn"):
		return nil, fmt.Errorf("the model to go on from is of kind %q, not a %s", from.Kind, strings.ToUpper(kind))
	case t.Keep > depth || t.Keep > 0 && kind == "rbm":
		return nil, fmt.Errorf("cannot keep %d layers of a model that has %d, and train it too", t.Keep, depth)
	case t.Keep+layers < depth:
		return nil, fmt.Errorf("the model to go on from has %d layers, but only %d are kept or have settings: give settings for each, or go on from its Head", depth, t.Keep+layers)
	case depth > 0 && from.Inputs() != set.X.Cols:
		return nil, fmt.Errorf("the examples have %d values, but the first layer takes %d: use data of the size it was trained on", set.X.Cols, from.Inputs())
	}
	return from, nil
}
