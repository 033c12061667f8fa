package load

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	utf16 "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/unicode/norm"
)

// wideEncoding returns UTF-16 or UTF-32 if the text starts with its byte-order
// mark or has its pattern of zero bytes, and otherwise nil.
func wideEncoding(head []byte) encoding.Encoding {
	starts := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	zeros := [2]int{}
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case starts("\xff\xfe"), zeros[0] == 0 && 3*zeros[1] > len(head):
		return utf16.UTF16(utf16.LittleEndian, utf16.UseBOM)
	case starts("\xfe\xff"), zeros[1] == 0 && 3*zeros[0] > len(head):
		return utf16.UTF16(utf16.BigEndian, utf16.UseBOM)
	}
	return nil
}

func isText(head []byte) bool {
	if e := wideEncoding(head); e != nil {
		head, _ = e.NewDecoder().Bytes(head) // these decoders replace what they cannot read
	}
	return !slices.ContainsFunc(head, func(b byte) bool { return b < '\t' })
}

// openText returns a file's text with no byte-order mark, one byte for each
// ASCII character, and "\n" at the end of every line.
func openText(src *source) (*bufio.Reader, error) {
	raw, err := src.open()
	if err != nil {
		return nil, err
	}
	in := bufio.NewReaderSize(raw, 1<<16)
	head, _ := in.Peek(1024) // a short file is fine, and a fault shows again on reading
	var text io.Reader = in
	if e := wideEncoding(head); e != nil {
		text = e.NewDecoder().Reader(in)
	} else if bytes.HasPrefix(head, []byte("\ufeff")) {
		_, _ = in.Discard(len("\ufeff"))
	}
	return bufio.NewReaderSize(&newlines{in: text}, 1<<16), nil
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

// cleanText makes a name or label comparable: valid UTF-8 (other bytes are read
// as Windows-1252), composed accents, no space or invisible marks around it.
func cleanText(text string) string {
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // every byte decodes
	}
	return norm.NFC.String(trim(text))
}

func trim(text string) string {
	return strings.TrimFunc(text, func(c rune) bool { return unicode.IsSpace(c) || c == '\ufeff' || c == '\u200b' || c == '\x1a' })
}

// isMissing reports whether a trimmed cell is one of the usual ways to write "no value".
func isMissing(cell string) bool {
	return len(cell) <= 4 && oneOf(cell, "", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null", "?")
}
