package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/load"
)

// dataHelp explains the DATA argument in a command's help.
const dataHelp = `DATA is mnist, faces (synthetic), penguins (a small table), or the path of an IDX, CSV, TSV,
LIBSVM, FASTA, .npy, .npz or MAT file, or of a folder, zip or tar of such files or of images. See docs/data.md.`

// dataFlags turns a DATA argument and the flags that describe it into a data set.
type dataFlags struct {
	options load.Options
	out     string // what the command will write, if anything
	reader  func(model dataset.Coding, nameOrPath string, options load.Options) (*load.Data, error)
}

func addDataFlags(cmd *cobra.Command) *dataFlags {
	d := &dataFlags{reader: load.OpenFor}
	f, o := cmd.Flags(), &d.options
	f.StringVar(&o.Shape, "shape", "", "data: layout of one example, as `HxW`, signal or table; or field for one grid")
	f.StringVar(&o.Label, "label", "", "data: `where` the labels are: none, first, last, a column's name or number, an array or a file")
	f.StringVar(&o.Array, "array", "", "data: `name` of the array of examples in a .npz or MAT file")
	f.StringVar(&o.Examples, "examples", "", "data: the `axis` of an array that counts examples, first or last")
	f.BoolVar(&o.Transpose, "transpose", false, "data: images are stored column by column")
	f.StringVar(&o.Scale, "scale", "", "data: the range that becomes 0 to 1, as `LOW:HIGH`, minmax or columns")
	f.StringVar(&o.Resize, "resize", "", "data: resample images to `HxW`")
	f.StringSliceVar(&o.Ignore, "ignore", nil, "data: CSV `columns` to leave out, by name or number")
	f.StringSliceVar(&o.Kind, "kind", nil, "data: overrule the kind of a table's column, as `COLUMN=KIND`: two-level, categorical or real")
	f.StringVar(&o.Header, "header", "", "data: whether a CSV file names its columns, `yes|no`")
	f.IntVar(&o.Skip, "skip", 0, "data: `lines` to pass over at the top of a CSV file")
	f.StringVar(&o.Separator, "separator", "", "data: the `mark` between CSV cells, or tab or space")
	f.StringVar(&o.Decimal, "decimal", "", `data: the decimal `+"`mark`"+` of a CSV file, "." or ","`)
	f.StringVar(&o.Base, "base", "", "data: the `index` of the first feature in LIBSVM text, 0 or 1")
	f.IntVar(&o.Fold, "fold", 0, "data: `number` of the fold of a TFD file (default 1)")
	f.Float64Var(&o.MaxGiB, "max-gib", 0, "data: refuse data that unpacks to more than this `size` in GiB (default 4)")
	return d
}

// read opens the data, through a model's coding unless that is zero. An interrupt does not wait for a large file.
func (d *dataFlags) read(cmd *cobra.Command, nameOrPath string, model dataset.Coding) (*load.Data, error) {
	data, err := interruptible(cmd.Context(), 0, func() (*load.Data, error) { return d.reader(model, nameOrPath, d.options) })
	if err != nil {
		return nil, err
	}
	data.UseFlags()
	return data, checkNotRead(d.out, data.Files)
}

// open reads the data and prints what was assumed to standard error.
func (d *dataFlags) open(cmd *cobra.Command, nameOrPath string, model dataset.Coding) (*load.Data, error) {
	data, err := d.read(cmd, nameOrPath, model)
	if err != nil {
		return nil, err
	}
	for _, note := range data.Notes {
		fmt.Fprintln(cmd.ErrOrStderr(), "note:", note)
	}
	return data, nil
}

const splitUsage = "the part of the data to use: `train|valid|test`; a file without such parts is all train"

// chooseSplit returns the split that --split names.
func chooseSplit(data *load.Data, name string) (*dataset.Set, error) {
	set, known := map[string]*dataset.Set{"train": data.Train, "valid": data.Valid, "test": data.Test}[name]
	switch {
	case !known:
		return nil, fmt.Errorf("--split is %q: use train, valid or test", name)
	case set == nil:
		return nil, fmt.Errorf("--split is %s, but the data has no such split: `boltzlab inspect` lists those that it has", name)
	}
	return set, nil
}
