package experiment_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/classify"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/spatial"
)

// edit makes the library see its own source with one replacement. With nothing to replace, it adds to the file.
func edit(t *testing.T, name, old, replacement string) {
	files, disk := fstest.MapFS{}, os.DirFS("..")
	err := fs.WalkDir(disk, ".", func(path string, _ fs.DirEntry, err error) error {
		if text, unreadable := fs.ReadFile(disk, path); unreadable == nil {
			files[path] = &fstest.MapFile{Data: text}
		}
		return err
	})
	var text string
	if files[name] != nil {
		text = string(files[name].Data)
	}
	if err != nil || !strings.Contains(text, old) {
		t.Fatalf("%s lacks %q (%v)", name, old, err)
	}
	if old == "" {
		text += replacement
	} else {
		text = strings.Replace(text, old, replacement, 1)
	}
	files[name] = &fstest.MapFile{Data: []byte(text)}
	running := fingerprint.Library
	t.Cleanup(func() { fingerprint.Library = running })
	fingerprint.Library = fingerprint.NewTree(files)
}

const function = "\nfunc added() {}\n"

func TestAChangeRecomputesItsOwnResultsAndNoOthers(t *testing.T) {
	lab, entries := chainLab(t.Context(), t)
	set, layer := spots().Train.Head(30), rbm.Config{Hidden: 2, Epochs: 1}
	set.Shape = dataset.Shape{Height: 1, Width: 3}
	chains := experiment.ChainConfig{Steps: 5, SkipParzen: true}
	results := map[string]func(){
		"RBM":      func() { sure(lab.RBM(set, rbm.Config{Hidden: 3, Epochs: 1})) },
		"DBN":      func() { sure(lab.DBN(set, layer, layer)) },
		"CAE":      func() { sure(lab.CAE(set, cae.Config{Hidden: 2}, cae.Config{Hidden: 2})) },
		"MLP":      func() { sure(lab.FineTune(set, nil, classify.MLPConfig{Hidden: []int{2}})) },
		"folds":    func() { sure(lab.Folds([]*dataset.Set{set}, layer, experiment.Folds{K: 2}, []rbm.Level{{}})) },
		"chains":   func() { sure(lab.Chains(sampling.Frozen{}, dataset.Splits{Train: set}, nil, chains)) },
		"locality": func() { sure(lab.Locality(set, spatial.Config{})) },
	}
	computed := func() (names []string) {
		for name, ask := range results {
			before := entries()
			if ask(); entries() > before {
				names = append(names, name)
			}
		}
		slices.Sort(names)
		return names
	}
	if first := computed(); len(first) != len(results) {
		t.Fatalf("only %v were cached", first)
	}
	for _, c := range []struct{ file, old, replacement, changes string }{
		{"rbm/cd.go", "// Positive phase.", "// The positive\n// phase.", ""},
		{"rbm/exact.go", "\t\"context\"\n\t\"fmt\"\n", "\t\"fmt\"\n\n\t\"context\"\n", ""},
		{"internal/kernel/routines_amd64.s", "", "// a remark\n", ""},
		{"rbm/rbm_test.go", "", function, ""},
		{"figure/plot.go", "", function, ""},
		{"experiment/new.go", "", "package experiment\nimport \"github.com/boltzlab/boltzlab/lib/faces\"\nfunc (l *Lab) Portraits() { faces.Draw() }", ""},
		{"spatial/curve.go", "", function, "locality"},
		{"measure/chains_run.go", "= 500\n", "= 400\n", "chains"},
		{"cae/config.go", "c.Rate, 0.003", "c.Rate, 0.004", "CAE chains"},
		{"internal/contractive/trainer.go", "1-2*h", "1-3*h", "CAE chains"},
		{"dbn/dbn.go", "layer.Hidden(x)", "layer.Visible(x)", "DBN chains"},
		{"internal/cd/centre.go", "slide = 0.01", "slide = 0.02", "DBN RBM chains folds"},
		{"experiment/stacks.go", "rbm.New(x, cfg)", "rbm.New(x.Clone(), cfg)", "DBN RBM folds"},
		{"experiment/folds.go", "+= uint64(fold)", "+= 1", "folds"},
		{"experiment/stacks.go", "all.Data[from*all.Cols:]", "all.Data", "CAE DBN RBM folds"},
		{"internal/backprop/backprop.go", "1/keep", "keep", "MLP chains"},
		{"internal/kernel/routines_arm64.s", "RET", "NOOP\nRET", "CAE DBN MLP RBM chains folds locality"},
	} {
		edit(t, c.file, c.old, c.replacement)
		if got := computed(); strings.Join(got, " ") != c.changes {
			t.Errorf("%q in %s recomputed %v, want [%s]", c.replacement, c.file, got, c.changes)
		}
	}
}

func TestSourceHashCoversAllThatComputes(t *testing.T) {
	before := fingerprint.Library.Whole()
	for file, counts := range map[string]bool{"faces/faces.go": true, "internal/cd/block.go": true, "experiment/repeat.go": true, "internal/run/loop.go": true, "figure/plot.go": false, "paper/claims.go": false} {
		if edit(t, file, "", function); (fingerprint.Library.Whole() != before) != counts {
			t.Errorf("editing %s changed the hash: %v", file, !counts)
		}
	}
}
