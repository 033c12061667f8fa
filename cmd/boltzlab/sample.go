package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/export"
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/progress"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

func init() { commands = append(commands, newSampleCommand) }

const (
	maxStripFrames  = 1000
	maxSampleValues = 1 << 29 // 2 GB
)

type sampleFlags struct {
	source, out                 string
	depth, count, burnIn, steps int
	noise                       float64
	seed                        uint64
	data                        *dataFlags
}

func newSampleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sample FILE.safetensors --data DATA --out FILE.npy|FILE.png",
		Short: "Run a Markov chain on a model and write its states",
		Long: "Write consecutive states of one chain, as an N×H×W array of float32 or as a film strip.\n" +
			"The chain starts at a training example of DATA that the seed chooses.\n\n" + dataHelp,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("sample takes one model file, as in `boltzlab sample dbn.safetensors --data mnist --out strip.png`; it got %q", args)
			}
			return nil
		},
	}
	s := &sampleFlags{data: addDataFlags(cmd)}
	f := cmd.Flags()
	f.StringVar(&s.source, "data", "", "the `DATA` that the chain starts from")
	f.StringVar(&s.out, "out", "", "the `file` to write, .npy or .png")
	f.IntVar(&s.depth, "depth", 0, "the layer to sample in, from 1 (default the top)")
	f.IntVar(&s.count, "count", 100, "states to write")
	f.IntVar(&s.burnIn, "burn-in", 0, "states to throw away first")
	f.IntVar(&s.steps, "steps", 1, "RBM and DBN: Gibbs steps between two states")
	f.Float64Var(&s.noise, "noise", 0, "CAE: standard deviation of the noise (default what suits MNIST at that depth)")
	f.Uint64Var(&s.seed, "seed", 1, "seed of every random draw")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return s.run(cmd, args[0]) }
	return cmd
}

func (s *sampleFlags) run(cmd *cobra.Command, path string) error {
	if err := s.check(cmd, path); err != nil {
		return err
	}
	model, err := store.LoadModel(path)
	if err != nil {
		return err
	}
	sampler, err := s.sampler(cmd, model)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	start, err := s.start(cmd, model)
	if err != nil {
		return err
	}
	chain, err := sampler.Start(start.X, s.seed)
	if err != nil {
		return err
	}
	frames, bar := matrix.New(s.count, start.X.Cols), progress.Terminal(cmd.ErrOrStderr())
	for t := -s.burnIn; t < s.count; t++ {
		if cmd.Context().Err() != nil {
			return fmt.Errorf("interrupted, and nothing was written: %w", cmd.Context().Err())
		}
		copy(frames.Row(max(t, 0)), chain.Next().Data)
		bar.Progress("sampling", s.burnIn+t+1, s.burnIn+s.count)
	}
	if err := s.write(frames, start.Shape); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: %d states of one chain at depth %d\n", s.out, s.count, s.depth)
	return nil
}

func (s *sampleFlags) format() string { return strings.ToLower(filepath.Ext(s.out)) }

// check refuses bad flags before any file is read.
func (s *sampleFlags) check(cmd *cobra.Command, model string) error {
	switch {
	case s.source == "":
		return errors.New("--data is missing: name the data that the chain starts from, as in --data mnist")
	case s.format() != ".npy" && s.format() != ".png":
		return fmt.Errorf("--out is %q: name a .npy file for an array, or a .png file for a film strip", s.out)
	case s.count < 1:
		return fmt.Errorf("--count is %d: ask for at least 1 state", s.count)
	case s.format() == ".png" && s.count > maxStripFrames:
		return fmt.Errorf("--count is %d, but a film strip holds at most %d states: write a .npy file instead", s.count, maxStripFrames)
	case s.burnIn < 0:
		return fmt.Errorf("--burn-in is %d: use 0 or more", s.burnIn)
	case s.steps < 1:
		return fmt.Errorf("--steps is %d: use 1 or more", s.steps)
	case cmd.Flags().Changed("noise") && !(s.noise > 0):
		return fmt.Errorf("--noise is %g: give a number above 0, or leave it out for the default", s.noise)
	}
	return cmp.Or(checkNotData(s.out, s.source), checkNotData(s.out, model), store.CheckWritable(s.out))
}

func (s *sampleFlags) sampler(cmd *cobra.Command, model *store.Model) (sampling.Sampler, error) {
	if !cmd.Flags().Changed("depth") {
		s.depth = len(model.Layers)
	}
	if s.depth < 1 || s.depth > len(model.Layers) {
		return nil, fmt.Errorf("--depth is %d: this model can be sampled at depths from 1 to %d", s.depth, len(model.Layers))
	}
	if model.Kind == "cae" {
		if cmd.Flags().Changed("steps") {
			return nil, errors.New("--steps counts Gibbs steps, and a CAE has none: use --noise to change how far its chain moves")
		}
		m, err := cae.FromStored(model)
		if err != nil {
			return nil, err
		}
		return sampling.Jacobian{Model: m.Head(s.depth), Noise: s.noise}, nil
	}
	if cmd.Flags().Changed("noise") {
		return nil, errors.New("--noise is for a CAE, and this model is not one: use --steps to change how far its chain moves")
	}
	m, err := dbn.FromStored(model)
	if err != nil {
		return nil, err
	}
	return sampling.Gibbs{Model: m.Head(s.depth), Steps: s.steps}, nil
}

// start returns the one example that the chain starts at, prepared as the model's training data were.
func (s *sampleFlags) start(cmd *cobra.Command, model *store.Model) (*dataset.Set, error) {
	set, err := s.data.train(cmd, s.source)
	if err != nil {
		return nil, err
	}
	n, none := model.Layers[0].Weight.Cols, dataset.Shape{}
	switch {
	case set.X.Cols != n:
		return nil, fmt.Errorf("%s has examples of %d values, but the model takes %d: give the data and the data flags that it was trained with", s.source, set.X.Cols, n)
	case s.count > maxSampleValues/n:
		return nil, fmt.Errorf("--count is %d, which would take over 2 GB: ask for at most %d", s.count, maxSampleValues/n)
	case model.Shape != none && set.Shape != none && model.Shape != set.Shape:
		return nil, fmt.Errorf("%s has images of %d×%d, but the model was trained on %d×%d: give the data and the data flags that it was trained with",
			s.source, set.Shape.Height, set.Shape.Width, model.Shape.Height, model.Shape.Width)
	}
	start := set.Take(dataset.Permutation(set.Len(), s.seed)[:1])
	start.Shape = cmp.Or(model.Shape, set.Shape)
	if model.Binarized {
		start.BinarizeInPlace(model.Threshold)
	}
	return start, nil
}

func (s *sampleFlags) write(frames *matrix.Matrix, shape dataset.Shape) error {
	if s.format() == ".npy" {
		return export.NPY(s.out, frames, shape)
	}
	strip := figure.Images{Title: fmt.Sprintf("Consecutive states at depth %d, row by row", s.depth), X: frames, Shape: shape}
	if shape.Height > 1 {
		strip.Columns = min(frames.Rows, 20)
	}
	return store.WriteFile(s.out, func(w io.Writer) error { return figure.WritePNG(w, strip) })
}
