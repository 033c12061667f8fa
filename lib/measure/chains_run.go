package measure

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/floats"

	"github.com/boltzlab/boltzlab/lib/classify"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/pairwise"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/progress"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

const (
	// Chains advance together in groups whose frames fit in groupValues (400 MB).
	groupValues    = 100 << 20
	maxChainValues = 500 << 20

	overviewFrames   = 20
	labelFrames      = 10000
	varianceFrames   = 500
	pixelProjections = 16
)

// chainJobs lets two runs hold frames at a time, so that memory does not grow with the number of cores.
var chainJobs = make(chan struct{}, 2)

// RunChains runs a sampler's chains as a batch, from random images of data.Train, and measures them. cfg has no
// defaults here. Each chain is scored as by [ScoreParzen]. The judge may be nil; else test tells which frames are clean.
func RunChains(sampler sampling.Sampler, data dataset.Splits, judge *Judge, test CleanTest, cfg ChainConfig, tick progress.Tick) (*ChainRun, error) {
	if cfg.Steps > maxChainValues/data.Train.X.Cols {
		return nil, fmt.Errorf("a chain of %d frames of %d values would take over 2 GB: use at most %d Steps, and more Chains", cfg.Steps, data.Train.X.Cols, maxChainValues/data.Train.X.Cols)
	}
	chainJobs <- struct{}{}
	defer func() { <-chainJobs }()
	return (&chainJob{tick: tick, sampler: sampler, data: data, judge: judge, cleanTest: test, cfg: cfg}).run()
}

// chainJob holds the state of one call of RunChains.
type chainJob struct {
	tick      progress.Tick
	sampler   sampling.Sampler
	data      dataset.Splits
	judge     *Judge
	cleanTest CleanTest
	cfg       ChainConfig

	result      ChainRun
	directions  *matrix.Matrix   // random, one a row
	projections []*matrix.Matrix // for each chain, its frames along those
	clean       [][]bool         // for each chain, which frames are
	done        int              // for the progress bar: a frame counts once when made and once when measured
}

func (j *chainJob) run() (*ChainRun, error) {
	train, key := j.data.Train.X, kernel.Key(j.cfg.Seed)
	j.result.Start = train.Take(key.Choose(train.Rows, j.cfg.Chains))
	j.directions = matrix.New(pixelProjections, train.Cols)
	key.At(-1).Normal(j.directions.Data)

	// Every group fills the same matrix, chain after chain, so memory does not grow with the number of chains.
	size := min(j.cfg.Chains, max(1, groupValues/(j.cfg.Steps*train.Cols)))
	frames := matrix.New(size*j.cfg.Steps, train.Cols)
	for first := 0; first < j.cfg.Chains; first += size {
		start := j.result.Start.Slice(first, min(first+size, j.cfg.Chains))
		group := frames.Slice(0, start.Rows*j.cfg.Steps)
		if err := j.sample(group, start, uint64(key.At(first))); err != nil {
			return nil, err
		}
		for from := 0; from < group.Rows; from += j.cfg.Steps {
			if err := j.measure(group.Slice(from, from+j.cfg.Steps)); err != nil {
				return nil, err
			}
		}
		if err := j.label(group); err != nil {
			return nil, err
		}
	}
	return j.summarise()
}

// sample fills frames from a chain for each row of start.
func (j *chainJob) sample(frames, start *matrix.Matrix, seed uint64) error {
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
			copy(frames.Row(c*j.cfg.Steps+t), x.Row(c))
		}
		if err := j.advance(x.Rows); err != nil {
			return err
		}
	}
	if tempered, ok := chain.(rbm.Tempering); ok {
		r, rates := &j.result, tempered.SwapRates()
		if r.SwapRates == nil {
			r.SwapRates = make([]float64, len(rates))
		}
		floats.AddScaled(r.SwapRates, float64(start.Rows)/float64(j.cfg.Chains), rates)
		r.RoundTrips += tempered.Arrivals()
	}
	return nil
}

