package notebook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/boltzlab/boltzlab/lib/internal/escape"
)

// Markdown is an argument of [Session.Say] that is markup, not text.
type Markdown string

// Say shows a paragraph of Markdown, formatted as by fmt.Sprintf. The
// arguments stay text, so a label or a file name cannot become markup.
func (s *Session) Say(format string, args ...any) {
	s.screen.show(output{text: fmt.Sprintf(format, args...), markdown: markdownf(format, args)})
}

func markdownf(format string, args []any) string {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case Markdown, int, float32, float64:
			safe[i] = arg
		default:
			safe[i] = literal{arg}
		}
	}
	text := fmt.Sprintf(format, safe...)
	if strings.Contains(format, "\n") || strings.HasPrefix(format, "%") && len(args) > 0 && reflect.TypeOf(args[0]) == reflect.TypeFor[Markdown]() {
		return text
	}
	return escape.Start(text) // one line is a paragraph, even if it starts with "1."
}

// A literal formats as its value does, escaped for Markdown.
type literal struct{ value any }

func (l literal) Format(f fmt.State, verb rune) {
	_, _ = io.WriteString(f, escape.Markdown(fmt.Sprintf(fmt.FormatString(f, verb), l.value)))
}

// Fails shows the error of a call that was meant to fail, and lets the cell go
// on. If there is none, as after a reader has mended the call, it says so.
func (s *Session) Fails(err error) {
	switch {
	case errors.Is(err, context.Canceled):
		Check(err)
	case err == nil:
		s.Say("> **No error this time:** the call succeeded.")
	default:
		s.Say("> **Stopped, as expected:** %s", err)
	}
}

// Notice shows a remark that is not a result, once in a cell.
func (s *Session) Notice(text string) {
	s.mu.Lock()
	shown := slices.Contains(s.notices, text)
	if !shown {
		s.notices = append(s.notices, text)
	}
	s.mu.Unlock()
	if !shown {
		s.screen.show(output{text: "Note: " + text, markdown: "> **Note.** " + escape.Markdown(text)})
	}
}
