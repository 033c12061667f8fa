package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/run"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Fill returns the rows of set with each gap replaced by its mean under an RBM or a DBN, given the known cells
// of its row: see [rbm.RBM.Fill]. For a category that is the probability of each level, so filling a column of classes
// is classification. The set's Coding turns the result into the cells of a file, with DecodeFilled and Cells.
func (l *Lab) Fill(model Model, set *dataset.Set) (*matrix.Matrix, error) {
	return l.complete(model, set, false, 0)
}

// DrawGaps is [Lab.Fill] with the gaps drawn at random. Several draws show how sure the model is.
func (l *Lab) DrawGaps(model Model, set *dataset.Set, seed uint64) (*matrix.Matrix, error) {
	return l.complete(model, set, true, seed)
}

func (l *Lab) complete(model Model, set *dataset.Set, draw bool, seed uint64) (*matrix.Matrix, error) {
	if lo.IsNil(model) || empty(set) || len(model.Stored().Layers) == 0 {
		return nil, errors.New("there is no model or no data to fill: this data set may lack the split that you asked for")
	}
	stored := model.Stored()
	if stored.Inputs() != set.X.Cols {
		return nil, fmt.Errorf("the rows have %d values, but the model takes %d: read them with load.OpenFor and the model's Coding", set.X.Cols, stored.Inputs())
	}
	network, err := dbn.FromStored(stored)
	if err != nil {
		return nil, cmp.Or(set.Complete("a "+strings.ToUpper(stored.Kind)), err)
	}
	return run.Cached(l.run, "Filling the gaps", []any{network, set.X, draw, seed}, func(job run.Runner) (*matrix.Matrix, error) {
		const block = 32
		var filled []*matrix.Matrix
		for from := 0; from < set.Len(); from += block {
			if err := job.Tick(from, set.Len()); err != nil {
				return nil, err
			}
			if rows := set.X.Slice(from, min(from+block, set.Len())); draw {
				filled = append(filled, network.DrawGaps(rows, uint64(kernel.Key(seed).At(from))))
			} else {
				filled = append(filled, network.Fill(rows))
			}
		}
		return matrix.Stack(filled...), nil
	})
}
