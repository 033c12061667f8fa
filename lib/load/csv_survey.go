package load

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
)

// This file measures a text file and finds its separator from the top lines.

const (
	sampleLines = 200
	sampleBytes = 1 << 18 // beyond ten lines
	longestLine = 1 << 24
)

// A record is a row of cells that is not blank.
type record struct {
	line    int // from 1
	cells   []string
	filled  int // cells that are not empty
	numeric int // cells that hold numbers
}

// A survey is what the top of a file shows.
type survey struct {
	lines     int
	size      int64
	separator rune
	skip      int      // lines before the table, as given by an option or a "sep=" line
	header    []string // nil if there is none
	rows      []record // the first rows of values
	width     int      // cells in a row, not counting empty ones at its end
}

// scanText measures a file, keeping only its first lines.
func (r *reader) scanText(src *source) (s *survey, top []byte, err error) {
	in, err := openText(src)
	if err != nil {
		return nil, nil, err
	}
	s = &survey{skip: r.Skip}
	for length, quotes, keep := 0, 0, true; ; {
		piece, err := in.ReadSlice('\n')
		s.size, length = s.size+int64(len(piece)), length+len(piece)
		if keep && s.lines >= r.Skip {
			top, quotes = append(top, piece...), quotes+bytes.Count(piece, []byte(`"`))
		}
		switch {
		case s.size > r.limit:
			return nil, nil, r.checkLimit("its text unpacks to", float64(s.size))
		case length > longestLine:
			return nil, nil, fmt.Errorf("line %d is longer than the limit of %d MiB; write one example on each line", s.lines+1, longestLine>>20)
		case err == nil:
			s.lines, length = s.lines+1, 0
			kept := s.lines - r.Skip
			inCell := quotes%2 == 1 && len(top) < 16*sampleBytes // a quoted cell may span lines
			keep = keep && (inCell || kept < sampleLines && (len(top) < sampleBytes || kept < 10 && len(top) < longestLine))
		case errors.Is(err, io.EOF):
			s.lines++
			return s, top, nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return nil, nil, fmt.Errorf("line %d: %w", s.lines+1, damaged(err))
		}
	}
}

var separatorLine = regexp.MustCompile(`^"?sep=([,;|\t])"?[,;|\t]*\n`)

func (r *reader) surveyText(src *source) (*survey, error) {
	s, top, err := r.scanText(src)
	if err != nil {
		return nil, err
	}
	candidates := []rune{'\t', ';', '|', ',', ' '}
	if m := separatorLine.FindSubmatch(top); m != nil { // Excel's way to name it
		candidates, top = []rune{rune(m[1][0])}, top[len(m[0]):]
		s.skip++
	}
	if r.separator != 0 {
		candidates = []rune{r.separator}
	}
	var records []record
	best := -1
	for _, separator := range candidates {
		found, count := sampleRecords(top, separator, s.skip)
		if count > best || count == best && widest(records) == 1 && widest(found) > 1 && separator != ' ' {
			best, records, s.separator = count, found, separator
		}
	}
	if best == 0 {
		return nil, errors.New("it is text with no rows of numbers at its top; if they start further down give --skip, and if the separator is unusual give --separator")
	}
	return s, r.findHeader(s, records)
}

func widest(records []record) (width int) {
	for _, rec := range records {
		width = max(width, len(rec.cells))
	}
	return width
}

func newCSVReader(in io.Reader, separator rune) *csv.Reader {
	c := csv.NewReader(in)
	c.Comma, c.FieldsPerRecord = separator, -1
	c.TrimLeadingSpace = separator != '\t' // it would swallow empty cells between tabs
	return c
}

// sampleRecords splits text at a separator and counts the numbers that this reveals.
func sampleRecords(text []byte, separator rune, skipped int) (records []record, count int) {
	if !bytes.ContainsRune(text, separator) && len(text) > sampleBytes {
		return nil, 0
	}
	c := newCSVReader(bytes.NewReader(text), separator)
	for {
		cells, err := c.Read()
		var bad *csv.ParseError
		if errors.As(err, &bad) { // perhaps a title; among the values it is reported later
			records = append(records, record{line: skipped + bad.StartLine, cells: []string{`"`}, filled: 1})
			continue
		}
		if err != nil {
			return records, count
		}
		line, _ := c.FieldPos(0)
		rec := record{line: skipped + line, cells: cells}
		for j, cell := range cells {
			cells[j] = cleanText(cell)
			n := countNumbers(cells[j])
			count += n
			rec.numeric += min(n, 1)
			rec.filled += min(len(cells[j]), 1)
		}
		if rec.filled > 0 {
			records = append(records, rec)
		}
	}
}
