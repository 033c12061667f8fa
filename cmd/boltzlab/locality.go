package main

import (
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/progress"
	"github.com/boltzlab/boltzlab/lib/spatial"
	"github.com/boltzlab/boltzlab/lib/store"
)

func init() { commands = append(commands, newLocalityCommand) }

func newLocalityCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "locality DATA",
		Short: "Say whether a data set suits partitioned training",
		Long: "Measure how the correlation between features falls with their distance, and say\n" +
			"whether the data suits partitioned training. See docs/data.md.\n\n" + dataHelp,
		Example: "  boltzlab locality mnist --out curves.csv\n" +
			"  boltzlab locality spectra.csv --shape signal\n" +
			"  boltzlab locality heights.txt --shape field",
		Args: oneDataArgument,
	}
	var cfg spatial.Config
	out := cmd.Flags().String("out", "", "write the variogram and the mean correlations to `FILE.csv`")
	cmd.Flags().IntVar(&cfg.Permutations, "permutations", 0, "`number` of random layouts to compare with (default 39)")
	cmd.Flags().IntVar(&cfg.MaxPairs, "max-pairs", 0, "sample the pairs of features if there are more than this `number` (default 10000000)")
	cmd.Flags().Uint64Var(&cfg.Seed, "seed", 0, "`number` that fixes the random layouts and the sample")
	flags := addDataFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := flags.checkOptionalOut(*out, []string{".csv"}, args[0]); err != nil {
			return err
		}
		data, err := flags.open(cmd, args[0], dataset.Coding{})
		if err != nil {
			return err
		}
		set := data.Train
		debug.FreeOSMemory() // the other splits, and the file's bytes
		switch {
		case flags.options.Shape == "field":
			return measureField(cmd, set, *out)
		case set.Shape.Width > 0 && !spatial.HasLayout(set):
			return fmt.Errorf("%s could hold %d images of %d×%d, one grid of %[2]d×%[5]d, or a table: say which with --shape %[3]dx%[4]d, --shape field or --shape table",
				args[0], set.Len(), set.Shape.Height, set.Shape.Width, set.X.Cols)
		}
		report, err := spatial.Measure(cmd.Context(), set, cfg, progress.Terminal(cmd.ErrOrStderr()))
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), report)
		if *out == "" {
			return nil
		}
		if report.Verdict == spatial.NoLayout {
			fmt.Fprintf(cmd.OutOrStdout(), "%s was not written, since a table has no curves; if the rows have a layout, give --shape HxW or --shape signal, and if the file is one grid, --shape field\n", *out)
			return nil
		}
		return writeCurves(cmd, *out, report.Curve.WriteCSV)
	}
	return cmd
}

func measureField(cmd *cobra.Command, set *dataset.Set, out string) error {
	field, err := spatial.MeasureField(set)
	if err != nil {
		return err
	}
	if fmt.Fprintln(cmd.OutOrStdout(), field); out == "" {
		return nil
	}
	return writeCurves(cmd, out, field.WriteCSV)
}

func writeCurves(cmd *cobra.Command, out string, write func(io.Writer) error) error {
	if err := store.WriteFile(out, write); err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), "Wrote", out)
	return nil
}
