package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbm"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/run"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
	"github.com/boltzlab/boltzlab/lib/visible"
)

// DBN trains a deep belief network as [dbn.Train] does. Layers are cached one by one, so a change
// to an upper layer's settings does not retrain those below it.
func (l *Lab) DBN(set *dataset.Set, layers ...rbm.Config) (*dbn.DBN, error) {
	stored, err := l.training.start("dbn", set, len(layers))
	if err != nil {
		return nil, err
	}
	data := l.input(set)
	model, err := lo.Must(dbn.FromStored(stored)).Grow(set, l.training.Keep, layers, func(below *dbn.DBN, start *rbm.RBM, cfg rbm.Config) (*rbm.RBM, error) {
		inputs := below.Encode(set.X.Slice(0, 1)).Cols
		whole, _ := rbm.Level{}.Resolve(set.Len(), inputs, cfg.Hidden) // so a first layer shares its place in the cache with an RBM
		stage, err := l.trainLevel(fmt.Sprintf("DBN layer %d, %d×%d", below.Depth()+1, inputs, cfg.Hidden), start, data.under(below), cfg, whole)
		return stage.Model, err
	})
	if err == nil {
		l.noteUnlearnt(model, set)
	}
	return model, err
}

// CAE trains a stack of contractive auto-encoders, lowest first, each on the codes of those below. Layers are
// cached one by one. It also finds the noise of the chain at each depth, as [Lab.MatchNoise] does.
func (l *Lab) CAE(set *dataset.Set, layers ...cae.Config) (*cae.CAE, error) {
	stored, err := l.training.start("cae", set, len(layers))
	err = cmp.Or(err, set.Complete("a CAE"))
	from, ok := l.training.From.(*cae.CAE) // it has a curve that the stored form lacks
	if err == nil && !ok {
		from, err = cae.FromStored(stored)
	}
	if err != nil {
		return nil, err
	}
	data := l.input(set)
	model, err := from.Grow(set, l.training.Keep, layers, func(below *cae.CAE, start *cae.Layer, cfg cae.Config) (*cae.Layer, error) {
		layer, err := l.trainCAELayer(start, data.under(below), cfg)
		if err == nil && set.Len() > 1 {
			layer.Noise, err = l.MatchNoise(&cae.CAE{Layers: append(slices.Clip(below.Layers), layer)}, set)
		}
		return layer, err
	})
	if err == nil {
		l.noteUnlearnt(model, set)
	}
	return model, err
}

// trainCAELayer goes on from a layer, or for nil starts a new one.
func (l *Lab) trainCAELayer(from *cae.Layer, data input, cfg cae.Config) (*cae.Layer, error) {
	start := func() (cae.Trainer, error) {
		x, err := data.codes(l.run)
		switch {
		case err != nil:
			return nil, err
		case from == nil:
			return cae.NewTrainer(x, cfg)
		}
		return from.NewTrainer(x, cfg)
	}
	title := fmt.Sprintf("CAE layer %d, of %d units", data.depth+1, cfg.Hidden)
	layer, _, err := run.Fit(l.run, l.training.watch(data.below), title, []any{from, data, cfg}, start)
	return layer, err
}

// MatchNoise returns the noise at which a CAE's chains cover the examples of set best: see [cae.CAE.FindNoise].
// [Lab.CAE] does this for every depth, on the training examples, and the model keeps the result.
func (l *Lab) MatchNoise(model *cae.CAE, set *dataset.Set) (float64, error) {
	if model == nil || empty(set) {
		return 0, errNothingToScore
	}
	x := set.X.Take(kernel.Key(0).Choose(set.Len(), min(set.Len(), 500)))
	return run.Cached(l.run, "Choosing the noise", []any{model.Layers, x}, func(job run.Runner) (float64, error) {
		_ = job.Tick(0, 1) // FindNoise looks at the context itself
		return model.FindNoise(job.Context, x)
	})
}

// DBM trains all layers of a deep Boltzmann machine together, going on from start, such as [dbm.Above] gives.
func (l *Lab) DBM(set *dataset.Set, start *dbm.DBM, cfg dbm.Config) (*dbm.DBM, error) {
	switch {
	case empty(set) || start == nil:
		return nil, errors.New("a DBM needs data to train on and a model to start from: train an RBM, and give it to dbm.Above")
	case cfg.Hidden != 0 && cfg.Hidden != start.W2.Rows:
		return nil, fmt.Errorf("the settings ask for %d hidden units, but the model to go on from has %d: ask for those, or for none", cfg.Hidden, start.W2.Rows)
	}
	if err := cmp.Or(l.training.check(set.X.Cols), set.Complete("a DBM")); err != nil {
		return nil, err
	}
	cfg.Hidden = start.W2.Rows
	begin := func() (descent.Trainer[*dbm.DBM], error) { return dbm.NewTrainer(start, set.X, cfg) }
	model, _, err := run.Fit(l.run, l.training.watch(nil), store.Describe(start)["model"], []any{start, set.X, cfg}, begin)
	if err == nil {
		model.Origin.Data, model.Origin.Coding = set.String(), lo.FromPtrOr(set.Coding, model.Origin.Coding)
	}
	return model, err
}

// A stack is the part of a DBN or a CAE that is trained already.
type stack interface {
	Encode(x *matrix.Matrix) *matrix.Matrix
	Depth() int
}

// An input is what a layer learns from: the data, seen through the layers below.
type input struct {
	x     *matrix.Matrix `cache:"-"`
	key   run.Key        // stands for x, so that many layers hash it once
	units visible.Layer  // those that suit the columns of a table, if x is one
	below stack          // nil for the first layer
	depth int
}

func (l *Lab) input(set *dataset.Set) input {
	in := input{x: set.X, key: l.run.Key("", set.X)}
	if set.Coding != nil && set.Coding.Kinds != nil {
		in.units = set.Coding.Units()
	}
	return in
}

// newRBM returns an untrained model of x, which is what codes returned.
func (in input) newRBM(x *matrix.Matrix, cfg rbm.Config) (*rbm.RBM, error) {
	if cfg.Units == rbm.Mixed && in.units != nil {
		return rbm.NewMixed(x, in.units, cfg)
	}
	return rbm.New(x, cfg)
}

func (in input) under(below stack) input {
	if in.depth = below.Depth(); in.depth > 0 {
		in.below = below
	}
	return in
}

func (in input) codes(r run.Runner) (*matrix.Matrix, error) {
	if in.below == nil {
		return in.x, nil
	}
	return inBlocks(r, in.x, in.below.Encode)
}

// inBlocks returns f(x) for an f that treats each row alone. It heeds an interrupt, and never holds what f makes on its way.
func inBlocks(r run.Runner, x *matrix.Matrix, f func(*matrix.Matrix) *matrix.Matrix) (all *matrix.Matrix, err error) {
	const block = 2000
	for from := 0; from < x.Rows && err == nil; from += block {
		part := f(x.Slice(from, min(from+block, x.Rows)))
		if from == 0 {
			all = matrix.New(x.Rows, part.Cols)
		} else if from%(5*block) == 0 {
			runtime.GC() // or the garbage grows as large as everything that is kept
		}
		copy(all.Data[from*all.Cols:], part.Data)
		err = r.Context.Err()
	}
	return all, err
}
