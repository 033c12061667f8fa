package notebook

import (
	"fmt"
	"os"
	"runtime"
	"strings"
)

// panicError describes a panic that is being recovered, with the statement of
// the cell that led to it in place of a stack trace.
func panicError(cause any) error {
	err, ok := cause.(error)
	if !ok {
		err = fmt.Errorf("%v", cause)
	}
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, "main.") {
			continue
		}
		source, _ := os.ReadFile(frame.File) // without the source, the cause alone must do
		if lines := strings.Split(string(source), "\n"); frame.Line <= len(lines) && len(source) > 0 {
			return fmt.Errorf("%w\n  in: %s", err, strings.TrimSpace(lines[frame.Line-1]))
		}
	}
	return err
}
