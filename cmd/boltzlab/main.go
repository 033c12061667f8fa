// Boltzlab opens and runs the notebooks, and trains and samples models from a terminal.
// It holds flags and set-up only: the science is in the packages under lib.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/load"
)

// commands holds a constructor for each subcommand. A command's file adds its own in init.
var commands []func() *cobra.Command

const (
	exitFailed      = 1
	exitInterrupted = 130 // 128 + SIGINT, as shells report it
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// execute runs one command line and returns the exit status.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	out := &checkedWriter{Writer: stdout}
	root.SetOut(out)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if lost := out.err.Load(); err == nil && lost != nil {
		err = fmt.Errorf("the output was lost: %w", *lost)
	}
	if err == nil {
		return 0
	}
	if ctx.Err() == nil {
		fmt.Fprintln(stderr, "boltzlab:", load.WithFlags(err))
		return exitFailed
	}
	if errors.Is(err, context.Canceled) && errors.Unwrap(err) == nil {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(stderr, "boltzlab:", err)
	return exitInterrupted
}

// A checkedWriter remembers a failure, so that no command need check its printing.
type checkedWriter struct {
	io.Writer
	err atomic.Pointer[error]
}

func (w *checkedWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	if err != nil {
		w.err.Store(&err)
	}
	return n, err
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "boltzlab",
		Short:         "Boltzmann machines and deep representations, in Go notebooks",
		Long:          "Boltzmann machines and deep representations, in Go notebooks.\nStart with `boltzlab lab`.",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	for _, newCommand := range commands {
		root.AddCommand(newCommand())
	}
	return root
}
