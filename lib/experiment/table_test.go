package experiment

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// votes returns six two-level columns. Each copies a hidden coin with the given probability, or else is a coin of its own.
func votes(rows int, loyalty float32, seed uint64) *dataset.Set {
	r := matrix.NewRandom(seed)
	coins := func(cols int, p float32) *matrix.Matrix { return r.Bernoulli(matrix.Fill(rows, cols, p)) }
	coding := dataset.GreyLevels(dataset.Shape{Height: 1, Width: 6})
	coding.Images, coding.Kinds = false, slices.Repeat([]dataset.Kind{dataset.TwoLevel}, 6)
	return &dataset.Set{X: matrix.Where(coins(6, loyalty), coins(1, 0.5), coins(6, 0.5)), Coding: coding}
}

func TestTheSearchComesNearTheTruthAndNeverLooksAtTheTestRows(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long under the race detector")
	}
	lab, _ := listenedLab(t, "", 0)
	data, cfg := dataset.Splits{Train: votes(600, 0.8, 1), Test: votes(4000, 0.8, 2)}, TableConfig{Effort: 0.16}
	s := lo.Must(lab.Table(data, cfg))
	var truth float64
	for _, ones := range figure.Floats(data.Test.X.RowSums()) {
		truth += math.Log((math.Pow(0.9, ones)*math.Pow(0.1, 6-ones)+math.Pow(0.1, ones)*math.Pow(0.9, 6-ones))/2) / 4000
	}
	got := lo.Must(lab.Bracket(s.Model, data.Train, data.Test, BracketConfig{})).Value
	if got < truth-0.06 || math.Abs(s.Baseline-6*math.Log(0.5)) > 0.03 || math.Abs(s.Chosen.LogLikelihood-truth) > 0.2 {
		t.Errorf("test rows get %.3f, held-out ones %.3f and the baseline %.3f; the truth is %.3f", got, s.Chosen.LogLikelihood, s.Baseline, truth)
	}
	if again := lo.Must(lab.Table(dataset.Splits{Train: data.Train}, cfg)); !reflect.DeepEqual(again, s) {
		t.Error("the search went otherwise without the test rows")
	}
}

func TestIndependentColumnsGetTheBaselineUnlessASizeIsAskedFor(t *testing.T) {
	lab, _ := listenedLab(t, t.TempDir(), 0)
	data := dataset.Splits{Train: votes(100, 0, 1), Valid: votes(500, 0, 2)}
	if s := lo.Must(lab.Table(data, TableConfig{Effort: 0.06})); s.Chosen.Config.Hidden != 0 || slices.Max(s.Model.W.Data) != 0 || s.Rows != 500 {
		t.Errorf("chose %+v on %d rows", s.Chosen, s.Rows)
	}
	s := lo.Must(lab.Table(data, TableConfig{Hidden: 5, Epochs: 7, Decay: -1, Effort: 0.06}))
	for _, c := range s.Tried {
		if c.Config.Hidden != 5 || c.Config.Epochs != 7 || c.Config.Decay != 0 || s.Model.W.Rows != 5 {
			t.Errorf("tried %+v", c.Config)
		}
	}
}

func TestTheClimbFindsAPeakWithinItsBudget(t *testing.T) {
	peak := point{2, 1, 5, 1}
	for _, effort := range []float64{100, 0.06} {
		space, spent := newTableSpace(votes(1000, 0, 1), TableConfig{Effort: effort}), 0.0
		best, _ := space.climb(1, func(points []point) (scores []float64, err error) {
			for _, p := range points {
				spent += space.cost(p)
				scores = append(scores, -lo.Sum(lo.Map(p[:], func(place, axis int) float64 { return math.Abs(float64(place - peak[axis])) })))
			}
			return scores, nil
		})
		if spent > space.budget || effort == 100 && best != peak {
			t.Errorf("effort %g: reached %v for %.1f of %.1f", effort, best, spent, space.budget)
		}
	}
}

func TestWhatCannotTakeGapsNamesTheCellAndWhatCan(t *testing.T) {
	lab, _ := listenedLab(t, "", 0)
	whole := votes(40, 0.8, 1)
	set := whole.Hide(func(row int, column dataset.Column) bool { return row == 6 && column.From == 2 })
	encoder := lo.Must(lab.CAE(whole, cae.Config{Hidden: 2}))
	for name, err := range map[string]error{
		"CAE": lo.T2(lab.CAE(set, cae.Config{Hidden: 2})).B, "fill": lo.T2(lab.Fill(encoder, set)).B,
		"partitions": lo.T2(lab.Partitioned(set, rbm.Config{Hidden: 6}, lo.Must(rbm.Levels(40, 6, 6)))).B,
		"Parzen":     lo.T2(lab.Parzen(whole.X, dataset.Splits{Valid: whole, Test: set})).B,
	} {
		if err == nil || !strings.Contains(err.Error(), "example 7 (counted from 1), column 3") || !strings.Contains(err.Error(), "RBM or DBN can") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
