package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/cmd/boltzlab/internal/runner"
	"github.com/boltzlab/boltzlab/cmd/boltzlab/internal/setup"
)

func init() { commands = append(commands, newRunCommand) }

func newRunCommand() *cobra.Command {
	var r runner.Runner
	cmd := &cobra.Command{
		Use:   "run [NOTEBOOK...]",
		Short: "Execute notebooks and collect their figures, tables and results",
		Long: `Execute notebooks through the real kernel, with no browser.

A NOTEBOOK is a shelf (course, papers, studies, yours, solutions), a name (learning, ising),
the number of a lesson (4), a solution (solutions/4), or the path of a notebook or of
a folder of them. With none, all but the solutions run.

The outcome of each exercise's check goes into marks.csv. A notebook is a program, and
a student can edit a check, so run hand-ins in a container and read them too.`,
		Example: "  boltzlab run 2 3\n  boltzlab run papers --preset paper --out paper-results\n  boltzlab run hand-ins --timeout 5m --out marked",
		RunE:    func(cmd *cobra.Command, args []string) error { return runNotebooks(cmd, &r, args) },
	}
	addPresetFlag(cmd, &r.Preset)
	cmd.Flags().StringVar(&r.Out, "out", "out", "`folder` for executed notebooks, HTML, figures, tables, results.csv and marks.csv")
	cmd.Flags().IntVar(&r.Jobs, "jobs", 1, "notebooks to run side by side")
	cmd.Flags().DurationVar(&r.Timeout, "timeout", 0, "interrupt a cell after this `time`, such as 5m (default: never)")
	cmd.Flags().BoolVar(&r.Save, "save", false, "also write the outputs into each original whose cells all succeed")
	return cmd
}

func runNotebooks(cmd *cobra.Command, r *runner.Runner, args []string) (err error) {
	if err := checkPreset(r.Preset); err != nil {
		return err
	}
	if r.Jobs < 1 {
		return fmt.Errorf("--jobs is %d: it must be at least 1", r.Jobs)
	}
	if r.Timeout < 0 {
		return fmt.Errorf("--timeout is %v: it must not be negative", r.Timeout)
	}
	if r.Out, err = filepath.Abs(r.Out); err != nil {
		return err
	}
	bench, err := setup.Open(cmd.Context(), cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	notebooks, err := runner.Select(bench.Library.Notebooks(), args)
	if err != nil {
		return err
	}
	for _, nb := range notebooks {
		if r.Save && nb.Shipped && !bench.Library.Checkout {
			return errors.New("--save cannot change the notebooks inside the launcher: give the path of a working copy")
		}
	}
	if err := r.Check(notebooks); err != nil {
		return err
	}
	if err := prepareCache(cmd); err != nil {
		return err
	}
	kernel, err := bench.Prepare(cmd.Context(), setup.Needs{Jupyter: true})
	if err != nil {
		return err
	}
	r.Python, r.Log = kernel.Python, cmd.OutOrStdout()
	failures := r.Run(cmd.Context(), notebooks)
	if err := r.Summarise(context.WithoutCancel(cmd.Context()), notebooks); err != nil {
		return errors.Join(failures, err)
	}
	fmt.Fprintln(r.Log, "Results:", filepath.Join(r.Out, "index.html"))
	return failures
}

func addPresetFlag(cmd *cobra.Command, preset *string) {
	cmd.Flags().StringVar(preset, "preset", defaultPreset(),
		"`size` of the experiments: quick, or paper for the papers' own; also BOLTZLAB_PRESET")
}

func defaultPreset() string { return cmp.Or(os.Getenv("BOLTZLAB_PRESET"), "quick") }

func checkPreset(preset string) error {
	if preset != "quick" && preset != "paper" {
		return fmt.Errorf("the preset is %q: set --preset or BOLTZLAB_PRESET to quick or paper", preset)
	}
	return nil
}
