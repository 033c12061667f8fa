package setup

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A part is one thing to install, in a folder of its own.
type part struct {
	name    string // with its version, for people
	dir     string
	program string   // a file under dir that the finished part has
	probe   []string // arguments with which the program shows that it works
	install func(ctx context.Context, dir string) error
}

// finished marks a folder whose installation ran to the end. Python environments cannot be moved,
// so a marker stands in for the usual rename.
const finished = ".finished"

func (p part) path() string { return filepath.Join(p.dir, p.program) }

func (p part) installed() bool { return exists(filepath.Join(p.dir, finished)) && exists(p.path()) }

// ensure installs p unless it is there. It discards what a set-up that was cut off left behind.
func (b *Bench) ensure(ctx context.Context, p part) error {
	if p.installed() {
		return nil
	}
	unlock, err := b.lock(ctx, p)
	if err != nil {
		return err
	}
	defer unlock()
	if p.installed() {
		return nil
	}
	b.say("Setting up %s (once)...", p.name)
	if err := os.RemoveAll(p.dir); err != nil {
		return err
	}
	if err := p.install(ctx, p.dir); err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return fmt.Errorf("setting up %s: %w", p.name, err)
	}
	return os.WriteFile(filepath.Join(p.dir, finished), nil, 0o644)
}

// lock keeps other launchers off p. The system drops the lock if this process dies.
func (b *Bench) lock(ctx context.Context, p part) (unlock func(), err error) {
	lock := flock.New(p.dir + ".lock")
	held := false
	if err = os.MkdirAll(filepath.Dir(p.dir), 0o755); err == nil {
		held, err = lock.TryLock()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot install %s: %w; set BOLTZLAB_HOME to a folder you can write", p.name, err)
	}
	if !held {
		b.say("Waiting for another boltzlab to set up %s...", p.name)
		if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
			return nil, err
		}
	}
	return func() { _ = lock.Unlock() }, nil
}

// folder names a part's folder after everything that decides its contents.
func (b *Bench) folder(name string, inputs ...string) string {
	return filepath.Join(b.Home, name+"-"+digest([]byte(strings.Join(inputs, "\x00"))))
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:6])
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// quietly runs cmd, and shows the end of its output only if it fails.
func quietly(cmd *exec.Cmd) error {
	const keep = 20
	cmd.WaitDelay = time.Second // a killed program's children may hold its pipes
	out, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	tail := strings.Join(lines[max(0, len(lines)-keep):], "\n    ")
	return fmt.Errorf("%s failed (%w):\n    %s", filepath.Base(cmd.Path), err, tail)
}
