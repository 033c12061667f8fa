package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/run"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

// TableConfig holds the settings of [Lab.Table]. The zero value chooses everything.
type TableConfig struct {
	// These are as in [rbm.Config], and are chosen on held-out rows where they are 0. A negative Decay means none.
	Hidden, Epochs int
	Decay, Rate    float64
	// Batch, Chains and Steps, where they are 0, are those of [rbm.TableConfig].
	Batch, Chains, Steps int
	// Effort multiplies the most work that the search may do, which at 1 is half a minute to three, on two cores [1].
	Effort float64
	Seed   uint64
}

// A Search is the result of [Lab.Table].
type Search struct {
	Model *rbm.RBM
	Tried []Candidate // in the order of the search
	// Chosen has the settings of the Model. If no candidate beat the Baseline by more than its standard error,
	// the Model is the baseline itself, and Chosen has no hidden units.
	Chosen   Candidate
	Baseline float64 // the mean held-out log-likelihood of [rbm.Baseline]
	Rows     int     // how many rows were held out, over all the folds
	Trained  int     // how many rows the Model learnt from: all, unless that did worse than the model of one fold
}

// A Candidate is one setting that a [Search] tried. Log-likelihoods are in nats a row, in the units of the table's file.
type Candidate struct {
	Config        rbm.Config
	LogLikelihood float64 // on the held-out rows; −Inf if training diverged
	StdErr        float64 // of its difference from the baseline's
}

// Table trains an RBM on a table, with units of each column's own kind, and chooses its settings by the likelihood
// of rows that it was not trained on. The table may have gaps.
//
// Those rows are data.Valid. If there is none, it cross-validates on data.Train, and then trains once more on all of
// it. data.Test is never looked at. The search changes one setting at a time, and keeps a change that does better.
// Each candidate is a whole run in which the rate falls to almost nothing, since a run that is stopped at a high rate is a poor model.
func (l *Lab) Table(data dataset.Splits, cfg TableConfig) (Search, error) {
	set := data.Train
	switch {
	case empty(set) || set.Coding == nil || set.Coding.Kinds == nil:
		return Search{}, errors.New("these data are no table with columns of known kinds: read them with load.Open, and with Shape table if they were taken for images")
	case empty(data.Valid) && set.Len() < folds:
		return Search{}, fmt.Errorf("%d rows are too few to hold some out: a table needs at least %d", set.Len(), folds)
	case !(cfg.Effort >= 0):
		return Search{}, fmt.Errorf("the Effort is %g: give a number above 0, or 0 for the default", cfg.Effort)
	}
	if err := l.training.none(); err != nil {
		return Search{}, err
	}
	s, err := run.Cached(l.run, "Choosing a model of the table", []any{set.X, set.Coding, lo.FromPtr(data.Valid).X, cfg}, func(job run.Runner) (Search, error) {
		return searchTable(&Lab{run: job}, data, cfg)
	})
	if err != nil {
		return s, err
	}
	if s.Trained < set.Len() {
		set = heldOut(data, cfg.Seed)[0].Train
	}
	s.Model.Origin = store.Origin{}.Then(set, s.Chosen.Config, cfg.Seed)
	return s, nil
}

// A tableTrial is a candidate with its model from the first fold.
type tableTrial struct {
	Candidate
	model *rbm.RBM
}

func searchTable(l *Lab, data dataset.Splits, cfg TableConfig) (s Search, err error) {
	parts, space := heldOut(data, cfg.Seed), newTableSpace(data.Train, cfg)
	units := data.Train.Coding.Units()
	baseline, _, err := l.scoreParts("The baseline", parts, 1, func(_ *Lab, train *dataset.Set, _ int) (*rbm.RBM, error) { return rbm.Baseline(train.X, units) })
	if err != nil {
		return s, err
	}
	s.Rows, s.Baseline = len(baseline[0]), stat.Mean(baseline[0], nil)
	tried := map[point]tableTrial{}
	best, err := space.climb(len(parts), func(points []point) ([]float64, error) {
		title := fmt.Sprintf("Trying settings, %d so far", len(tried))
		scores, models, err := l.scoreParts(title, parts, len(points), func(lab *Lab, train *dataset.Set, i int) (*rbm.RBM, error) {
			return lab.RBM(train, space.at(points[i]))
		})
		for i := 0; i < len(points) && err == nil; i++ {
			c := Candidate{Config: space.at(points[i]), LogLikelihood: math.Inf(-1)}
			if scores[i] != nil {
				gains := floats.SubTo(make([]float64, s.Rows), scores[i], baseline[0])
				c.LogLikelihood, c.StdErr = stat.Mean(scores[i], nil), stat.StdErr(stat.StdDev(gains, nil), float64(s.Rows))
			}
			s.Tried, tried[points[i]] = append(s.Tried, c), tableTrial{c, models[i]}
		}
		return lo.Map(points, func(p point, _ int) float64 { return tried[p].LogLikelihood }), err
	})
	if err != nil {
		return s, err
	}
	s.Chosen, s.Model, s.Trained = tried[best].Candidate, tried[best].model, data.Train.Len()
	switch {
	case cfg.Hidden == 0 && !(s.Chosen.LogLikelihood > s.Baseline+s.Chosen.StdErr):
		s.Chosen = Candidate{LogLikelihood: s.Baseline}
		s.Model, err = rbm.Baseline(data.Train.X, units)
	case s.Model == nil:
		_, err = l.RBM(parts[0].Train, s.Chosen.Config) // for the error, which names a rate that works
		err = cmp.Or(err, descent.ErrDiverged)
	case empty(data.Valid):
		if s.Model, err = l.refit(data.Train, s.Model, s.Chosen.Config); s.Model == tried[best].model {
			s.Trained = parts[0].Train.Len()
		}
	}
	return s, err
}

