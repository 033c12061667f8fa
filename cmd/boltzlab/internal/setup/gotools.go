package setup

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"time"
)

var (
	//go:embed tools.mod
	toolsMod string
	//go:embed tools.sum
	toolsSum string
)

const gonbModule = "github.com/janpfeifer/gonb"

// buildSettings apply to every cell and to every build here, so that all share Go's build cache.
var buildSettings = map[string]string{
	"GOFLAGS":     trimPath() + "-tags=cell -ldflags=-s -buildvcs=false", // each cell is linked anew, which is much quicker without debugging tables
	"CGO_ENABLED": "0",
	"GOTOOLCHAIN": "local", // findGo has already chosen it
	"GOROOT":      "",      // one left over from an older Go would mix the two
	"GOWORK":      "",      // a cell has a workspace of its own
}

// trimPath returns the flag -trimpath if the launcher was built with it. Go compiles every package anew for that flag,
// and without the difference, the cells use what was compiled for the launcher a moment before.
func trimPath() string {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-trimpath", Value: "true"}) {
		return "-trimpath "
	}
	return ""
}

// A Toolchain is the Go that compiles the cells.
type Toolchain struct {
	Root    string `json:"GOROOT"`
	Version string `json:"GOVERSION"`
}

func (t Toolchain) program() string { return filepath.Join(t.Root, "bin", "go") }

// findGo asks in the library's folder, where an older Go hands over to the one that go.mod names.
func findGo(ctx context.Context, library string) (Toolchain, error) {
	const remedy = "cells are compiled as they run, so install Go 1.26 or later from https://go.dev/dl"
	cmd := exec.CommandContext(ctx, "go", "env", "-json", "GOROOT", "GOVERSION")
	cmd.Dir, cmd.Env = library, append(os.Environ(), "GOROOT=")
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return Toolchain{}, fmt.Errorf("go does not work: %s%s", exit.Stderr, remedy)
	}
	if err != nil {
		return Toolchain{}, fmt.Errorf("%w: %s", err, remedy)
	}
	var t Toolchain
	return t, json.Unmarshal(out, &t)
}

func (b *Bench) goCommand(ctx context.Context, dir string, args ...string) error {
	cmd := exec.CommandContext(ctx, b.Go.program(), args...)
	if b.yielding {
		cmd = exec.CommandContext(ctx, "nice", append([]string{"-n", "19"}, cmd.Args...)...)
	}
	cmd.Dir = dir
	cmd.Env = os.Environ()
	for name, value := range buildSettings {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Env = append(cmd.Env, "GOWORK=off")
	return quietly(cmd)
}

// pinned returns the version of module that a go.mod file requires.
func pinned(goMod, module string) string {
	match := regexp.MustCompile(`\s` + regexp.QuoteMeta(module) + ` (v\S+)`).FindStringSubmatch(goMod)
	if match == nil {
		return "(no version)"
	}
	return match[1]
}

// tools lists the programs that a kernel needs.
func (b *Bench) tools(completion bool) []part {
	parts := []part{b.gonb(), b.tool("goimports", "golang.org/x/tools", "/cmd/goimports", "-l", os.DevNull)}
	if completion {
		parts = append(parts, b.gopls())
	}
	return parts
}

func (b *Bench) gopls() part { return b.tool("gopls", "golang.org/x/tools/gopls", "", "version") }

// gonb is built from the library's go.mod, so the kernel and the library speak the same protocol.
func (b *Bench) gonb() part {
	version := pinned(b.Library.goMod, gonbModule)
	return part{
		name:    "GoNB " + version,
		dir:     b.folder("gonb", version, b.Go.Version),
		program: "gonb",
		probe:   []string{"-V"},
		install: func(ctx context.Context, dir string) error {
			return b.goCommand(ctx, b.Library.Dir, "build", "-o", filepath.Join(dir, "gonb"), gonbModule)
		},
	}
}

// tool describes a program that tools.mod pins.
func (b *Bench) tool(name, module, folder string, probe ...string) part {
	return part{
		name:    name + " " + pinned(toolsMod, module),
		dir:     b.folder(name, toolsSum, b.Go.Version),
		program: name,
		probe:   probe,
		install: func(ctx context.Context, dir string) error {
			err := errors.Join(
				os.MkdirAll(dir, 0o755),
				os.WriteFile(filepath.Join(dir, "go.mod"), []byte(toolsMod), 0o644),
				os.WriteFile(filepath.Join(dir, "go.sum"), []byte(toolsSum), 0o644),
			)
			if err != nil {
				return err
			}
			return b.goCommand(ctx, dir, "build", "-o", name, module+folder)
		},
	}
}

// compileLibrary fills Go's caches, so that the first cell is as quick as the rest and needs no
// network. With nothing to do it takes a fraction of a second.
func (b *Bench) compileLibrary(ctx context.Context) error {
	slow := time.AfterFunc(3*time.Second, func() { b.say("Compiling the library...") })
	defer slow.Stop()
	err := b.goCommand(ctx, b.Library.Dir, "mod", "download")
	if err == nil {
		err = b.goCommand(ctx, b.Library.Dir, "build", "./lib/...", "./data/...")
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("compiling the library in %s: %w", b.Library.Dir, err)
	}
	return nil
}
