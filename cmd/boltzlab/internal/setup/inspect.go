package setup

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
)

// A Finding is the state of one part.
type Finding struct {
	Name    string
	Missing bool  // the next command that needs it will install it
	Err     error // it is damaged, or cannot be installed; says what to do
}

// Inspect starts each installed part once, and changes nothing.
func (b *Bench) Inspect(ctx context.Context) []Finding {
	jupyter := b.jupyter().inspect(ctx)
	canInstall := slices.ContainsFunc(installers, func(i installer) bool { _, ok := i.find(); return ok })
	if jupyter.Missing && !canInstall {
		jupyter.Err = errNoInstaller
	}
	findings := []Finding{jupyter}
	for _, p := range b.tools(true) {
		findings = append(findings, p.inspect(ctx))
	}
	return findings
}

// CanRun tells whether all that a notebook needs is installed.
func (b *Bench) CanRun() bool {
	return !slices.ContainsFunc(append(b.tools(false), b.jupyter()), func(p part) bool { return !p.installed() })
}

func (p part) inspect(ctx context.Context) Finding {
	f := Finding{Name: p.name, Missing: !p.installed()}
	if f.Missing {
		return f
	}
	if err := quietly(exec.CommandContext(ctx, p.path(), p.probe...)); err != nil {
		f.Err = fmt.Errorf("%w\ndelete %s, then run `boltzlab setup`", err, p.dir)
	}
	return f
}
