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

// The axes.
const (
	epochsAxis = iota
	hiddenAxis
	decayAxis
	rateAxis
)

func newTableSpace(set *dataset.Set, cfg TableConfig) *tableSpace {
	s := &tableSpace{base: rbm.TableConfig(cfg.Seed), rows: set.Len(), units: set.Coding.Units()}
	s.budget = cmp.Or(cfg.Effort, 1) * min(max(math.Sqrt(float64(len(set.X.Data)))/2, 50), 160) // a small table has less to gain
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

// A step is a move by one place along an axis.
type step struct{ axis, by int }

func (p point) after(s step) point {
	p[s.axis] += s.by
	return p
}

// climb returns the best point that it finds, and ends when no neighbour of it is better or the budget is spent.
// It first tries each kind of step, and from then on prefers those that last gained most for their cost. It tries
// two at a time, for two cores. Each score takes so many trainings.
func (s *tableSpace) climb(trainings int, score func([]point) ([]float64, error)) (point, error) {
	best, scores, left := s.affordableStart(trainings), map[point]float64{}, s.budget/float64(trainings)
	try := func(points ...point) error {
		results, err := score(points)
		for i := 0; i < len(points) && err == nil; i++ {
			scores[points[i]], left = results[i], left-s.cost(points[i])
		}
		return err
	}
	err := try(best)
	for math.IsInf(scores[best], -1) && best[rateAxis] > 0 && err == nil { // training diverged
		best[rateAxis]--
		err = try(best)
	}
	gains := map[step]float64{}
	for axis := range rateAxis { // a lower rate seldom helps, so it comes last
		gains[step{axis, 1}], gains[step{axis, -1}] = 1e6, 1e6
	}
	for err == nil {
		from := best
		steps := s.promising(from, gains, scores, left)
		if len(steps) == 0 {
			break
		}
		err = try(lo.Map(steps, func(one step, _ int) point { return from.after(one) })...)
		for _, one := range steps {
			if gains[one] = max(scores[from.after(one)]-scores[from], 0); scores[from.after(one)] > scores[best]+leastGain {
				best, gains[step{one.axis, -one.by}] = from.after(one), 0
			}
		}
	}
	return best, err
}

// promising returns up to two steps from p that lead to new points, and that together cost no more than is left.
func (s *tableSpace) promising(p point, gains map[step]float64, scores map[point]float64, left float64) (chosen []step) {
	var open []step
	for axis, values := range s.axes {
		for _, one := range []step{{axis, 1}, {axis, -1}} {
			if next := p.after(one); next[axis] >= 0 && next[axis] < len(values) && !lo.HasKey(scores, next) {
				open = append(open, one)
			}
		}
	}
	worth := func(one step) float64 { return (gains[one] + leastGain) / s.cost(p.after(one)) }
	slices.SortStableFunc(open, func(a, b step) int { return cmp.Compare(worth(b), worth(a)) })
	for _, one := range open {
		if cost := s.cost(p.after(one)); len(chosen) < 2 && cost <= left {
			chosen, left = append(chosen, one), left-cost
		}
	}
	return chosen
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
