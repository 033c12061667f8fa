package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/samber/lo"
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
	source, out                         string
	clamp                               []string
	depth, count, chains, burnIn, steps int
	noise                               float64
	seed                                uint64
	states                              bool
	data                                *dataFlags
}

func newSampleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sample FILE.safetensors --data DATA --out FILE.npy|FILE.csv|FILE.fasta|FILE.png",
		Short: "Draw samples from a model, or run its chains and write their frames",
		Long: "For a table, write independent samples in the units of the training file, and as CSV under its header.\n" +
			"Each is the state of a chain of its own, after the burn-in. Chains start at examples of DATA that the seed chooses.\n\n" +
			"For images, and for any film strip, write consecutive frames of a chain. A frame of an RBM or a DBN holds the\n" +
			"means of the visible units, which make clean pictures. For statistics of the model, add --states: means cut\n" +
			"at a half do not follow its distribution.\n\n" + dataHelp,
		Args: oneModelArgument("dbn.safetensors --data mnist --out strip.png"),
	}
	s := &sampleFlags{data: addDataFlags(cmd)}
	f := cmd.Flags()
	f.StringVar(&s.source, "data", "", "the `DATA` that the chains start from")
	f.StringVar(&s.out, "out", "", "the `file` to write: .npy, .csv, .fasta or .png")
	f.IntVar(&s.depth, "depth", 0, "the layer to sample in, from 1 (default the top)")
	f.IntVar(&s.count, "count", 100, "samples of a table, or else frames for each chain")
	f.IntVar(&s.chains, "chains", 1, "independent chains, whose consecutive frames are written one chain after the other")
	f.IntVar(&s.burnIn, "burn-in", 0, "frames to throw away first (default 1000 for a table)")
	f.IntVar(&s.steps, "steps", 1, "Boltzmann machines: Gibbs steps between two frames")
	f.BoolVar(&s.states, "states", false, "Boltzmann machines: write the states of the visible units, not their means (default for a table)")
	f.StringSliceVar(&s.clamp, "clamp", nil, "hold the pixels or columns at these `positions`, from 1, as they start, such as 1-392,700")
	f.Float64Var(&s.noise, "noise", 0, "CAE: standard deviation of the noise (default the model's own)")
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
	data, err := s.data.openFor(cmd, s.source, model)
	if err != nil {
		return err
	}
	set := binarize(data.Train, model)
	if err := checkGaps(set, model); err != nil {
		return fmt.Errorf("%s: %w", s.source, err)
	}
	if !model.Images && s.format() != ".png" {
		s.tableDefaults(cmd, model)
	}
	if most := maxSampleValues / set.X.Cols; s.count > most/s.chains {
		return fmt.Errorf("%d chains of %d frames would take over 2 GB: ask for at most %d frames in all", s.chains, s.count, most)
	}
	if err := matrix.Fits(3*s.chains*s.count, set.X.Cols); err != nil { // the frames, and their copies on the way to the file
		return fmt.Errorf("cannot hold %d chains of %d frames: %w", s.chains, s.count, err)
	}
	if err := checkRange(set, model); err != nil {
		if s.clamp != nil {
			return fmt.Errorf("%s: %w", s.source, err)
		}
		set = set.With(set.X.Map(probability)) // a chain may start anywhere
	}
	sampler, err := s.sampler(cmd, layers, set)
	if err != nil {
		return err
	}
	frames, err := s.runChains(cmd, sampler, set, rowsAtOnce(model))
	if err != nil {
		return err
	}
	if s.count >= 20 && s.clamp == nil { // a few frames, or held pixels, vary little in any chain
		noteFrozen(cmd, frames.Slice(0, min(s.count, 2000)), someOf(set))
	}
	what := s.describe(model)
	if err := s.write(frames, model, what); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: %s\n", s.out, what)
	return nil
}

// tableDefaults makes each row a sample of the model, where no flag asks for something else.
func (s *sampleFlags) tableDefaults(cmd *cobra.Command, model *store.Model) {
	if !cmd.Flags().Changed("chains") {
		s.chains, s.count = s.count, 1
	}
	if !cmd.Flags().Changed("burn-in") {
		s.burnIn = sampling.BurnIn
	}
	if !cmd.Flags().Changed("states") {
		s.states = model.Kind != "cae"
	}
}

