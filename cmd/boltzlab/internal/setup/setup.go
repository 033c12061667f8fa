// Package setup installs what the notebooks need (GoNB, goimports, gopls and JupyterLab) into one
// private folder, and registers a Go kernel there for each copy of the library.
//
// Every part has a folder named after its pins, so checkouts and releases share what is equal and
// never disturb each other. Once all parts are there, nothing here uses the network.
package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A Bench is the tools for one copy of the library.
type Bench struct {
	Home    string // the private folder
	Library Library
	Go      Toolchain

	yielding bool // whether its builds leave the processor to all other work

	mu  sync.Mutex // guards log
	log io.Writer
}

// Home returns the private folder: $BOLTZLAB_HOME, or boltzlab under the user's data folder.
func Home() (string, error) {
	if dir := os.Getenv("BOLTZLAB_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	// Also on macOS, whose own data folder has a space in its name, which breaks Python's scripts.
	data, err := userDataDir()
	if err != nil {
		return "", fmt.Errorf("no folder for the tools: %w; set BOLTZLAB_HOME", err)
	}
	return filepath.Join(data, "boltzlab"), nil
}

func userDataDir() (string, error) {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// Open finds the private folder, the library and Go. It installs no tool. Later steps report to log.
func Open(ctx context.Context, log io.Writer) (*Bench, error) {
	if runtime.GOOS == "windows" {
		return nil, errors.New("the Go kernel does not run on Windows itself: use WSL or Docker (docs/start.md)")
	}
	home, err := Home()
	if err != nil {
		return nil, err
	}
	b := &Bench{Home: home, log: log}
	if b.Library, err = b.findLibrary(ctx); err != nil {
		return nil, err
	}
	if b.Go, err = findGo(ctx, b.Library.Dir); err != nil {
		return nil, err
	}
	return b, nil
}

// Needs says which of the optional parts a command uses.
type Needs struct {
	Jupyter    bool // the private JupyterLab
	Completion bool // gopls, which costs time in every kernel, and helps only someone typing. [Bench.AddCompletion] installs it
}

// Prepare installs whatever is missing, compiles the library and returns the kernel.
func (b *Bench) Prepare(ctx context.Context, needs Needs) (Kernel, error) {
	group, ctx := errgroup.WithContext(ctx) // while one part waits for the network, another compiles
	if needs.Jupyter {
		group.Go(func() error { return b.ensure(ctx, b.jupyter()) })
	}
	for _, p := range b.tools(false) {
		group.Go(func() error { return b.ensure(ctx, p) })
	}
	group.Go(func() error { return b.compileLibrary(ctx) })
	if err := group.Wait(); err != nil {
		return Kernel{}, err
	}
	return b.writeKernel(needs.Completion)
}

// AddCompletion installs gopls, unless it is there. That takes most of a minute, and
// cells run without it, so it can be done while they do. A kernel looks for gopls when it starts.
func (b *Bench) AddCompletion(ctx context.Context) (added bool, err error) {
	if b.gopls().installed() {
		return false, nil
	}
	behind := &Bench{Home: b.Home, Library: b.Library, Go: b.Go, yielding: true, log: b.log}
	return true, behind.ensure(ctx, behind.gopls())
}

func (b *Bench) say(format string, args ...any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	fmt.Fprintf(b.log, format+"\n", args...)
}
