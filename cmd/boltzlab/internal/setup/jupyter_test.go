package setup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// mockInstallers leaves on PATH only the named programs. Each logs its arguments, and makes a Python
// that does the same. One whose name ends in "!" fails instead.
func mockInstallers(t *testing.T, b *Bench, names ...string) (log string) {
	bin := t.TempDir()
	log = filepath.Join(bin, "log")
	python := b.jupyter().path()
	for _, name := range names {
		name, fails := strings.CutSuffix(name, "!")
		script := "#!/bin/sh\nPATH=/usr/bin:/bin\necho \"${0##*/} $*\" >>" + log + "\n"
		if fails {
			script += "echo no route to the channel; exit 1\n"
		}
		script += "[ -e " + python + " ] || { mkdir -p " + filepath.Dir(python) + " && cp \"$0\" " + python + "; }\n"
		write(t, filepath.Join(bin, name), script)
	}
	t.Setenv("PATH", bin)
	t.Setenv("MAMBA_EXE", "")
	t.Setenv("CONDA_EXE", "")
	return log
}

func TestEachInstallerGetsThePins(t *testing.T) {
	const (
		conda = " create --yes --quiet --prefix DIR --override-channels --channel conda-forge python=3.13 jupyterlab=4.6.4 nbconvert-core=7.17.2\n"
		pins  = " jupyterlab==4.6.4 nbconvert==7.17.2\n"
		venv  = "python3 -m venv DIR\npython -m pip install" + pins
	)
	for have, want := range map[string]string{
		"python3 uv conda mamba micromamba": "micromamba" + conda,
		"python3 conda mamba":               "mamba" + conda,
		"python3 uv conda":                  "conda" + conda,
		"python3 uv":                        "uv venv --no-project --python >=3.10 DIR\nuv pip install --python DIR/bin/python" + pins,
		"python3":                           venv,
		"python3 conda!":                    "conda" + conda + venv,
	} {
		t.Run(strings.NewReplacer(" ", "-", "!", "-fails").Replace(have), func(t *testing.T) {
			b := newBench(t)
			log := mockInstallers(t, b, strings.Fields(have)...)
			if err := b.ensure(t.Context(), b.jupyter()); err != nil {
				t.Fatal(err)
			}
			if got := strings.ReplaceAll(read(t, log), b.jupyter().dir, "DIR"); got != want {
				t.Errorf("ran\n%swant\n%s", got, want)
			}
		})
	}
}

func TestNoInstallerSaysWhatToInstall(t *testing.T) {
	b := newBench(t)
	mockInstallers(t, b)
	wantError(t, b.ensure(t.Context(), b.jupyter()), "micromamba, mamba, conda, uv and python3", "install one")
	wantError(t, b.Inspect(t.Context())[0].Err, "install one")
}

func TestFailedInstallerShowsItsOutput(t *testing.T) {
	b := newBench(t)
	mockInstallers(t, b, "micromamba!")
	wantError(t, b.ensure(t.Context(), b.jupyter()), "JupyterLab 4.6.4", "no route to the channel", "same command again")
}

func TestEveryPackageIsPinned(t *testing.T) {
	cwd, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	root, ok := findCheckout(cwd)
	if !ok {
		t.Fatalf("no checkout above %s", cwd)
	}
	library, err := readLibrary(root, true)
	if err != nil {
		t.Fatal(err)
	}
	_, dependencies, _ := strings.Cut(read(t, filepath.Join(library.Notebooks(), "environment.yml")), "dependencies:")
	if listed := strings.Count(dependencies, "\n  - "); listed != len(library.pins) {
		t.Errorf("environment.yml lists %d packages, but the pins are %v", listed, library.pins)
	}
	for _, tool := range (&Bench{Library: library}).tools(true) {
		if !strings.Contains(tool.name, " v0.") {
			t.Errorf("%s has no pin", tool.name)
		}
	}
	if got := modules(library.goMod); !slices.Contains(got, "gonum.org/v1/plot") || !slices.Contains(got, gonbModule) {
		t.Errorf("modules of go.mod: %v", got)
	}
}
