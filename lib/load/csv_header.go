package load

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// usual returns the most frequent value of f, the larger in a tie.
func usual(records []record, f func(record) int) int {
	counts, best := map[int]int{}, 0
	for _, rec := range records {
		v := f(rec)
		if counts[v]++; counts[v] > counts[best] || counts[v] == counts[best] && v > best {
			best = v
		}
	}
	return best
}

// comment matches the start of a comment, but not a label such as "#1" or a
// spreadsheet's "#DIV/0!". In a line with no numbers the mark alone is enough.
var comment = regexp.MustCompile(`^(#+|%+|//)(\s|$)`)

func (rec record) isComment() bool {
	lead := rec.cells[0]
	marked := strings.HasPrefix(lead, "#") || strings.HasPrefix(lead, "%") || strings.HasPrefix(lead, "//")
	return comment.MatchString(lead) && (len(lead) > 1 || 2*rec.numeric <= rec.filled) ||
		marked && rec.numeric == 0 && !isMissing(lead) && !strings.HasSuffix(lead, "!")
}

// findHeader divides the records into titles, the header and rows of values.
func (r *reader) findHeader(s *survey, records []record) error {
	numeric := filter(records, func(rec record) bool { return rec.numeric > 0 })
	width := usual(numeric, func(rec record) int { return len(rec.cells) })
	filled := usual(numeric, func(rec record) int { return rec.filled })
	numbers := usual(numeric, func(rec record) int { return rec.numeric })
	// A damaged row still counts as values, to be reported and not skipped.
	start := slices.IndexFunc(records, func(rec record) bool {
		whole := len(rec.cells) == width && 2*rec.filled > filled && 2*rec.numeric >= numbers
		return rec.numeric > 0 && (whole || 2*rec.numeric > rec.filled && rec.numeric > 1) && !rec.isComment()
	})
	if start < 0 {
		return errors.New("no row at its top holds mostly numbers; if the table starts further down give --skip, and if the separator is unusual give --separator")
	}
	at := -1
	for i, rec := range records[:start] {
		if isHeader(rec, width, filled) && (at < 0 || !slices.ContainsFunc(records[at].cells, isLabelColumn) || slices.ContainsFunc(rec.cells, isLabelColumn)) {
			at = i
		}
	}
	switch {
	case r.Header == "no" && at >= 0:
		start, at = at, -1
	case at < 0 && r.Header != "no":
		named, err := r.isNumericHeader(records[start], records[start+1:])
		if err != nil {
			return err
		}
		if named {
			at, start = start, start+1
		}
	}
	titles := records[:start]
	if at >= 0 {
		s.header = headerNames(records[at], width)
		if len(s.header) == width-1 && hasRowNames(records[start:], width) {
			s.header = slices.Insert(s.header, 0, "")
		}
		// Under the header only comments and rows of words, such as units, are passed over.
		if i := slices.IndexFunc(records[at+1:start], func(rec record) bool {
			return !rec.isComment() && (rec.numeric > 0 || rec.filled == 1 || slices.ContainsFunc(rec.cells, func(c string) bool { return c != "" && isMissing(c) }))
		}); i >= 0 {
			start = at + 1 + i
		}
		titles = slices.Delete(slices.Clone(records[:start]), at, at+1)
	}
	if len(titles) > 0 {
		r.notef("%d line(s) above the values were skipped as titles, starting with %s on line %d.", len(titles), quote(firstFilled(titles[0].cells)), titles[0].line)
	}
	if s.rows = records[start:]; len(s.rows) == 0 {
		return errors.New("it has a header but no rows of values")
	}
	s.setWidth(width)
	return nil
}

// setWidth leaves out the columns at the right that are empty and have no name.
func (s *survey) setWidth(width int) {
	if s.header != nil {
		width = len(s.header)
	}
	for s.width = width; s.width > 1; s.width-- {
		j := s.width - 1
		if s.header != nil && s.header[j] != "" || slices.ContainsFunc(s.rows, func(rec record) bool { return len(rec.cells) == width && rec.cells[j] != "" }) {
			break
		}
	}
	if s.header != nil {
		s.header = s.header[:s.width]
	}
}

