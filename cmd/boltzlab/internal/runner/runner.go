// Package runner executes notebooks through the real kernel, and gathers what they make in one folder.
package runner

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"github.com/boltzlab/boltzlab/lib/store"
)

//go:embed execute.py
var executeScript string

// Python makes a command for a Python that has nbclient and nbconvert, and sees the Go kernel.
type Python func(ctx context.Context, args ...string) *exec.Cmd

// A Runner holds the settings of one run.
type Runner struct {
	Out     string // absolute
	Preset  string
	Jobs    int           // notebooks at a time, at least 1
	Save    bool          // write the outputs of each notebook that succeeds into its original
	Timeout time.Duration // after which a cell is interrupted; 0 means never
	Log     io.Writer
	Python  Python

	mu     sync.Mutex // guards Log and failed
	failed []string
}

// Check finds the faults that need no kernel, so that they show before any long work.
func (r *Runner) Check(notebooks []Notebook) error {
	if _, err := readDocuments(notebooks); err != nil {
		return err
	}
	for _, nb := range notebooks {
		if sameFile(nb.Path, r.target(nb)) {
			return fmt.Errorf("--out %s would overwrite %s: choose another folder, and add --save to update the original", r.Out, nb.Path)
		}
		if err := cmp.Or(os.MkdirAll(filepath.Dir(r.target(nb)), 0o755), store.CheckWritable(r.target(nb))); err != nil {
			return fmt.Errorf("cannot write to --out %s: %w; choose another folder", r.Out, err)
		}
		if r.Save {
			if err := store.CheckWritable(nb.Path); err != nil {
				return fmt.Errorf("--save: %w", err)
			}
		}
	}
	return nil
}

// Run executes the notebooks. A failing cell ends its notebook, unless that has exercises to mark, and the others go on.
func (r *Runner) Run(ctx context.Context, notebooks []Notebook) error {
	var group errgroup.Group
	group.SetLimit(r.Jobs)
	for _, nb := range notebooks {
		group.Go(func() error { return r.report(ctx, nb) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if len(r.failed) > 0 {
		return fmt.Errorf("%d of %d notebooks failed: %s", len(r.failed), len(notebooks), strings.Join(r.failed, ", "))
	}
	return nil
}

// report executes one notebook and logs how it went. Its only error is an interrupt.
func (r *Runner) report(ctx context.Context, nb Notebook) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	r.say("run   %s (%s)", nb.Name, r.Preset)
	start := time.Now()
	cpu, err := r.execute(ctx, nb)
	took := fmt.Sprintf("%-36s %7.1f s  (%.1f s of CPU)", nb.Name, time.Since(start).Seconds(), cpu.Seconds())
	if d, err := readDocument(r.target(nb)); err == nil {
		took += d.tally()
	}
	switch {
	case err == nil:
		r.say("ok    %s", took)
	case ctx.Err() != nil:
		return fmt.Errorf("interrupted in %s; the same command resumes from the cache", nb.Name)
	default:
		r.say("FAIL  %s\n      %s", took, strings.ReplaceAll(err.Error(), "\n", "\n      "))
		r.mu.Lock()
		defer r.mu.Unlock()
		r.failed = append(r.failed, nb.Name)
	}
	return nil
}

func (r *Runner) execute(ctx context.Context, nb Notebook) (cpu time.Duration, err error) {
	before, err := os.ReadFile(nb.Path)
	if err != nil {
		return 0, err
	}
	d, err := readDocument(nb.Path)
	if err != nil {
		return 0, err
	}
	target, exports := r.target(nb), r.Out
	if isSolution(nb.Name) {
		exports = filepath.Join(r.Out, solutions)
	}
	afterFailure := lo.Ternary(len(d.marks()) > 0, "continue", "stop") // one wrong answer must not cost the others
	cmd := r.Python(ctx, "-c", executeScript, nb.Path, target, afterFailure, fmt.Sprint(math.Ceil(r.Timeout.Seconds())))
	cmd.Env = append(cmd.Env, "BOLTZLAB_PRESET="+r.Preset, "BOLTZLAB_OUT="+exports)
	cmd.Dir = filepath.Dir(nb.Path) // as in JupyterLab
	if nb.Shipped {
		cmd.Dir = exports // what a lesson exports must not land among the originals
	}
	var explanation, log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &explanation, &log
	err = cmd.Run()
	if state := cmd.ProcessState; state != nil {
		cpu = state.UserTime() + state.SystemTime()
	}
	if err != nil {
		return cpu, errors.New(cmp.Or(explanation.String(), fmt.Sprintf("Jupyter failed (%v); try `boltzlab doctor`\n%s", err, &log)))
	}
	if r.Save {
		err = save(nb.Path, before, target)
	}
	return cpu, err
}

// save replaces an original by its executed copy, unless someone edited it during the run.
func save(original string, before []byte, executed string) error {
	now, err := os.ReadFile(original)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, before) {
		return fmt.Errorf("%s changed while it ran, so it was left alone; the outputs are in %s", original, executed)
	}
	data, err := os.ReadFile(executed)
	if err != nil {
		return err
	}
	return store.WriteFile(original, func(w io.Writer) error { _, err := w.Write(data); return err })
}

func (r *Runner) target(nb Notebook) string { return filepath.Join(r.Out, nb.Name+extension) }

func (r *Runner) say(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	fmt.Fprintf(r.Log, format+"\n", args...)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
