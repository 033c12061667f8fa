package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// An installer is a program that can make a Python environment.
type installer struct {
	name     string
	variable string // holds its path where the name is only a shell function
	steps    func(program, dir string, pins []string) [][]string
}

// installers are tried in this order.
var installers = []installer{
	{"micromamba", "MAMBA_EXE", condaSteps},
	{"mamba", "", condaSteps},
	{"conda", "CONDA_EXE", condaSteps},
	{"uv", "", uvSteps},
	{"python3", "", venvSteps},
}

var errNoInstaller = errors.New("found none of micromamba, mamba, conda, uv and python3 on PATH; install one " +
	"(micromamba is a single file: https://mamba.readthedocs.io) and run the same command again")

func (i installer) find() (program string, ok bool) {
	program, err := exec.LookPath(i.name)
	if err != nil && i.variable != "" {
		program, err = exec.LookPath(os.Getenv(i.variable))
	}
	return program, err == nil
}

func condaSteps(program, dir string, pins []string) [][]string {
	create := []string{program, "create", "--yes", "--quiet", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}
	return [][]string{append(create, pins...)}
}

func uvSteps(program, dir string, pins []string) [][]string {
	return [][]string{
		{program, "venv", "--no-project", "--python", ">=3.10", dir},
		append([]string{program, "pip", "install", "--python", filepath.Join(dir, python)}, pipPins(pins)...),
	}
}

func venvSteps(program, dir string, pins []string) [][]string {
	return [][]string{
		{program, "-m", "venv", dir},
		append([]string{filepath.Join(dir, python), "-m", "pip", "install"}, pipPins(pins)...),
	}
}

// pipPins spells conda's pins as pip does. Python itself is whichever the user has, and "-core" is
// conda-forge's name for a package without its optional programs.
func pipPins(pins []string) []string {
	var specs []string
	for _, pin := range pins {
		if name, version, _ := strings.Cut(pin, "="); name != "python" {
			specs = append(specs, strings.TrimSuffix(name, "-core")+"=="+version)
		}
	}
	return specs
}

var pinLine = regexp.MustCompile(`(?m)^\s*-\s*([\w.-]+=[\w.]+)\s*(?:#.*)?$`)

// readPins returns the lines "- name=version" of an environment file.
func readPins(path string) ([]string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var pins []string
	for _, match := range pinLine.FindAllSubmatch(text, -1) {
		pins = append(pins, string(match[1]))
	}
	if len(pins) == 0 {
		return nil, fmt.Errorf("%s pins no package: it needs lines like \"- jupyterlab=4.6.4\"", path)
	}
	return pins, nil
}

const python = "bin/python"

func (b *Bench) jupyter() part {
	name := "JupyterLab"
	for _, pin := range b.Library.pins {
		if version, ok := strings.CutPrefix(pin, "jupyterlab="); ok {
			name += " " + version
		}
	}
	return part{
		name:    name,
		dir:     b.folder("jupyter", b.Library.pins...),
		program: python,
		probe:   []string{"-I", "-c", "import jupyterlab, nbclient, nbconvert"},
		install: b.installJupyter,
	}
}

// installJupyter tries each installer that the user has, until one succeeds.
func (b *Bench) installJupyter(ctx context.Context, dir string) error {
	var failures []error
	for _, i := range installers {
		program, ok := i.find()
		if !ok {
			continue
		}
		err := runSteps(ctx, i.steps(program, dir, b.Library.pins))
		if err == nil || ctx.Err() != nil {
			return err
		}
		failures = append(failures, err, os.RemoveAll(dir))
	}
	if failures == nil {
		return errNoInstaller
	}
	return fmt.Errorf("%w\nThe first set-up needs the network, and the python3 route needs Python 3.10 or later "+
		"with its venv module. Mend the cause or install micromamba, then run the same command again", errors.Join(failures...))
}

func runSteps(ctx context.Context, steps [][]string) error {
	for _, step := range steps {
		if err := quietly(exec.CommandContext(ctx, step[0], step[1:]...)); err != nil {
			return err
		}
	}
	return nil
}