func firstFilled(cells []string) string {
	for _, cell := range cells {
		if cell = trim(cell); cell != "" {
			return cleanText(cell)
		}
	}
	return ""
}

// isHeader reports whether a record above the values has a name for about each of them.
func isHeader(rec record, width, filled int) bool {
	if rec.isComment() && len(headerNames(rec, 0)) != width {
		return false
	}
	missing := len(filter(rec.cells, func(c string) bool { return c != "" && isMissing(c) }))
	return rec.filled >= min(filled, max(filled-1-filled/10, 2)) && len(rec.cells) <= width+1+width/10 && 2*missing <= rec.filled
}

// hasRowNames reports whether rows start with a name of their own, for which
// R's write.table puts nothing in the header.
func hasRowNames(rows []record, width int) bool {
	seen := map[string]bool{}
	for _, rec := range rows {
		name := rec.cells[0]
		if seen[name] || len(rec.cells) == width && rec.cells[width-1] == "" || looksNumeric(name) && strings.ContainsAny(name, ".,") {
			return false
		}
		seen[name] = true
	}
	return true
}

// headerNames removes the "# " that numpy.savetxt puts before a header.
func headerNames(rec record, width int) []string {
	names := slices.Clone(rec.cells)
	if rec.isComment() && (names[0] != "#" || len(names) != width) {
		if names[0] = trim(strings.TrimLeft(names[0], "#%/")); names[0] == "" && len(names) > 1 {
			names = names[1:]
		}
	}
	return names
}

// isNumericHeader decides whether a first row of mostly numbers names the
// columns, as pandas's 0,1,2,… or a spectrum's wavelengths do.
func (r *reader) isNumericHeader(rec record, rest []record) (bool, error) {
	if r.Header == "yes" {
		return true, nil
	}
	if len(rest) == 0 {
		return false, nil
	}
	rising, counting := steps(rec)
	n := rec.numeric
	counts := counting >= n-1-min(n/8, 1) && n >= 2 && !slices.ContainsFunc(rest[:min(len(rest), 3)], func(other record) bool {
		_, c := steps(other)
		return n >= 8 && c >= counting
	})
	fromZero := counts && slices.Contains(rec.cells[:min(len(rec.cells), 3)], "0")
	fractions := slices.ContainsFunc(rest, func(other record) bool {
		return slices.ContainsFunc(other.cells, func(c string) bool { return strings.ContainsAny(c, ".,") && looksNumeric(c) })
	})
	marked := rec.cells[0] == "#" && counts || slices.ContainsFunc(rec.cells, func(c string) bool { return len(c) > 1 && (isLabelColumn(c) || isIndexColumn(c)) })
	switch {
	case marked && !slices.ContainsFunc(rest, func(other record) bool { return slices.ContainsFunc(other.cells, isLabelColumn) }),
		counts && (n >= 8 || rec.cells[0] == "" && rest[0].cells[0] != ""), fromZero && fractions && n >= 3:
		r.notef("Line %d was taken for the columns' names, though they are numbers; --header no reads it as values.", rec.line)
		return true, nil
	case fromZero && (n >= 3 || fractions), n >= 8 && rising == n-1 && !slices.ContainsFunc(rest, func(other record) bool {
		up, _ := steps(other)
		return up >= rising
	}):
		return false, fmt.Errorf("the numbers on line %d rise from left to right, so they could be the columns' names or an example; give --header yes or --header no", rec.line)
	}
	return false, nil
}

// steps counts how often a record's numbers rise from one to the next, and how often by 1.
func steps(rec record) (rising, byOne int) {
	var previous float64
	started := false
	for _, cell := range rec.cells {
		v, ok := new(numbers).parse(cell)
		if !ok {
			continue
		}
		if started && v > previous {
			rising++
		}
		if started && v == previous+1 {
			byOne++
		}
		previous, started = v, true
	}
	return rising, byOne
}
