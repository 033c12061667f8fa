package experiment

import (
	"cmp"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/visible"
)

// A tableSpace is the grid of settings in which [Lab.Table] searches.
type tableSpace struct {
	axes   [4][]float64 // the values of each setting; just one if the caller gave it
	start  point
	base   rbm.Config
	rows   int
	units  visible.Layer
	perRow float64 // the work for a row of data, in Gibbs steps
	budget float64 // in the units of cost
}

// A point has a place on each axis.
type point [4]int

// The axes, in the order in which they are searched.
const (
	epochsAxis = iota
	hiddenAxis
	decayAxis
	rateAxis
)

func newTableSpace(set *dataset.Set, cfg TableConfig) *tableSpace {
	s := &tableSpace{base: rbm.TableConfig(cfg.Seed), rows: set.Len(), units: set.Coding.Units(), budget: 160 * cmp.Or(cfg.Effort, 1)}
	s.base.Batch, s.base.Chains, s.base.Steps = cmp.Or(cfg.Batch, s.base.Batch), cmp.Or(cfg.Chains, s.base.Chains), cmp.Or(cfg.Steps, s.base.Steps)
	s.perRow = lo.Ternary(matrix.HasGap(set.X.Data), 6.0, 1)
	epochs := func(updates, _ int) float64 { return float64(descent.EpochsFor(updates, s.rows, max(s.base.Batch, 1))) }
	s.offer(decayAxis, cfg.Decay, lo.Ternary(s.rows > 10_000, 1e-4, 1e-3), 1e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2)
	s.offer(hiddenAxis, float64(cfg.Hidden), min(max(float64(s.units.Len()), 16), 128), 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024)
	s.offer(epochsAxis, float64(cfg.Epochs), epochs(5000, 0), lo.Uniq(lo.Map([]int{150, 500, 1500, 5000, 15_000, 45_000}, epochs))...)
	s.offer(rateAxis, cfg.Rate, 0.2, 0.0125, 0.05, 0.2)
	return s
}

// offer gives an axis its values, and starts at the one nearest to the usual value.
func (s *tableSpace) offer(axis int, given, usual float64, values ...float64) {
	if given != 0 {
		values = []float64{given}
	}
	distances := lo.Map(values, func(v float64, _ int) float64 { return math.Abs(math.Log(math.Abs(v) / usual)) })
	s.axes[axis], s.start[axis] = values, max(0, slices.Index(distances, slices.Min(distances)))
}

func (s *tableSpace) at(p point) rbm.Config {
	cfg, value := s.base, func(axis int) float64 { return s.axes[axis][p[axis]] }
	cfg.Hidden, cfg.Epochs = int(value(hiddenAxis)), int(value(epochsAxis))
	cfg.Decay, cfg.Rate = max(value(decayAxis), 0), value(rateAxis)
	return cfg
}

// cost is about the seconds that one core takes to train and score a candidate. It is reckoned from the
// sizes and never read from a clock, so that the search ends at the same place on every machine.
func (s *tableSpace) cost(p point) float64 {
	cfg, inputs := s.at(p), float64(s.units.Len())
	gibbsStep := 250 + (0.03*inputs+2)*float64(cfg.Hidden) // in nanoseconds
	if !s.units.All(visible.Binary) {
		gibbsStep += 4*inputs + 20*float64(len(s.units))
	}
	const scoring = 200_000 // Gibbs steps
	updates := float64(cfg.Epochs) * math.Ceil(float64(s.rows)/float64(max(cfg.Batch, 1)))
	rows := float64(cfg.Epochs * (s.rows + min(s.rows, 500))) // each epoch ends with a point of the learning curve
	return 1e-9 * gibbsStep * (updates*float64(cfg.Chains*cfg.Steps) + rows*s.perRow + scoring)
}

// leastGain is the rise in log-likelihood, in nats a row, for which the search moves.
const leastGain = 0.01

// climb returns the best point that it finds. It tries a step each way along one axis after the other,
// until no neighbour is better or the budget is spent. Each score takes so many trainings.
func (s *tableSpace) climb(trainings int, score func([]point) ([]float64, error)) (point, error) {
	best, spent := s.affordableStart(trainings), 0.0
	scores := map[point]float64{}
	// try scores those of the points that are new and that the budget allows, and reports whether one was better.
	try := func(points ...point) (better bool, err error) {
		points = lo.Filter(points, func(p point, _ int) bool {
			cost := float64(trainings) * s.cost(p)
			if _, known := scores[p]; known || p != best && spent+cost > s.budget {
				return false
			}
			spent += cost
			return true
		})
		results, err := score(points)
		for i := 0; i < len(points) && err == nil; i++ {
			if scores[points[i]] = results[i]; results[i] > scores[best]+leastGain {
				best, better = points[i], true
			}
		}
		return better, err
	}
	_, err := try(best)
	for math.IsInf(scores[best], -1) && best[rateAxis] > 0 && err == nil { // training diverged
		best[rateAxis]--
		_, err = try(best)
	}
	for moved := true; moved && err == nil; {
		moved = false
		// A lower rate seldom helps, so it gets a turn only when the others have settled.
		for axis := 0; axis < len(s.axes) && err == nil && (axis < rateAxis || !moved); axis++ {
			var better bool
			better, err = try(s.neighbours(best, axis)...)
			moved = moved || better
		}
	}
	return best, err
}

// affordableStart shortens and then shrinks the first candidate until the budget has room for eight like it.
func (s *tableSpace) affordableStart(trainings int) point {
	p := s.start
	for _, axis := range []int{epochsAxis, hiddenAxis, hiddenAxis, epochsAxis, hiddenAxis, epochsAxis, hiddenAxis} {
		if p[axis] > 0 && 8*float64(trainings)*s.cost(p) > s.budget {
			p[axis]--
		}
	}
	return p
}

func (s *tableSpace) neighbours(p point, axis int) (points []point) {
	for _, step := range []int{1, -1} {
		next := p
		if next[axis] += step; next[axis] >= 0 && next[axis] < len(s.axes[axis]) {
			points = append(points, next)
		}
	}
	return points
}
