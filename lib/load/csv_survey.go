package load

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/advice"
)

// This file measures a text file and finds its separator from the top lines.

const (
	sampleLines = 200
	sampleBytes = 1 << 18 // beyond ten lines
)

// A record is a row of cells that is not blank.
type record struct {
	line    int // from 1
	cells   []string
	filled  int // cells that are not empty
	known   int // and are no word for a gap either
	numeric int // cells that hold numbers
	values  int // cells that hold numbers or categories
}

// A survey is what the top of a file shows.
type survey struct {
	lines       int
	size        int64
	invalid     int // the first line that is not valid text, or 0
	separator   rune
	skip        int      // lines before the table, as given by an option or a "sep=" line
	header      []string // nil if there is none
	rows        []record // the first rows of values
	width       int      // cells in a row, not counting empty ones at its end
	classColumn int      // as in a part
}

// scanText measures a file, keeping only its first lines.
func (r *reader) scanText(src *source) (s *survey, top []byte, err error) {
	s = &survey{skip: r.Skip}
	quotes, keep := 0, true
	err = r.eachLine(src, func(number int, line []byte) error {
		if s.lines, s.size = number, s.size+int64(len(line))+1; s.invalid == 0 && !utf8.Valid(line) {
			s.invalid = number
		}
		if kept := number - r.Skip; keep && kept > 0 {
			top, quotes = append(append(top, line...), '\n'), quotes+bytes.Count(line, []byte(`"`))
			inCell := quotes%2 == 1 && len(top) < 16*sampleBytes // a quoted cell may span lines
			keep = inCell || kept < sampleLines && (len(top) < sampleBytes || kept < 10 && len(top) < longestLine)
		}
		return nil
	})
	return s, top, err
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
	// The best separator reveals the most numbers. Of two that do, it gives more of them a cell of their own.
	// Where there are none, it gives the most rows the same number of cells.
	var records []record
	var best []int
	for _, separator := range candidates {
		found, count := sampleRecords(top, separator, s.skip)
		width := usual(found, func(rec record) int { return len(rec.cells) })
		score := []int{count, lo.SumBy(found, func(rec record) int { return rec.numeric }), lo.CountBy(found, func(rec record) bool { return width > 1 && len(rec.cells) == width })}
		words := 2*count < lo.SumBy(found, func(rec record) int { return rec.filled })
		if separator == ' ' && best != nil && (words && 2*best[2] > len(records) || score[0] == best[0] && score[1] == best[1] && best[2] > 0) {
			continue // these spaces stand within cells
		}
		if slices.Compare(score, best) > 0 {
			best, records, s.separator = score, found, separator
		}
	}
	if countValues(records, r.model.Levels); !slices.ContainsFunc(records, func(rec record) bool { return rec.values > 0 }) {
		return nil, advice.Errorf("it is text with no rows of numbers or categories at its top; if they start further down give {Skip}, and if the separator is unusual give {Separator}")
	}
	return s, r.findHeader(s, records)
}

func newCSVReader(in io.Reader, separator rune) *csv.Reader {
	c := csv.NewReader(in)
	c.Comma, c.FieldsPerRecord = separator, -1
	c.TrimLeadingSpace = separator != '\t' // it would swallow empty cells between tabs
	return c
}

// sampleRecords splits text at a separator and counts the numbers that this reveals.
func sampleRecords(text []byte, separator rune, skipped int) (records []record, count int) {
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
