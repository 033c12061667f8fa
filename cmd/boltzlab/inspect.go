package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/export"
	"github.com/boltzlab/boltzlab/lib/store"
)

func init() { commands = append(commands, newInspectCommand) }

func newInspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect DATA",
		Short: "Say what a data set holds and what was assumed in reading it",
		Long:  "Say what a data set holds, what was assumed in reading it, and which units suit it.\n\n" + dataHelp,
		Example: "  boltzlab inspect digits.csv\n" +
			"  boltzlab inspect photos --resize 48x48 --out photos.npz",
		Args: oneDataArgument,
	}
	out := cmd.Flags().String("out", "", "write what was read to `FILE.npz`")
	flags := addDataFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := checkInspectOut(*out, args[0]); err != nil {
			return err
		}
		data, err := flags.read(cmd, args[0])
		if err != nil {
			return err
		}
		fmt.Fprint(cmd.OutOrStdout(), data)
		if *out == "" {
			return nil
		}
		if err := export.NPZ(*out, data.Splits); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "Wrote", *out)
		return nil
	}
	return cmd
}

// oneDataArgument checks the arguments of a command that takes DATA and nothing else.
func oneDataArgument(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes one DATA argument (mnist, faces or a path), not %d; for many images give their folder", cmd.Name(), len(args))
	}
	return nil
}

func checkInspectOut(out, data string) error {
	if out == "" {
		return nil
	}
	if !strings.EqualFold(filepath.Ext(out), ".npz") {
		return fmt.Errorf("--out is %q; give a name that ends in .npz", out)
	}
	if err := checkNotData(out, data); err != nil {
		return err
	}
	return store.CheckWritable(out)
}

// checkNotData refuses to write a result over the file that it was made from.
func checkNotData(out, data string) error {
	target, errOut := os.Stat(out)
	source, errData := os.Stat(data)
	if errOut == nil && errData == nil && os.SameFile(target, source) {
		return fmt.Errorf("--out %s is the data file itself; give another name", out)
	}
	return nil
}
