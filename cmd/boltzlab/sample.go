package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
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
	maxChains       = 100_000
	maxSampleValues = 1 << 29 // 2 GB
)

type sampleFlags struct {
	source, out, clamp                  string
	depth, count, chains, burnIn, steps int
	noise                               float64
	seed                                uint64
	states                              bool
	data                                *dataFlags
}

func newSampleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sample FILE.safetensors --data DATA --out FILE.npy|FILE.png",
		Short: "Run Markov chains on a model and write their frames",
		Long: "Write consecutive frames of a chain, as an N×H×W array of float32 or as a film strip. The chain starts at\n" +
			"a training example of DATA that the seed chooses.\n\n" +
			"A frame of an RBM or a DBN holds the means of the visible units, which make clean pictures. For statistics\n" +
			"of the model, add --states: means cut at a half do not follow its distribution.\n\n" + dataHelp,
		Args: oneModelArgument("dbn.safetensors --data mnist --out strip.png"),
	}
	s := &sampleFlags{data: addDataFlags(cmd)}
	f := cmd.Flags()
	f.StringVar(&s.source, "data", "", "the `DATA` that the chains start from")
	f.StringVar(&s.out, "out", "", "the `file` to write, .npy or .png")
	f.IntVar(&s.depth, "depth", 0, "the layer to sample in, from 1 (default the top)")
	f.IntVar(&s.count, "count", 100, "frames to write for each chain")
	f.IntVar(&s.chains, "chains", 1, "independent chains, whose frames are written one chain after the other")
	f.IntVar(&s.burnIn, "burn-in", 0, "frames to throw away first")
	f.IntVar(&s.steps, "steps", 1, "Boltzmann machines: Gibbs steps between two frames")
	f.BoolVar(&s.states, "states", false, "Boltzmann machines: write the states of the visible units, not their means")
	f.StringVar(&s.clamp, "clamp", "", "hold the values at these `positions`, from 1, as they start, such as 1-392,700")
	f.Float64Var(&s.noise, "noise", 0, "CAE: standard deviation of the noise (default what suits MNIST, or for a whitened model the data)")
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
	layers, err := s.open(cmd, model)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	set, err := s.data.examplesFor(cmd, s.source, model)
	if err != nil {
		return err
	}
	sampler, err := s.sampler(cmd, layers, set)
	if err != nil {
		return err
	}
	if most := maxSampleValues / set.X.Cols; s.count > most/s.chains {
		return fmt.Errorf("--count is %d and --chains %d, which would take over 2 GB: ask for at most %d frames in all", s.count, s.chains, most)
	}
	order, starts := dataset.Permutation(set.Len(), s.seed), make([]int, s.chains)
	for c := range starts {
		starts[c] = order[c%len(order)]
	}
	chain, err := sampler.Start(set.X.Take(starts), s.seed)
	if err != nil {
		return err
	}
	frames, bar := matrix.New(s.chains*s.count, set.X.Cols), progress.Terminal(cmd.ErrOrStderr())
	for t := -s.burnIn; t < s.count; t++ {
		x, err := interruptible(cmd.Context(), 0, func() (*matrix.Matrix, error) { return chain.Next(), nil }) // a frame may take hours
		if err != nil {
			return fmt.Errorf("interrupted, and nothing was written: %w", err)
		}
		for c := range x.Rows {
			copy(frames.Row(c*s.count+max(t, 0)), x.Row(c))
		}
		bar.Progress("sampling", s.burnIn+t+1, s.burnIn+s.count)
	}
	if s.count >= 20 && s.clamp == "" { // a few frames, or held pixels, vary little in any chain
		noteFrozen(cmd, frames.Slice(0, min(s.count, 2000)), someOf(set))
	}
	what := s.describe(model)
	if err := s.write(frames, set.Shape, what); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: %s\n", s.out, what)
	return nil
}

func (s *sampleFlags) describe(model *store.Model) string {
	kind, chains := "means", "one chain"
	if s.states || model.Kind == "cae" { // a CAE's chain draws no pixels: its frames are its states
		kind = "states"
	}
	if s.chains > 1 {
		chains = fmt.Sprintf("each of %d chains", s.chains)
	}
	return fmt.Sprintf("%d consecutive %s of %s at depth %d", s.count, kind, chains, s.depth)
}

func (s *sampleFlags) format() string { return strings.ToLower(filepath.Ext(s.out)) }

