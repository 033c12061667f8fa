// Package advice builds the messages of package load, which advise options. A Go program sets Shape: "28x28"
// where a command's user types --shape 28x28, so a message carries its options apart from its other words.
package advice

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// An Error is a message with options in it. Its own text names them as fields of load.Options.
type Error struct {
	words   []string // those before each option, and after the last
	options []option
	cause   error
}

type option struct{ field, value string }

// Errorf is fmt.Errorf for a format in which {Field} or {Field value} stands for an option.
func Errorf(format string, args ...any) error {
	const mark = "\x00" // unlike a brace, it is in no file name or quoted cell
	formatted := fmt.Errorf(strings.NewReplacer("{", mark, "}", mark).Replace(format), args...)
	e := &Error{cause: errors.Unwrap(formatted)}
	for i, part := range strings.Split(formatted.Error(), mark) {
		if field, value, _ := strings.Cut(part, " "); i%2 == 1 {
			e.options = append(e.options, option{field, value})
		} else {
			e.words = append(e.words, part)
		}
	}
	return e
}

func (e *Error) Error() string { return e.text(option.inGo) }
func (e *Error) Unwrap() error { return e.cause }

func (e *Error) text(name func(option) string) string {
	text := e.words[0]
	for i, words := range e.words[1:] {
		text += name(e.options[i]) + words
	}
	return text
}

func (o option) inGo() string {
	quoted := strconv.Quote(strings.Trim(o.value, `"`))
	switch {
	case o.field == "Transpose":
		return "Transpose: true"
	case o.value == "":
		return "the option " + o.field
	case o.field == "Ignore", o.field == "Kind":
		return o.field + ": []string{" + quoted + "}"
	case o.field == "Skip":
		return "Skip: " + o.value
	}
	return o.field + ": " + quoted
}

func (o option) asFlag() string {
	return strings.TrimSpace("--" + strings.ToLower(strings.Replace(o.field, "GiB", "-gib", 1)) + " " + o.value)
}

// WithFlags returns an error's text, with the options that it carries written as a command's flags.
func WithFlags(err error) string {
	text := err.Error()
	for e, ok := errors.AsType[*Error](err); ok; e, ok = errors.AsType[*Error](e.cause) {
		text = strings.Replace(text, e.Error(), e.text(option.asFlag), 1)
	}
	return text
}
