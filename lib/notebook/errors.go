package notebook

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/samber/lo"
)

// Check ends the cell with a readable message if err is not nil.
func Check(err error) {
	if err == nil {
		return
	}
	if s := current.Load(); s != nil && s.job() != nil {
		panic(jobError{err}) // Map decides what it means for the other jobs, and lets them save their checkpoints
	}
	exit(err)
}

// Must returns a call's value, or ends the cell with its error.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

type jobError struct{ error }

// Recover turns a panic into one message that names the line at which it happened. The kernel defers it in every cell.
func Recover() {
	if cause := recover(); cause != nil {
		exit(explain(cause))
	}
}

// explain describes a panic that is being recovered, with the cell's own statement in place of a stack trace.
// GoNB knows its file by the full path, and puts the cell's number and line before that.
func explain(cause any) error {
	if own, ok := cause.(jobError); ok {
		return own.error
	}
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers)])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if !strings.HasPrefix(frame.Function, "main.") {
			continue
		}
		if dir := os.Getenv("GONB_TMP_DIR"); dir != "" {
			frame.File = filepath.Join(dir, filepath.Base(frame.File))
		}
		source, _ := os.ReadFile(frame.File) // without it, the place alone must do
		statement := lo.NthOrEmpty(strings.Split(string(source), "\n"), frame.Line-1)
		return fmt.Errorf("%v\n    %s\n%s:%d", cause, strings.TrimSpace(statement), frame.File, frame.Line)
	}
	return fmt.Errorf("%v", cause)
}

func exit(err error) {
	interrupted := false
	if s := current.Load(); s != nil {
		interrupted = s.Lab.Context().Err() != nil
		s.bar.End()
	}
	if interrupted {
		fmt.Fprintln(os.Stderr, "Interrupted. Run the cell again to continue: finished work and checkpoints are kept.\n"+
			"Cells that were already queued will still run.")
		os.Exit(130)
	}
	fmt.Fprintln(os.Stderr, "Error:", err)
	os.Exit(1)
}