// check refuses bad flags before any file is read.
func (s *sampleFlags) check(cmd *cobra.Command, model string) error {
	switch {
	case s.source == "":
		return errors.New("--data is missing: name the data that the chain starts from, as in --data mnist")
	case s.count < 1:
		return fmt.Errorf("--count is %d: ask for at least 1 frame", s.count)
	case s.chains < 1 || s.chains > maxChains:
		return fmt.Errorf("--chains is %d: ask for 1 to %d", s.chains, maxChains)
	case s.format() == ".png" && s.count > maxStripFrames/s.chains:
		return fmt.Errorf("--count is %d and --chains %d, but a film strip holds at most %d frames: write a .npy file instead", s.count, s.chains, maxStripFrames)
	case s.burnIn < 0:
		return fmt.Errorf("--burn-in is %d: use 0 or more", s.burnIn)
	case s.steps < 1:
		return fmt.Errorf("--steps is %d: use 1 or more", s.steps)
	case cmd.Flags().Changed("noise") && !(s.noise > 0):
		return fmt.Errorf("--noise is %g: give a number above 0, or leave it out for the default", s.noise)
	}
	return s.data.checkOut(s.out, []string{".npy", ".png"}, s.source, model)
}

// open returns the layers to sample in, and refuses flags that are for another kind of model.
func (s *sampleFlags) open(cmd *cobra.Command, model *store.Model) (stack, error) {
	switch isCAE := model.Kind == "cae"; {
	case isCAE && cmd.Flags().Changed("steps"):
		return nil, errors.New("--steps counts Gibbs steps, and a CAE has none: use --noise to change how far its chain moves")
	case isCAE && s.states:
		return nil, errors.New("--states is for an RBM or a DBN: a CAE's chain draws no pixels, so its frames are its states already")
	case model.Kind == "dbm" && cmd.Flags().Changed("depth") && s.depth == 1:
		return nil, errors.New("a DBM's chain runs in all its layers at once: leave --depth out")
	case !isCAE && cmd.Flags().Changed("noise"):
		return nil, errors.New("--noise is for a CAE, and this model is not one: use --steps to change how far its chain moves")
	}
	return openStack(cmd, model, &s.depth)
}

func (s *sampleFlags) sampler(cmd *cobra.Command, layers stack, set *dataset.Set) (sampler sampling.Sampler, err error) {
	switch m := layers.(type) {
	case *cae.CAE:
		if s.noise == 0 && m.Layers[0].Whitening != nil {
			lab, err := experimentLab(cmd)
			if err != nil {
				return nil, err
			}
			if s.noise, err = lab.MatchNoise(m, set); err != nil {
				return nil, fmt.Errorf("%w; or give --noise", err)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "note: the noise is %.3g, chosen so that the chains vary as much as the data; --noise changes that\n", s.noise)
		}
		sampler = sampling.Jacobian{Model: m, Noise: s.noise}
	case *dbn.DBN:
		sampler = sampling.Gibbs{Model: m, Steps: s.steps}
	case machine:
		sampler = sampling.Joint{Model: m.DBM, Steps: s.steps}
	}
	if cmd.Flags().Changed("clamp") {
		known, err := parsePositions(s.clamp, set.X.Cols)
		if err != nil {
			return nil, err
		}
		sampler = sampling.Clamped{Sampler: sampler, Known: known}
	}
	if s.states {
		sampler = sampling.States{Sampler: sampler}
	}
	return sampler, nil
}

// parsePositions turns a list such as 1-392,700 into a mask over n values.
func parsePositions(list string, n int) (*matrix.Matrix, error) {
	mask := matrix.New(1, n)
	for part := range strings.SplitSeq(list, ",") {
		ends := strings.SplitN(part, "-", 2)
		first, errFirst := strconv.Atoi(strings.TrimSpace(ends[0]))
		last, errLast := strconv.Atoi(strings.TrimSpace(ends[len(ends)-1]))
		if errFirst != nil || errLast != nil || first < 1 || last < first || last > n {
			return nil, fmt.Errorf("--clamp has %q: give positions from 1 to %d, in reading order, or ranges of them such as 1-%d", part, n, (n+1)/2)
		}
		for i := first; i <= last; i++ {
			mask.Data[i-1] = 1
		}
	}
	return mask, nil
}

func (s *sampleFlags) write(frames *matrix.Matrix, shape dataset.Shape, title string) error {
	if s.format() == ".npy" {
		return export.NPY(s.out, frames, shape)
	}
	strip := figure.Images{Title: title + ", row by row", X: frames, Shape: shape}
	if shape.Height > 1 {
		strip.Columns = min(s.count, 20)
	}
	return store.WriteFile(s.out, func(w io.Writer) error { return figure.WritePNG(w, strip) })
}