// measure takes all but the labels from one chain's frames.
func (j *chainJob) measure(frames *matrix.Matrix) error {
	r := &j.result
	r.Frames = append(r.Frames, frames.Slice(0, min(j.cfg.Keep, frames.Rows)).Clone())
	r.Overview = append(r.Overview, frames.Evenly(overviewFrames))
	j.projections = append(j.projections, matrix.MulT(frames, j.directions))
	r.Variance += Variance(frames.Evenly(varianceFrames)) // a sum until summarise
	for name, own := range j.cfg.Measures {
		r.Measures = lo.Assign(r.Measures, map[string][]float64{name: append(r.Measures[name], own(frames))})
	}
	if !j.cfg.SkipParzen {
		score, err := ScoreParzen(frames, j.data, func(int, int) error { return j.advance(0) })
		if err != nil {
			return err
		}
		r.Scores = append(r.Scores, score)
	}
	if j.judge != nil {
		if err := j.compare(frames); err != nil {
			return err
		}
	}
	return j.advance(frames.Rows)
}

// label judges the frames of a group. Short chains go together, so that they share a pass over the training images.
func (j *chainJob) label(group *matrix.Matrix) error {
	size := max(1, labelFrames/j.cfg.Steps) * j.cfg.Steps
	for from := 0; from < group.Rows && j.judge != nil; from += size {
		frames := group.Slice(from, min(from+size, group.Rows))
		p := j.judge.Classifier.Probabilities(frames)
		if p.Rows != frames.Rows || p.Cols == 0 {
			return fmt.Errorf("the judge gave %d×%d probabilities for %d frames: it must give one row a frame and one column a class", p.Rows, p.Cols, frames.Rows)
		}
		labels := make([]int, frames.Rows)
		for t := range labels {
			_, labels[t] = pairwise.Max(p.Row(t))
		}
		j.result.Labels = Labels{Of: slices.AppendSeq(j.result.Labels.Of, slices.Chunk(labels, j.cfg.Steps)), Classes: p.Cols}

		clean, err := j.cleanTest.clean(frames, p, j.data.Train.X)
		if err = cmp.Or(err, j.advance(0)); err != nil {
			return err
		}
		j.clean = slices.AppendSeq(j.clean, slices.Chunk(clean, j.cfg.Steps))
	}
	return nil
}

// compare adds a chain's part of precision and recall.
func (j *chainJob) compare(frames *matrix.Matrix) error {
	const neighbour = 3
	features, ok := j.judge.Classifier.(classify.Encoder)
	if !ok || j.cfg.SkipParzen {
		return nil
	}
	examples := j.data.Valid.Head(min(tuningImages, frames.Rows)).X
	if examples.Rows <= neighbour {
		return nil
	}
	precision, recall, err := precisionRecall(features.Encode(frames.Evenly(examples.Rows)), features.Encode(examples), neighbour)
	j.result.Precision += precision / float64(j.cfg.Chains)
	j.result.Recall += recall / float64(j.cfg.Chains)
	return err
}

func (j *chainJob) summarise() (*ChainRun, error) {
	r := j.result
	r.Work = float64(j.cfg.Chains*j.cfg.Steps) * sampling.Work(j.sampler)
	r.Variance /= float64(j.cfg.Chains) * Variance(j.data.Train.X.Evenly(2000))
	var err error
	if r.PixelMemory, err = Autocorrelation(j.projections); err != nil || j.judge == nil {
		return &r, err
	}
	r.Clean, r.CleanLabels = share(slices.Concat(j.clean...)), r.Labels.only(j.clean)
	if r.Shares, err = r.Labels.shares(); err != nil {
		return nil, err
	}
	if r.CleanMemory, err = r.CleanLabels.Autocorrelation(); err != nil {
		return nil, err
	}
	r.ClassMemory, err = r.Labels.Autocorrelation()
	return &r, err
}

func (j *chainJob) advance(frames int) error {
	j.done += frames
	return j.tick(j.done, j.cfg.Chains*(j.cfg.BurnIn+2*j.cfg.Steps))
}
