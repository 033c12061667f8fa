package main

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/export"
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/store"
)

func init() { commands = append(commands, newInspectCommand) }

func newInspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect DATA",
		Short: "Say what a data set holds and what was assumed in reading it",
		Long:  "Say what a data set holds, what was assumed in reading it, and which units suit it.\n\n" + dataHelp,
		Example: "  boltzlab inspect digits.csv\n" +
			"  boltzlab inspect photos --resize 48x48 --out photos.npz\n" +
			"  boltzlab inspect digits.mat --out look.png",
		Args: oneDataArgument,
	}
	out := cmd.Flags().String("out", "", "write what was read to a .npz `file`, or draw its first examples in a .png")
	flags := addDataFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := flags.checkOptionalOut(*out, []string{".npz", ".png"}, args[0]); err != nil {
			return err
		}
		data, err := flags.read(cmd, args[0], dataset.Coding{})
		if err != nil {
			return err
		}
		for _, fact := range data.Facts() {
			fmt.Fprintf(cmd.OutOrStdout(), "%-9s %s\n", fact[0], fact[1])
		}
		for _, note := range data.Notes {
			fmt.Fprintf(cmd.OutOrStdout(), "%-9s %s\n", "Note", note)
		}
		if *out == "" {
			return nil
		}
		if err := writeData(*out, data); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "Wrote", *out)
		return nil
	}
	return cmd
}

func writeData(path string, data *load.Data) error {
	if strings.EqualFold(filepath.Ext(path), ".npz") {
		return export.NPZ(path, data.Splits)
	}
	return store.WriteFile(path, func(w io.Writer) error { return figure.Look{}.Write(w, ".png", figure.Examples(data.Train, 40)) })
}

// oneDataArgument checks the arguments of a command that takes DATA and nothing else.
func oneDataArgument(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes one DATA argument (mnist, faces, penguins or a path), not %d; for many images give their folder", cmd.Name(), len(args))
	}
	return nil
}
