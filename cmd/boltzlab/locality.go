package main

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"runtime/debug"
	"strconv"

	"github.com/samber/lo"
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
		flags.keepNumbers()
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
		return writeCurves(cmd, *out, curveRows(report.Curve))
	}
	return cmd
}

func measureField(cmd *cobra.Command, set *dataset.Set, out string) error {
	down, across, err := spatial.MeasureField(set)
	if err != nil {
		return err
	}
	rows := [][]string{{"distance", "variogram_down", "variogram_across"}}
	for d := range max(len(down), len(across)) {
		rows = append(rows, cells('g', 6, float64(d), lo.NthOr(down, d, math.NaN()), lo.NthOr(across, d, math.NaN())))
	}
	fmt.Fprintf(cmd.OutOrStdout(), "One field of %d×%d. The mean squared difference between two places, in the file's units:\n%8s %12s %12s\n",
		set.Shape.Height, set.Shape.Width, "distance", "down", "across")
	for d := 1; d+1 < len(rows); d *= 2 {
		fmt.Fprintf(cmd.OutOrStdout(), "%8s %12s %12s\n", rows[d+1][0], rows[d+1][1], rows[d+1][2])
	}
	if out == "" {
		return nil
	}
	return writeCurves(cmd, out, rows)
}

func curveRows(c spatial.Curve) [][]string {
	rows := [][]string{{"distance", "pairs", "variogram", "correlation_undefined_as_1", "correlation_undefined_left_out"}}
	for d, distance := range c.Distance {
		rows = append(rows, append(cells('f', -1, distance, float64(c.Pairs[d])), cells('f', 8, c.Variogram[d], c.CorrelationAsOne[d], c.Correlation[d])...))
	}
	return rows
}

// cells writes numbers as strconv.FormatFloat does, and leaves a NaN's cell empty.
func cells(format byte, precision int, values ...float64) []string {
	return lo.Map(values, func(v float64, _ int) string {
		return lo.Ternary(math.IsNaN(v), "", strconv.FormatFloat(v, format, precision, 64))
	})
}

func writeCurves(cmd *cobra.Command, out string, rows [][]string) error {
	if err := store.WriteFile(out, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) }); err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), "Wrote", out)
	return nil
}
