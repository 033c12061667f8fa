package experiment

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/store"
)

// A Model is a trained RBM, DBN or CAE.
type Model interface{ Stored() *store.Model }

func missing(m Model) bool {
	v := reflect.ValueOf(m)
	return m == nil || v.Kind() == reflect.Pointer && v.IsNil()
}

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

// An Epoch is what [Training.AfterEpoch] sees.
type Epoch struct {
	Task         string  // names the learner, layer or level
	Number       int     // from 1
	Train, Valid float64 // the losses, or NaN for a set that was not given
	Model        any     // a *rbm.RBM, a *cae.Layer, a *classify.MLP, or your own learner; do not change it
}

// With returns a Lab whose Train, RBM, Partitioned, DBN, CAE and FineTune follow t. Only From, Keep and Patience
// change a model, so one that was watched answers later calls that are not.
func (l *Lab) With(t Training) *Lab {
	lab := *l
	lab.training = &t
	return &lab
}

func (t Training) scores() bool  { return t.Train != nil || t.Valid != nil }
func (t Training) watches() bool { return t.scores() || t.AfterEpoch != nil }

// hooks reports whether AfterEpoch is called after that epoch.
func (t Training) hooks(epoch int) bool { return t.AfterEpoch != nil && epoch%max(t.Every, 1) == 0 }

// none is for the experiments that decide for themselves how they train.
func (t Training) none() error {
	if t.watches() || t.From != nil || t.Keep != 0 || t.Patience != 0 {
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

func (t Training) stored() (*store.Model, error) {
	if missing(t.From) {
		return nil, errors.New("there is no model to go on from: set From to a trained one")
	}
	return t.From.Stored(), nil
}

// stack checks t for a stack with settings for so many layers, and returns From, or else a model of no layers.
func (t Training) stack(kind string, visible, layers int) (*store.Model, error) {
	if err := t.check(visible); err != nil || t.From == nil && t.Keep == 0 {
		return &store.Model{Kind: kind}, err
	}
	from, err := t.stored()
	if err != nil {
		return nil, err
	}
	switch depth := len(from.Layers); {
	case t.Keep > depth:
		err = fmt.Errorf("cannot keep %d layers of a model that has %d", t.Keep, depth)
	case t.Keep+layers < depth:
		err = fmt.Errorf("the model to go on from has %d layers, but only %d are kept or have settings: give settings for each, or go on from its Head", depth, t.Keep+layers)
	case depth > 0 && from.Inputs() != visible:
		err = fmt.Errorf("the examples have %d values, but the first layer takes %d: use data of the size it was trained on", visible, from.Inputs())
	}
	return from, err
}
