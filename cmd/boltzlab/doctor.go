package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/cmd/boltzlab/internal/runner"
	"github.com/boltzlab/boltzlab/cmd/boltzlab/internal/setup"
	"github.com/boltzlab/boltzlab/lib/store"
)

func init() { commands = append(commands, newDoctorCommand) }

func newDoctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the installation, and say how to mend it",
		Long:  "Check Go, Jupyter, the kernel and the cache, and run a trial cell. It installs no tool.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			d := doctor{out: cmd.OutOrStdout()}
			d.examine(cmd.Context(), cmd.ErrOrStderr())
			if d.failed {
				return errors.New("the lines marked FAIL need mending")
			}
			return nil
		},
	}
}

// A doctor prints one line for each check.
type doctor struct {
	out    io.Writer
	failed bool
}

func (d *doctor) report(what, detail string, err error) {
	mark := "ok"
	if err != nil {
		mark, detail, d.failed = "FAIL", strings.ReplaceAll(err.Error(), "\n", "\n      "), true
	}
	fmt.Fprintf(d.out, "%-5s %s: %s\n", mark, what, detail)
}

func (d *doctor) examine(ctx context.Context, log io.Writer) {
	d.report("machine", fmt.Sprintf("%s/%s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0)), nil)
	d.checkCache()
	if err := checkPreset(defaultPreset()); err != nil {
		d.report("preset", "", err)
	}
	bench, err := setup.Open(ctx, log)
	if err != nil {
		d.report("set-up", "", err)
		return
	}
	d.report("Go", bench.Go.Version+" in "+bench.Go.Root, nil)
	d.report("library", bench.Library.Dir, nil)
	d.report("tools", bench.Home, nil)
	for _, f := range bench.Inspect(ctx) {
		if f.Missing && f.Err == nil {
			fmt.Fprintf(d.out, "%-5s %s: not installed yet; `boltzlab lab` or `boltzlab setup` will install it\n", "later", f.Name)
		} else {
			d.report(f.Name, "starts", f.Err)
		}
	}
	if !d.failed && bench.CanRun() {
		d.tryCell(ctx, bench)
	}
}

func (d *doctor) checkCache() {
	dir, lab, err := openCache()
	if err != nil {
		d.report("cache", "", err)
		return
	}
	_, err = lab.Cache().List()
	if err = errors.Join(err, store.CheckWritable(filepath.Join(dir, "probe"))); err != nil {
		err = fmt.Errorf("%w; set BOLTZLAB_CACHE to a folder you can write to", err)
	}
	d.report("cache", sizeOfCache(lab)+" in "+dir, err)
}

func (d *doctor) tryCell(ctx context.Context, bench *setup.Bench) {
	kernel, err := bench.Prepare(ctx, setup.Needs{})
	start := time.Now()
	if err == nil {
		err = runner.Trial(ctx, kernel.Python)
	}
	d.report("trial cell", fmt.Sprintf("ran in %.1f s, Jupyter's start included", time.Since(start).Seconds()), err)
}
