package rbm

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// More branches of a seed, clear of those that training uses.
const (
	annealDraws = 100 + iota
	temperDraws
)

// AISConfig holds the settings of annealed importance sampling. A field left at zero takes the default in brackets.
// The work is Runs × Temperatures Gibbs steps. If the runs disagree, more temperatures help more than more runs.
type AISConfig struct {
	Runs         int // independent runs, each of which gives one weight [100]
	Temperatures int // equal steps of β from the base model to the RBM [10,000]
	Seed         uint64
}

// LogZ is an estimate of the logarithm of the partition function.
//
// Runs that miss a mode give too low a log Z, and so too high a likelihood, and their spread does not show it.
// Check it against the reverse estimate, which errs the other way.
type LogZ struct {
	Value     float64 // in nats
	StdErr    float64 // sd(w)/(mean(w)·√Runs). It cannot pass 1, so it means little when Effective is near 1
	Effective float64 // (Σw)²/Σw², the number of runs that carry the estimate
	Runs      int     // those from the base model that gave Value
	Other     float64 // what the runs from the other base model gave
}

// String gives the estimate with its error, and a warning when a few runs outweigh the rest.
func (z LogZ) String() string {
	text := fmt.Sprintf("%.2f ± %.2f nats (%.0f effective runs of %d", z.Value, z.StdErr, z.Effective, z.Runs)
	if z.Effective < 10 {
		text += ": too few to trust the error"
	}
	return text + ")"
}

type annealer struct {
	fitted, plain *runs // a reverse annealer has no plain runs
	temperatures  int
	length        int // temperatures in a step
}

// runs are those of one base model.
type runs struct {
	*gibbs.Path
	key    kernel.Key
	logZ0  float64
	logW   []float32 // of each run, over the finished steps
	gained []float64 // the same within a step
}

// NewAnnealer prepares the runs. The base model is fitted to data, which should be like what m was trained on.
// It changes the error of the estimate and not what is estimated.
//
// Its Model is an estimate of log Z by annealed importance sampling (Neal 2001; for RBMs, Salakhutdinov and Murray 2008).
// Each run starts from a base model whose Z₀ is known, makes a Gibbs step at each of β₁ < β₂ < … < 1, and gathers
//
//	w = Πₖ p*ₖ(x)/p*ₖ₋₁(x),  whose mean is Z/Z₀.
//
// Three quarters of the runs start from independent units with the means of the data. The rest start from zero
// biases, and look for mass far from the data, where contrastive divergence often leaves some.
//
// If start is not nil, the runs go the other way, from its rows, evenly chosen, to the base model (Burda, Grosse and
// Salakhutdinov 2015). The mean of their log weights puts log Z too high, where AIS puts it too low. If start holds
// exact samples of the model, that is a bound on log Z. If it holds test examples, it bounds from below their
// likelihood under the model that annealing really samples, which tends to the RBM as it slows.
func (m *RBM) NewAnnealer(data, start *matrix.Matrix, cfg AISConfig) (descent.Trainer[LogZ], error) {
	cfg.Runs, cfg.Temperatures = cmp.Or(cfg.Runs, 100), cmp.Or(cfg.Temperatures, 10_000)
	if cfg.Runs < 4 || cfg.Runs > 10_000 {
		return nil, fmt.Errorf("cannot anneal with Runs: %d: use 4 to 10,000 runs, such as 100", cfg.Runs)
	}
	if cfg.Temperatures < 1 {
		return nil, fmt.Errorf("cannot anneal with Temperatures: %d: use at least 1, such as 10,000", cfg.Temperatures)
	}
	if err := m.accept(data); err != nil {
		return nil, err
	}
	const work = 1 << 29 // weights visited in a step: short enough to heed an interrupt
	a := &annealer{temperatures: cfg.Temperatures, length: min(max(1, work/(cfg.Runs*len(m.W.Data))), 100)}
	key, few := kernel.Key(cfg.Seed).At(annealDraws), max(2, cfg.Runs/4)
	if start == nil {
		a.fitted, a.plain = m.newRuns(data, cfg.Runs-few, key.At(0)), m.newRuns(nil, few, key.At(1))
		return a, nil
	}
	if err := m.acceptStates(start); err != nil {
		return nil, err
	}
	a.fitted = m.newRuns(data, cfg.Runs, key.At(2))
	p, rows := a.fitted, make([]int, cfg.Runs)
	for r := range rows {
		rows[r], p.Beta[r] = r*start.Rows/cfg.Runs, 1
	}
	p.Set(m.standardized(m.DrawGaps(start.Take(rows), cfg.Seed)))
	p.Look()
	p.DrawHidden(p.key.At(-1))
	p.Pause()
	return a, nil
}

