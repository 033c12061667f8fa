package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/paper"
	"github.com/boltzlab/boltzlab/lib/store"
)

func init() { commands = append(commands, newCacheCommand) }

func newCacheCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cache",
		Short: "List, prune or clear the cached models and results",
		Long:  "List, prune or clear the cached models and results. BOLTZLAB_CACHE moves their folder,\nand BOLTZLAB_CACHE_GB sets their limit, which is 10 GB otherwise.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	action := func(name, short string, do func(io.Writer, string, *experiment.Lab) error) *cobra.Command {
		return &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
			dir, lab, err := openCache()
			if err != nil {
				return err
			}
			return do(cmd.OutOrStdout(), dir, lab)
		}}
	}
	var gb float64
	prune := action("prune", "Delete what killed runs left, and the longest unused results beyond the limit", func(out io.Writer, dir string, lab *experiment.Lab) error {
		return pruneCache(out, dir, lab, gb)
	})
	prune.Flags().Float64Var(&gb, "max-gb", math.Inf(1), "keep at most this `size`, if it is below the limit")
	prune.Flags().Lookup("max-gb").DefValue = "0" // so that the help shows no default
	cmd.AddCommand(
		prune,
		action("list", "List results and checkpoints, the longest unused first", listCache),
		action("clear", "Delete all results and checkpoints, and mark the notebooks' records as out of date", clearCache),
	)
	return cmd
}

func openCache() (dir string, lab *experiment.Lab, err error) {
	if dir, err = experiment.CacheDir(); err == nil {
		lab, err = experiment.Open(context.Background(), experiment.Options{Cache: dir})
	}
	return dir, lab, err
}

func listCache(out io.Writer, dir string, lab *experiment.Lab) error {
	entries, err := lab.Cache().List()
	for _, e := range entries {
		fmt.Fprintf(out, "%s %8.2f MB  %s\n", e.Modified.Format(time.DateTime), float64(e.Bytes)/1e6, e.Title)
	}
	fmt.Fprintf(out, "%s in %s\n", sizeOfCache(lab), dir)
	return err
}

func pruneCache(out io.Writer, dir string, lab *experiment.Lab, gb float64) error {
	if !(gb >= 0) {
		return fmt.Errorf("--max-gb is %g: give a size of 0 or more", gb)
	}
	files, bytes, err := lab.Cache().Prune(int64(min(math.MaxInt64/2, gb*1e9)))
	fmt.Fprintf(out, "Deleted %d file(s) (%.1f MB); %s left in %s\n", files, float64(bytes)/1e6, sizeOfCache(lab), dir)
	return err
}

func clearCache(out io.Writer, dir string, lab *experiment.Lab) error {
	size := sizeOfCache(lab)
	if err := lab.Cache().Clear(); err != nil {
		return err
	}
	fmt.Fprintf(out, "Deleted %s from %s\n", size, dir)
	return retireRecords(out, dir)
}

// retireRecords marks the notebooks' records as out of date, since the results behind them are gone.
func retireRecords(out io.Writer, dir string) (err error) {
	count := 0
	for _, preset := range []string{"quick", "paper"} {
		folder := filepath.Join(dir, "records", preset)
		records, _ := paper.ReadRecords(folder) // one that cannot be read is in no table of results
		for _, r := range records {
			if !r.Retired {
				r.Retired = true
				count, err = count+1, errors.Join(err, r.Save(folder))
			}
		}
	}
	if count > 0 && err == nil {
		fmt.Fprintf(out, "Records now marked as out of date: %d\n", count)
	}
	return err
}

func sizeOfCache(lab *experiment.Lab) string {
	entries, _ := lab.Cache().List() // its faults show where the entries are listed or removed
	var bytes int64
	for _, e := range entries {
		bytes += e.Bytes
	}
	noun := "entries"
	if len(entries) == 1 {
		noun = "entry"
	}
	return fmt.Sprintf("%d %s (%.1f MB)", len(entries), noun, float64(bytes)/1e6)
}

// prepareCache readies the cache for the cells that lab and run start.
func prepareCache(cmd *cobra.Command) error {
	dir, _, err := openCache()
	if err != nil {
		return err
	}
	// Cells run in other folders, where a relative path would mean another cache.
	if err := os.Setenv("BOLTZLAB_CACHE", dir); err != nil {
		return err
	}
	shared := os.Getenv("BOLTZLAB_SHARED_CACHE")
	if shared == "" {
		return nil
	}
	// A share that is not mounted costs time and nothing else, so the lesson goes on.
	copied, err := copyMissingEntries(shared, dir)
	if err != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "Cannot copy everything from BOLTZLAB_SHARED_CACHE (%v): what is missing will be computed.\n", err)
	}
	if copied > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Results copied from %s: %d\n", shared, copied)
	}
	return nil
}

// copyMissingEntries copies all that it can, and returns the first error.
func copyMissingEntries(from, to string) (copied int, err error) {
	files, err := os.ReadDir(from)
	if err != nil {
		return 0, err
	}
	for _, file := range files {
		target := filepath.Join(to, file.Name())
		if _, err := os.Stat(target); filepath.Ext(target) != ".entry" || !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		entry, problem := os.ReadFile(filepath.Join(from, file.Name()))
		if problem == nil {
			problem = store.WriteFile(target, func(w io.Writer) error { _, err := w.Write(entry); return err })
		}
		if problem == nil {
			copied++
		}
		err = cmp.Or(err, problem)
	}
	return copied, err
}
