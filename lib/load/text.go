package load

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

const (
	saveAsUTF8  = `save the file as UTF-8 (in Excel, "CSV UTF-8")`
	longestLine = 1 << 24
)

// decoded returns text as UTF-8, by its byte-order mark, with "\n" at the end of every line.
func decoded(raw io.Reader) *bufio.Reader {
	return bufio.NewReaderSize(&newlines{in: transform.NewReader(raw, encodings.BOMOverride(encoding.Nop.NewDecoder()))}, 1<<16)
}

// eachLine hands over the lines of a file, numbered from 1.
func (r *reader) eachLine(src *source, use func(number int, line []byte) error) error {
	return src.read(func(raw io.Reader) error {
		lines, number, size := bufio.NewScanner(decoded(raw)), 1, 0
		for lines.Buffer(nil, longestLine); lines.Scan(); number++ {
			if size += len(lines.Bytes()) + 1; int64(size) > r.limit {
				return r.checkLimit("its text unpacks to", float64(size))
			}
			if err := use(number, lines.Bytes()); err != nil {
				return err
			}
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			return fmt.Errorf("line %d is longer than the limit of %d MiB; write one example on each line", number, longestLine>>20)
		}
		return damaged(lines.Err())
	})
}

// newlines turns "\r\n" and a lone "\r" into "\n".
type newlines struct {
	in      io.Reader
	afterCR bool
}

func (l *newlines) Read(p []byte) (int, error) {
	n, err := l.in.Read(p)
	if !l.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	out := p[:0]
	for _, b := range p[:n] {
		switch {
		case b == '\r':
			out = append(out, '\n')
		case b != '\n' || !l.afterCR:
			out = append(out, b)
		}
		l.afterCR = b == '\r'
	}
	return len(out), err
}

// cleanText makes a name or label comparable: composed accents, and no space or invisible marks around it.
func cleanText(text string) string { return norm.NFC.String(trim(strings.ToValidUTF8(text, "\ufffd"))) }

func trim(text string) string {
	return strings.TrimFunc(text, func(c rune) bool { return unicode.IsSpace(c) || c == '\ufeff' || c == '\u200b' || c == '\x1a' })
}

// isMissing reports whether a trimmed cell is one of the usual ways to write "no value".
func isMissing(cell string) bool {
	return len(cell) <= 4 && oneOf(cell, "", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null", "?")
}
