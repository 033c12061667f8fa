package setup

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func newBench(t *testing.T) *Bench {
	return &Bench{
		Home:    t.TempDir(),
		Library: Library{Dir: t.TempDir(), pins: []string{"python=3.13", "jupyterlab=4.6.4", "nbconvert-core=7.17.2"}},
		log:     io.Discard,
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := updateScript(path, text); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one that mentions %q", err, part)
		}
	}
}

func TestSetUpThatWasCutOffStartsAgain(t *testing.T) {
	b := newBench(t)
	p := part{name: "thing", dir: b.folder("thing"), program: "thing"}
	p.install = func(_ context.Context, dir string) error {
		write(t, filepath.Join(dir, "thing"), "half")
		write(t, filepath.Join(dir, "litter"), "")
		return errors.New("the network went away")
	}
	wantError(t, b.ensure(t.Context(), p), "thing", "the network went away")

	p.install = func(_ context.Context, dir string) error {
		write(t, filepath.Join(dir, "thing"), "whole")
		return nil
	}
	if err := b.ensure(t.Context(), p); err != nil {
		t.Fatal(err)
	}
	if read(t, p.path()) != "whole" || exists(filepath.Join(p.dir, "litter")) {
		t.Error("the broken installation survived")
	}
}

func TestLaunchersSideBySideInstallOnce(t *testing.T) {
	b := newBench(t)
	var installs atomic.Int32
	p := part{name: "thing", dir: b.folder("thing"), program: "thing"}
	p.install = func(context.Context, string) error {
		installs.Add(1)
		return update(p.path(), []byte("whole"))
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if err := b.ensure(t.Context(), p); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if n := installs.Load(); n != 1 {
		t.Errorf("installed %d times", n)
	}
}

func TestInspectTellsMissingFromDamaged(t *testing.T) {
	b := newBench(t)
	p := b.gonb()
	if f := p.inspect(t.Context()); !f.Missing || f.Err != nil {
		t.Errorf("before installing: %+v", f)
	}
	write(t, filepath.Join(p.dir, finished), "")
	write(t, p.path(), "#!/bin/sh\necho cannot start; exit 1")
	wantError(t, p.inspect(t.Context()).Err, "cannot start", "delete "+p.dir)
}

func TestHomeThatCannotBeWritten(t *testing.T) {
	b := newBench(t)
	b.Home = filepath.Join(b.Home, "file")
	write(t, b.Home, "not a folder")
	wantError(t, b.ensure(t.Context(), b.gonb()), "BOLTZLAB_HOME")
}
