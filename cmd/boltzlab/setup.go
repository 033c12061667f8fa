package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/cmd/boltzlab/internal/setup"
)

func init() { commands = append(commands, newSetupCommand) }

func newSetupCommand() *cobra.Command {
	var register bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Install JupyterLab and the Go kernel now, to work offline later",
		Long: `Install JupyterLab and the Go kernel, and start nothing. lab and run do this when they need to.

With --register, JupyterLab is not installed. The kernel is registered with the Jupyter,
JupyterHub or VS Code that you already have: in $JUPYTER_DATA_DIR, or else your own
Jupyter data folder.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return setUp(cmd, register) },
	}
	cmd.Flags().BoolVar(&register, "register", false, "register the kernel with your own Jupyter instead")
	return cmd
}

func setUp(cmd *cobra.Command, register bool) error {
	bench, err := setup.Open(cmd.Context(), cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	kernel, err := bench.Prepare(cmd.Context(), setup.Needs{Jupyter: !register, Completion: true})
	if err == nil {
		_, err = bench.AddCompletion(cmd.Context())
	}
	if err != nil {
		return err
	}
	if !register {
		fmt.Fprintf(cmd.OutOrStdout(), "Everything is in %s. `boltzlab lab` and `boltzlab run` now work offline.\n", bench.Home)
		return nil
	}
	path, err := kernel.Register()
	if err != nil {
		return fmt.Errorf("registering the kernel: %w; set JUPYTER_DATA_DIR to a folder you can write", err)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Registered the kernel \"Go (gonb)\" in %s.\nCopy the notebooks from %s.\n", path, bench.Library.Notebooks())
	if bench.Library.Checkout {
		fmt.Fprintf(cmd.OutOrStdout(), "Its cells import the checkout in %s, edits included. For other users, run an installed boltzlab outside any checkout.\n", bench.Library.Dir)
	}
	return nil
}