func (a *annealer) reverse() bool { return a.plain == nil }

func (m *RBM) newRuns(data *matrix.Matrix, n int, key kernel.Key) *runs {
	b0 := m.baseBiases(data)
	logZ0 := m.Layer().LogSum(b0) + float64(m.W.Rows)*math.Ln2 + m.logConstant()
	return &runs{Path: gibbs.NewPath(m.engine(), b0, n), key: key, logZ0: logZ0, logW: make([]float32, n), gained: make([]float64, n)}
}

// baseBiases gives the visible units of the base the means of the data, which keeps the path short;
// without data they are 0. The hidden units are not fitted: on MNIST that lost modes.
func (m *RBM) baseBiases(data *matrix.Matrix) []float32 {
	if data == nil {
		return make([]float32, m.W.Cols)
	}
	return m.Layer().Biases(m.standardized(matrix.Row(data.KnownMeans())).Data, leastMean)
}

func (a *annealer) Steps() int { return (a.temperatures-1)/a.length + 1 }

func (a *annealer) State() [][]float32 {
	if a.reverse() {
		return [][]float32{a.fitted.State(), a.fitted.logW}
	}
	return [][]float32{a.fitted.State(), a.fitted.logW, a.plain.State(), a.plain.logW}
}

// Step takes every run through the temperatures of step s.
func (a *annealer) Step(s int) error {
	from, to := s*a.length, min((s+1)*a.length, a.temperatures)
	beta := func(k int) float64 { return float64(k) / float64(a.temperatures) }
	if a.reverse() {
		return a.fitted.move(from, to, func(k int) float64 { return beta(a.temperatures - k) })
	}
	return cmp.Or(a.fitted.move(from, to, beta), a.plain.move(from, to, beta))
}

// move takes the runs from beta(from) to beta(to).
func (p *runs) move(from, to int, beta func(k int) float64) error {
	p.Resume() // at β = 0 the hidden units have no effect on x
	clear(p.gained)
	for r := range p.Beta {
		p.Beta[r] = beta(from)
	}
	for k := from; k < to; k++ {
		key, next := p.key.At(k), beta(k+1)
		p.VisibleMeans()
		p.DrawVisible(key.At(0))
		p.Look()
		for r := range p.Beta {
			p.gained[r] += p.LogRatio(r, next)
			p.Beta[r] = next
		}
		p.DrawHidden(key.At(1))
	}
	p.Pause()
	for r, gain := range p.gained {
		if math.IsNaN(gain) || math.IsInf(gain, 0) {
			return fmt.Errorf("a run's log weight is %g: the model's parameters are too large or not numbers; train it at a lower rate", gain)
		}
		p.logW[r] += float32(gain)
	}
	return nil
}

// Model returns the estimate, once every step is done. It is that of the fitted base, unless the other is
// more than two standard errors higher. An estimate can be far too low, but by Markov's inequality
// it is n nats too high with a chance of at most e⁻ⁿ, so the higher one is the one to believe.
//
// A reverse annealer's result is the mean of its runs' own estimates, with the standard error of that mean.
func (a *annealer) Model() LogZ {
	if a.reverse() {
		return a.fitted.reverseEstimate()
	}
	z, other := a.fitted.estimate(), a.plain.estimate()
	if other.Value-z.Value > 2*math.Hypot(z.StdErr, other.StdErr) {
		z, other = other, z
	}
	z.Other = other.Value
	return z
}

func (p *runs) reverseEstimate() LogZ {
	logZ := make([]float64, len(p.logW))
	for r, logW := range p.logW {
		logZ[r] = p.logZ0 - float64(logW)
	}
	n := float64(len(logZ))
	mean, sd := stat.MeanStdDev(logZ, nil)
	return LogZ{Value: mean, StdErr: stat.StdErr(sd, n), Effective: n, Runs: len(logZ), Other: mean}
}

func (p *runs) estimate() LogZ {
	top, w := float64(slices.Max(p.logW)), make([]float64, len(p.logW))
	for r, logW := range p.logW {
		w[r] = math.Exp(float64(logW) - top)
	}
	n := float64(len(w))
	mean, sd := stat.MeanStdDev(w, nil)
	return LogZ{
		Value: p.logZ0 + top + math.Log(mean), StdErr: sd / mean / math.Sqrt(n),
		Effective: n * mean * n * mean / floats.Dot(w, w), Runs: len(w),
	}
}