// runChains returns the frames of all chains, one chain after the other. It runs so many at a time.
func (s *sampleFlags) runChains(cmd *cobra.Command, sampler sampling.Sampler, set *dataset.Set, group int) (*matrix.Matrix, error) {
	order, starts := dataset.Permutation(set.Len(), s.seed), make([]int, s.chains)
	for c := range starts {
		starts[c] = order[c%len(order)]
	}
	frames, bar := matrix.New(s.chains*s.count, set.X.Cols), progress.Terminal(cmd.ErrOrStderr())
	done, total := 0, (s.burnIn+s.count)*s.chains
	for first := 0; first < s.chains; first += group {
		chain, err := sampler.Start(set.X.Take(starts[first:min(first+group, s.chains)]), s.seed+uint64(first)<<32)
		if err != nil {
			return nil, err
		}
		for t := -s.burnIn; t < s.count; t++ {
			x, err := interruptible(cmd.Context(), 0, func() (*matrix.Matrix, error) { return chain.Next(), nil }) // a frame may take hours
			if err != nil {
				return nil, fmt.Errorf("interrupted, and nothing was written: %w", err)
			}
			for c := range x.Rows {
				copy(frames.Row((first+c)*s.count+max(t, 0)), x.Row(c))
			}
			done += x.Rows
			bar.Progress("sampling", done, total)
		}
	}
	return frames, nil
}

func (s *sampleFlags) describe(model *store.Model) string {
	kind, chains := "means", "one chain"
	if s.states || model.Kind == "cae" { // a CAE's chain draws no pixels: its frames are its states
		kind = "states"
	}
	if s.chains > 1 && s.count == 1 {
		return fmt.Sprintf("the %s of %d independent chains at depth %d, after a burn-in of %d", kind, s.chains, s.depth, s.burnIn)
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
	return s.data.checkOut(s.out, []string{".npy", ".csv", ".fasta", ".png"}, s.source, model)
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
		if s.noise == 0 && m.Noise() == 0 {
			lab, err := experimentLab(cmd)
			if err != nil {
				return nil, err
			}
			if s.noise, err = lab.MatchNoise(m, set); err != nil {
				return nil, fmt.Errorf("%w; or give --noise", err)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "note: the model keeps no noise, so %.3g was chosen, with which its chains cover the data best; --noise changes that\n", s.noise)
		}
		sampler = sampling.Jacobian{Model: m, Noise: s.noise}
	case *dbn.DBN:
		sampler = sampling.Gibbs{Model: m, Steps: s.steps}
	case machine:
		sampler = sampling.Joint{Model: m.DBM, Steps: s.steps}
	}
	if cmd.Flags().Changed("clamp") {
		known, err := parsePositions(s.clamp, set.Coding.Table())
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

// parsePositions turns positions and ranges, such as 700 and 1-392, into a mask over the units of those columns.
func parsePositions(list []string, columns []dataset.Column) (*matrix.Matrix, error) {
	n := len(columns)
	mask := matrix.New(1, columns[n-1].To)
	for _, part := range list {
		ends := strings.SplitN(part, "-", 2)
		first, errFirst := strconv.Atoi(strings.TrimSpace(ends[0]))
		last, errLast := strconv.Atoi(strings.TrimSpace(ends[len(ends)-1]))
		if errFirst != nil || errLast != nil || first < 1 || last < first || last > n {
			return nil, fmt.Errorf("--clamp has %q: give positions from 1 to %d, in reading order, or ranges of them such as 1-%d", part, n, (n+1)/2)
		}
		for i := columns[first-1].From; i < columns[last-1].To; i++ {
			mask.Data[i] = 1
		}
	}
	return mask, nil
}

func (s *sampleFlags) write(frames *matrix.Matrix, model *store.Model, title string) error {
	shape := model.Shape
	if s.format() == ".png" {
		strip := figure.Images{Title: title + ", row by row", X: model.Collapse(frames), Shape: shape}
		if shape.Height > 1 {
			strip.Columns = min(s.count, 20)
		}
		return store.WriteFile(s.out, func(w io.Writer) error { return figure.Look{}.Write(w, ".png", strip) })
	}
	switch {
	case model.Images && model.FullScale():
		frames = frames.Map(probability)
	case s.states || model.Kind == "cae":
		frames = model.DecodeSamples(frames)
	default:
		frames = model.Decode(frames)
	}
	// A file that will be read as the training file was must hold its images as that did.
	if model.Source.Transposed == lo.Ternary(s.format() == ".csv", "rows", "array") {
		images := &dataset.Set{X: frames, Shape: shape}
		images.TransposeInPlace()
		shape = images.Shape
	}
	switch {
	case s.format() == ".fasta":
		return export.FASTA(s.out, model.Cells(frames), nil)
	case s.format() == ".csv" && model.Levels != nil:
		return export.Table(s.out, model.Cells(frames), model.Columns)
	case s.format() == ".csv":
		return export.CSV(s.out, frames, model.Columns)
	}
	return export.NPY(s.out, frames, shape)
}
