package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/cmd/boltzlab/internal/setup"
)

func init() { commands = append(commands, newLabCommand) }

const firstNotebook = "00-start-here.ipynb"

func newLabCommand() *cobra.Command {
	var server setup.Server
	var noBrowser bool
	cmd := &cobra.Command{
		Use:   "lab",
		Short: "Open the notebooks in JupyterLab",
		Long: `Open working copies of the notebooks in JupyterLab, with a Go kernel.

The first start installs JupyterLab and the kernel in a private folder. A copy that
you changed is never overwritten: delete it to get the original back. In a checkout,
--dir notebooks opens the originals.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			server.Browser = !noBrowser
			return openLab(cmd, server)
		},
	}
	addPresetFlag(cmd, &server.Preset)
	cmd.Flags().StringVar(&server.Dir, "dir", "boltzlab-notebooks", "`folder` of the working copies")
	cmd.Flags().IntVar(&server.Port, "port", 0, "port to listen on (default: the first free one from 8888)")
	cmd.Flags().StringVar(&server.IP, "ip", "127.0.0.1", "`address` to listen on; change it only inside a container")
	cmd.Flags().BoolVar(&noBrowser, "no-browser", false, "print the address without opening a browser")
	return cmd
}

func openLab(cmd *cobra.Command, server setup.Server) (err error) {
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	if err := checkServer(cmd, server); err != nil {
		return err
	}
	if server.Dir, err = filepath.Abs(server.Dir); err != nil {
		return err
	}
	bench, err := setup.Open(ctx, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	copies, err := setup.LayOut(bench.Library.Notebooks(), server.Dir)
	if err != nil {
		return fmt.Errorf("copying the notebooks: %w; choose another --dir", err)
	}
	reportCopies(out, copies)
	if slices.Contains(copies.Added, firstNotebook) {
		server.Open = firstNotebook
	}
	if err := prepareCache(cmd); err != nil {
		return err
	}
	kernel, err := bench.Prepare(ctx, setup.Needs{Jupyter: true, Completion: true})
	if err != nil {
		return err
	}
	if server.Port, err = setup.FreePort(ctx, server.IP, server.Port); err != nil {
		return err
	}
	server.Log = cmd.ErrOrStderr()
	ctx, stop := context.WithCancel(ctx)
	ready := make(chan struct{})
	var behind sync.WaitGroup
	defer behind.Wait()
	defer stop()
	behind.Go(func() {
		select {
		case <-ready:
			addCompletion(ctx, bench, cmd.ErrOrStderr())
		case <-ctx.Done():
		}
	})
	server.Ready = func(url string) {
		defer close(ready)
		fmt.Fprintf(out, "JupyterLab shows %s at the %s preset. Ctrl-C stops it.\n\n    %s\n\n", server.Dir, server.Preset, url)
	}
	return kernel.Serve(ctx, server)
}

// addCompletion runs while the first notebook is open. Cells work without it, so a failure is only reported.
func addCompletion(ctx context.Context, bench *setup.Bench, log io.Writer) {
	switch added, err := bench.AddCompletion(ctx); {
	case ctx.Err() != nil:
	case err != nil:
		fmt.Fprintf(log, "Cells run, but Tab will not complete names: %v\n", err)
	case added:
		fmt.Fprintln(log, "Tab now completes names, in notebooks that you open from here on, or whose kernel you restart.")
	}
}

// checkServer refuses bad flags before a set-up that may take minutes.
func checkServer(cmd *cobra.Command, server setup.Server) error {
	if err := checkPreset(server.Preset); err != nil {
		return err
	}
	if server.Port < 0 || server.Port > 65535 {
		return fmt.Errorf("--port is %d: it must be between 1 and 65535", server.Port)
	}
	ip := net.ParseIP(server.IP)
	if ip == nil {
		return fmt.Errorf("--ip is %q: it must be a numeric address such as 127.0.0.1", server.IP)
	}
	if !ip.IsLoopback() {
		fmt.Fprintf(cmd.ErrOrStderr(), "Listening on %s: anyone who can reach the port and has the token can run code here.\n", ip)
	}
	_, err := setup.FreePort(cmd.Context(), server.IP, server.Port)
	return err
}

func reportCopies(out io.Writer, copies setup.Copies) {
	if len(copies.Updated) > 0 {
		fmt.Fprintf(out, "Updated copies that you had not changed: %s\n", strings.Join(copies.Updated, ", "))
	}
	if len(copies.Removed) > 0 {
		fmt.Fprintf(out, "Removed %d copies that you had not changed, of notebooks that have been renamed or replaced.\n", len(copies.Removed))
	}
	if len(copies.Retired) > 0 {
		fmt.Fprintf(out, "Kept your own %s. The original has been renamed or replaced, and yours still runs.\n", strings.Join(copies.Retired, ", "))
	}
	if len(copies.Outdated) > 0 {
		fmt.Fprintf(out, "Kept your own %s. The original is newer: to get it, rename yours and start again.\n", strings.Join(copies.Outdated, ", "))
	}
}
