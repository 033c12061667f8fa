package experiment

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

type encoder interface {
	Encode(x *matrix.Matrix) *matrix.Matrix
}

// An input is what a layer learns from: the data, seen through the layers below.
type input struct {
	x     *matrix.Matrix `cache:"-"`
	key   store.Key      // stands for x, so that many layers hash it once
	below encoder        // nil for the first layer
}

func (l *Lab) input(x *matrix.Matrix) input { return input{x: x, key: l.keyOf(x)} }

// encode is below.Encode(x) in blocks, so that it heeds an interrupt and never holds the layers between.
// With nothing below, it returns x itself.
func (l *Lab) encode(below encoder, x *matrix.Matrix) (*matrix.Matrix, error) {
	const block = 2000
	codes := x
	for from := 0; from < x.Rows && below != nil; from += block {
		if err := l.stopped("encoding"); err != nil {
			return nil, err
		}
		h := below.Encode(x.Slice(from, min(from+block, x.Rows)))
		if from == 0 {
			codes = matrix.New(x.Rows, h.Cols)
		}
		copy(codes.Data[from*h.Cols:], h.Data)
	}
	return codes, nil
}

// above returns the Lab that trains one layer. It watches the codes of the watched sets, and its caller
// has dealt with the model to go on from.
func (l *Lab) above(below encoder) *Lab {
	t := *l.training
	t.From, t.Keep = nil, 0
	for _, set := range []**dataset.Set{&t.Train, &t.Valid} {
		if *set != nil && below != nil {
			*set = &dataset.Set{X: below.Encode((*set).X)}
		}
	}
	return l.With(t)
}

// examine gives a notice if a model has learnt nothing. It is called outside the cache, so that a cached one does too.
func (l *Lab) examine(title string, model sampling.Representation, set *dataset.Set) {
	if err := measure.Learnt(model, evenRows(set.X, 300)); err != nil {
		l.progress.Notice(fmt.Sprintf("%s: %v.", title, err))
	}
}

// sameUnits lets a trained layer decide the number of hidden units, unless the settings ask for another.
func sameUnits(asked *int, has int) error {
	if *asked != 0 && *asked != has {
		return fmt.Errorf("the settings ask for %d hidden units, but the model to go on from has %d: ask for those, or for none", *asked, has)
	}
	*asked = has
	return nil
}

// dashed writes layer sizes as 784-1000-1000.
func dashed(sizes []int) string {
	text := fmt.Sprint(sizes[0])
	for _, size := range sizes[1:] {
		text += fmt.Sprint("-", size)
	}
	return text
}