// folds is the number of parts that a table is dealt into.
const folds = 5

// heldOut returns pairs of rows to train on and rows to score. A small table needs several, for enough scored rows.
func heldOut(data dataset.Splits, seed uint64) []dataset.Splits {
	const enough, most = 500, 2000
	if !empty(data.Valid) {
		return []dataset.Splits{{Train: data.Train, Valid: data.Valid}}
	}
	n := data.Train.Len()
	return lo.Times(min(folds, (enough*folds+n-1)/n), func(i int) (part dataset.Splits) {
		part.Train, part.Valid = data.Train.Fold(i, max(folds, n/most), seed)
		return part
	})
}

// scoreParts trains n models on each part, side by side. For each it returns the log-likelihood of every held-out
// row and the model of the first part, or nil for both if training diverged.
func (l *Lab) scoreParts(title string, parts []dataset.Splits, n int, train func(lab *Lab, set *dataset.Set, i int) (*rbm.RBM, error)) ([][]float64, []*rbm.RBM, error) {
	byPart, trained := make([][]float64, n*len(parts)), make([]*rbm.RBM, n*len(parts))
	_, err := l.run.Each(title, len(byPart), func(job run.Runner, j int) (err error) {
		lab, part := &Lab{run: job}, parts[j%len(parts)]
		if trained[j], err = train(lab, part.Train, j/len(parts)); err == nil {
			byPart[j], err = lab.cautiously(trained[j], part.Train, part.Valid)
		}
		return err
	})
	scores, models := make([][]float64, n), make([]*rbm.RBM, n)
	for i, own := range lo.Chunk(byPart, len(parts)) {
		if !slices.ContainsFunc(own, func(scores []float64) bool { return scores == nil }) {
			scores[i], models[i] = slices.Concat(own...), trained[i*len(parts)]
		}
	}
	return scores, models, err
}

// cautiously returns the log-likelihood of each row of test. Unless log Z is quick to enumerate, it anneals both ways
// and believes the worse result: a search would otherwise favour the models whose Z is hardest to estimate.
func (l *Lab) cautiously(m *rbm.RBM, train, test *dataset.Set) ([]float64, error) {
	const mostListed, temperatures = 16, 2000
	scores, err := m.LogLikelihood(test.X, 0)
	if err != nil {
		return nil, err
	}
	var logZ float64
	if m.W.Rows <= mostListed || m.Units == rbm.Binary && m.W.Cols <= mostListed {
		logZ, err = m.ExactLogZ(l.Context())
	} else {
		base, cfg := train.X.Evenly(2000), rbm.AISConfig{Runs: 48, Temperatures: temperatures}
		forward, errForward := anneal(l.run, m, base, nil, cfg)
		reverse, errReverse := anneal(l.run, m, base, test.X.Evenly(cfg.Runs), cfg)
		logZ, err = max(forward.Value, reverse.Value), cmp.Or(errForward, errReverse)
	}
	floats.AddConst(-logZ-test.Coding.LogStretch(m.Layer(), test.X), scores)
	return scores, err
}

// refit trains on all the rows. Persistent chains now and then fail, and nothing is left to validate on, so it
// keeps the model that was validated unless the new one fits the table better.
func (l *Lab) refit(set *dataset.Set, validated *rbm.RBM, cfg rbm.Config) (*rbm.RBM, error) {
	some := set.Take(dataset.Permutation(set.Len(), cfg.Seed)[:min(set.Len(), 2000)])
	scores, models, err := l.scoreParts("Training on all the rows", []dataset.Splits{{Train: set, Valid: some}}, 2, func(lab *Lab, train *dataset.Set, i int) (*rbm.RBM, error) {
		if i == 1 {
			return validated, nil
		}
		return lab.RBM(train, cfg)
	})
	if err == nil && scores[0] != nil && floats.Sum(scores[0]) >= floats.Sum(scores[1]) {
		return models[0], nil
	}
	return validated, err
}
