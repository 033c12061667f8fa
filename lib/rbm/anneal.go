package rbm

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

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
// Check that more temperatures give the same Value.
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

// An Annealer estimates log Z by annealed importance sampling (Neal 2001; for RBMs, Salakhutdinov and Murray 2008).
// Each run starts from a base model whose Z₀ is known, makes a Gibbs step at each of β₁ < β₂ < … < 1, and gathers
//
//	w = Πₖ p*ₖ(x)/p*ₖ₋₁(x),  whose mean is Z/Z₀.
//
// Three quarters of the runs start from independent units with the means of the data. The rest start from zero
// biases, and look for mass far from the data, where contrastive divergence often leaves some.
//
// Call Step for 0 … Steps()−1 and then Estimate, or let package experiment do so.
type Annealer struct {
	fitted, plain *runs
	temperatures  int
	length        int // temperatures in a step
}

// runs are those of one base model.
type runs struct {
	*path
	key    kernel.Key
	logZ0  float64
	logW   []float32 // of each run, over the finished steps
	gained []float64 // the same within a step
}

// NewAnnealer prepares the runs. The base model is fitted to data, which should be like what m was trained on.
// It changes the error of the estimate and not what is estimated.
func (m *RBM) NewAnnealer(data *matrix.Matrix, cfg AISConfig) (*Annealer, error) {
	cfg.Runs, cfg.Temperatures = cmp.Or(cfg.Runs, 100), cmp.Or(cfg.Temperatures, 10_000)
	if cfg.Runs < 4 || cfg.Runs > 10_000 {
		return nil, fmt.Errorf("cannot anneal with Runs: %d: use 4 to 10,000 runs, such as 100", cfg.Runs)
	}
	if cfg.Temperatures < 1 {
		return nil, fmt.Errorf("cannot anneal with Temperatures: %d: use at least 1, such as 10,000", cfg.Temperatures)
	}
	if _, err := m.accept(data); err != nil {
		return nil, err
	}
	const work = 1 << 29 // weights visited in a step: short enough to heed an interrupt
	key, few := kernel.Key(cfg.Seed).At(annealDraws), max(2, cfg.Runs/4)
	return &Annealer{
		fitted: m.newRuns(data, cfg.Runs-few, key.At(0)), plain: m.newRuns(nil, few, key.At(1)),
		temperatures: cfg.Temperatures, length: min(max(1, work/(cfg.Runs*len(m.W.Data))), 100),
	}, nil
}

func (m *RBM) newRuns(data *matrix.Matrix, n int, key kernel.Key) *runs {
	p := m.newPath(data, n)
	logZ0 := m.Units.logSum(slices.Clone(p.b0)) + float64(m.W.Rows)*math.Ln2 + m.logConstant()
	return &runs{path: p, key: key, logZ0: logZ0, logW: make([]float32, n), gained: make([]float64, n)}
}

// Steps returns the number of steps in the whole estimate.
func (a *Annealer) Steps() int { return (a.temperatures-1)/a.length + 1 }

// State returns the memory that a checkpoint must keep.
func (a *Annealer) State() [][]float32 {
	return [][]float32{a.fitted.h.Data, a.fitted.logW, a.plain.h.Data, a.plain.logW}
}

// Step takes every run through the temperatures of step s.
func (a *Annealer) Step(s int) error {
	from, to := s*a.length, min((s+1)*a.length, a.temperatures)
	return cmp.Or(a.fitted.cool(from, to, a.temperatures), a.plain.cool(from, to, a.temperatures))
}

// cool takes the runs from β = from/total to β = to/total.
func (p *runs) cool(from, to, total int) error {
	p.h.Draw(0) // h is kept as zeros and ones, so this only reads it back. At β = 0 it has no effect on x.
	clear(p.gained)
	for r := range p.beta {
		p.beta[r] = float64(from) / float64(total)
	}
	for k := from; k < to; k++ {
		key, next := p.key.At(k), float64(k+1)/float64(total)
		p.visibleMeans()
		p.drawVisible(key.At(0))
		p.look()
		for r := range p.beta {
			p.gained[r] += p.logRatio(r, next)
			p.beta[r] = next
		}
		p.drawHidden(key.At(1))
	}
	p.h.State(p.h.Mat)
	for r, gain := range p.gained {
		if math.IsNaN(gain) || math.IsInf(gain, 0) {
			return fmt.Errorf("a run's log weight is %g: the model's parameters are too large or not numbers; train it at a lower rate", gain)
		}
		p.logW[r] += float32(gain)
	}
	return nil
}

// Estimate returns the result, once every step is done. It is that of the fitted base, unless the other is
// more than two standard errors higher. An estimate can be far too low, but by Markov's inequality
// it is n nats too high with a chance of at most e⁻ⁿ, so the higher one is the one to believe.
func (a *Annealer) Estimate() LogZ {
	z, other := a.fitted.estimate(), a.plain.estimate()
	if other.Value-z.Value > 2*math.Hypot(z.StdErr, other.StdErr) {
		z, other = other, z
	}
	z.Other = other.Value
	return z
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
