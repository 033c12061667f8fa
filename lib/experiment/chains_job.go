package experiment

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/pairwise"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

const (
	// Chains advance together in groups whose frames fit in groupValues (400 MB).
	groupValues    = 100 << 20
	maxChainJobs   = 2 // so that memory does not grow with the number of cores
	maxChainValues = 500 << 20

	overviewFrames   = 20
	cleanFrames      = 500
	pixelProjections = 16
)

// chainJob is one uncached run of Lab.Chains.
type chainJob struct {
	lab     *Lab
	title   string
	sampler sampling.Sampler
	data    dataset.Splits
	judge   *Judge
	cfg     ChainConfig

	result      ChainRun
	directions  *matrix.Matrix   // random, one a row
	projections []*matrix.Matrix // for each chain, its frames along those
	done        int              // for the progress bar: a frame counts once when made and once when measured
}

func (j *chainJob) run() (*ChainRun, error) {
	train, key := j.data.Train.X, kernel.Key(j.cfg.Seed)
	j.result.Start = train.Take(randomRows(train.Rows, j.cfg.Chains, j.cfg.Seed))
	j.directions = matrix.New(pixelProjections, train.Cols)
	key.At(-1).Normal(j.directions.Data)

	defer j.lab.progress.Progress(j.title, j.total(), j.total())

	// Every group fills the same matrices, so memory does not grow with the number of chains.
	frames := make([]*matrix.Matrix, min(j.cfg.Chains, max(1, groupValues/(j.cfg.Steps*train.Cols))))
	for c := range frames {
		frames[c] = matrix.New(j.cfg.Steps, train.Cols)
	}
	for first := 0; first < j.cfg.Chains; first += len(frames) {
		start := j.result.Start.Slice(first, min(first+len(frames), j.cfg.Chains))
		group := frames[:start.Rows]
		if err := j.sample(group, start, uint64(key.At(first))); err != nil {
			return nil, err
		}
		for _, chain := range group {
			if err := j.measure(chain); err != nil {
				return nil, err
			}
		}
	}
	return j.summarise()
}

// sample fills frames[c] from a chain that starts at row c of start.
func (j *chainJob) sample(frames []*matrix.Matrix, start *matrix.Matrix, seed uint64) error {
	chain, err := j.sampler.Start(start.Clone(), seed)
	if err != nil {
		return err
	}
	for t := -j.cfg.BurnIn; t < j.cfg.Steps; t++ {
		x := chain.Next()
		if x.Rows != start.Rows || x.Cols != start.Cols {
			return fmt.Errorf("the chain's Next returned %d×%d values after a start at %d×%d: it must return pixels, one chain a row", x.Rows, x.Cols, start.Rows, start.Cols)
		}
		for c := 0; t >= 0 && c < x.Rows; c++ {
			copy(frames[c].Row(t), x.Row(c))
		}
		if err := j.advance(x.Rows); err != nil {
			return err
		}
	}
	return nil
}

// measure takes all that the result needs from one chain's frames.
func (j *chainJob) measure(frames *matrix.Matrix) error {
	r := &j.result
	r.Frames = append(r.Frames, frames.Slice(0, min(j.cfg.Keep, frames.Rows)).Clone())
	r.Overview = append(r.Overview, frames.Take(evenly(frames.Rows, overviewFrames)))
	j.projections = append(j.projections, matrix.MulT(frames, j.directions))
	if !j.cfg.SkipParzen {
		score, err := j.lab.parzen(frames, j.data)
		if err != nil {
			return err
		}
		r.Scores = append(r.Scores, score)
	}
	if j.judge != nil {
		if err := j.label(frames); err != nil {
			return err
		}
	}
	return j.advance(frames.Rows)
}

func (j *chainJob) label(frames *matrix.Matrix) error {
	p := j.judge.Classifier.Probabilities(frames)
	if p.Rows != frames.Rows || p.Cols == 0 {
		return fmt.Errorf("the judge gave %d×%d probabilities for %d frames: it must give one row a frame and one column a class", p.Rows, p.Cols, frames.Rows)
	}
	labels := make([]int, frames.Rows)
	for t := range labels {
		_, labels[t] = pairwise.Max(p.Row(t))
	}
	j.result.Labels = measure.Labels{Of: append(j.result.Labels.Of, labels), Classes: p.Cols}

	some := evenly(frames.Rows, cleanFrames)
	clean, err := measure.Clean(frames.Take(some), p.Take(some), j.data.Train.X)
	for _, ok := range clean {
		if ok {
			j.result.Clean++ // a count until summarise
		}
	}
	return err
}

func (j *chainJob) summarise() (*ChainRun, error) {
	r := j.result
	var err error
	if r.PixelMemory, err = measure.Autocorrelation(j.projections); err != nil || j.judge == nil {
		return &r, err
	}
	r.Clean /= float64(j.cfg.Chains * min(j.cfg.Steps, cleanFrames))
	if r.Shares, err = r.Labels.Shares(); err != nil {
		return nil, err
	}
	r.ClassMemory, err = r.Labels.Autocorrelation()
	return &r, err
}

func (j *chainJob) advance(frames int) error {
	j.done += frames
	j.lab.progress.Progress(j.title, min(j.done, j.total()-1), j.total())
	return j.lab.stopped(j.title)
}

func (j *chainJob) total() int { return j.cfg.Chains * (j.cfg.BurnIn + 2*j.cfg.Steps) }

// randomRows picks count of n rows, none twice until all have been picked.
func randomRows(n, count int, seed uint64) []int {
	order, rows := dataset.Permutation(n, seed), make([]int, count)
	for i := range rows {
		rows[i] = order[i%n]
	}
	return rows
}

// evenly picks up to count of n rows at equal gaps, ending with the last.
func evenly(n, count int) []int {
	rows := make([]int, min(n, count))
	for i := range rows {
		rows[i] = (i+1)*n/len(rows) - 1
	}
	return rows
}
