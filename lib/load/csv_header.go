package load

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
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

// A typicalRow gives the counts that most rows of values have.
type typicalRow struct{ width, filled, numeric, values int }

// resembles reports whether rec is a row of values. A damaged one counts, so
// that it is reported and not skipped.
func (t typicalRow) resembles(rec record) bool {
	whole := len(rec.cells) == t.width && 2*rec.filled > t.filled && 2*rec.numeric >= t.numeric
	numbers := rec.numeric > 0 && (whole || 2*rec.numeric > rec.filled && rec.numeric > 1)
	return (numbers || len(rec.cells) == t.width && rec.values > 0 && 2*rec.values > min(rec.known, t.values)) && !rec.isComment()
}

// findHeader divides the records into titles, the header and rows of values.
func (r *reader) findHeader(s *survey, records []record) error {
	numeric := filter(records, func(rec record) bool { return rec.values > 0 })
	typical := typicalRow{
		width:   usual(numeric, func(rec record) int { return len(rec.cells) }),
		filled:  usual(numeric, func(rec record) int { return rec.filled }),
		numeric: usual(numeric, func(rec record) int { return rec.numeric }),
		values:  usual(numeric, func(rec record) int { return rec.values }),
	}
	header, start, err := r.locate(records, typical)
	if err != nil {
		return err
	}
	titles := records[:start]
	if header >= 0 {
		s.header = headerNames(records[header], typical.width)
		if len(s.header) == typical.width-1 && hasRowNames(records[start:], typical.width) {
			s.header = slices.Insert(s.header, 0, "")
		}
		if i := slices.IndexFunc(records[header+1:start], isDamagedRow); i >= 0 {
			start = header + 1 + i
		}
		titles = slices.Delete(slices.Clone(records[:start]), header, header+1)
	}
	if len(titles) > 0 {
		r.notef("%d line(s) above the values were skipped as titles, starting with %s on line %d.", len(titles), quote(firstFilled(titles[0].cells)), titles[0].line)
	}
	if s.rows = records[start:]; len(s.rows) == 0 {
		return errors.New("it has a header but no rows of values")
	}
	if header >= 0 && typical.numeric == 0 && r.model.Low == nil {
		r.notef("Line %d was taken for the columns' names; {Header no} reads it as values.", records[header].line)
	}
	s.setWidth(typical.width, r.fileWidth()+len(r.model.Source.Skipped))
	return nil
}

// locate returns the positions of the header, or -1, and of the first row of values.
func (r *reader) locate(records []record, typical typicalRow) (header, start int, err error) {
	if start = slices.IndexFunc(records, typical.resembles); start < 0 {
		return 0, 0, advice.Errorf("no row at its top holds mostly numbers or categories; if the table starts further down give {Skip}, and if the separator is unusual give {Separator}")
	}
	// Of several rows of names the last counts, unless another names a model's columns or the labels, or it repeats itself as units do.
	headers := filter(lo.Range(start), func(i int) bool { return isHeader(records[i], typical.width, typical.filled) })
	headers = prefer(headers, func(i int) bool { return lo.Some(records[i].cells, r.model.Columns) })
	headers = prefer(headers, func(i int) bool { return slices.ContainsFunc(records[i].cells, isLabelColumn) })
	headers = prefer(headers, func(i int) bool { return len(lo.Uniq(lo.Compact(records[i].cells))) == records[i].filled })
	switch {
	case len(headers) > 0 && r.Header == "no":
		return -1, headers[0], nil
	case len(headers) > 0:
		return headers[len(headers)-1], start, nil
	case r.Header == "no":
		return -1, start, nil
	}
	if named, err := r.isNumericHeader(records[start], records[start+1:]); named || err != nil {
		return start, start + 1, err
	}
	// Decimal commas in a comma-separated file make the rows up to twice as wide as the header.
	if above := records[max(start-1, 0)]; above.line+1 == records[start].line && above.numeric == 0 && above.filled > 1 && 2*above.filled >= typical.filled && !above.isComment() {
		return 0, 0, advice.Errorf("line %d has %d names but the rows have %d cells; if numbers have decimal commas, save the file with semicolons, and if the line is a title, give {Skip %[1]d}",
			above.line, above.filled, typical.width)
	}
	return -1, start, nil
}

// isDamagedRow tells a row of values from what may stand under a header: a
// comment, or a row of words such as units.
func isDamagedRow(rec record) bool {
	return !rec.isComment() && (rec.numeric > 0 || 2*rec.values >= rec.filled || rec.filled == 1 || slices.ContainsFunc(rec.cells, func(c string) bool { return c != "" && isMissing(c) }))
}

// setWidth leaves out the columns at the right that are empty and have no name.
// A model may know that there are at least so many.
func (s *survey) setWidth(width, least int) {
	if s.header != nil {
		width = len(s.header)
	}
	for s.width = width; s.width > 1; s.width-- {
		j := s.width - 1
		if s.header == nil && s.width == least || s.header != nil && s.header[j] != "" || slices.ContainsFunc(s.rows, func(rec record) bool { return len(rec.cells) == width && rec.cells[j] != "" }) {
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
	if r.Header == "yes" || r.model.Columns != nil && lo.Every(rec.cells, r.model.Columns) {
		return true, nil
	}
	rising, counting := steps(rec)
	n := rec.numeric
	likePandas := rec.cells[0] == "0" && counting == n-1 && (n > 3 || slices.Contains(r.model.Kinds, dataset.Real))
	if n == 0 || len(rest) == 0 || r.model.Source.Headerless && n == len(rec.cells) && r.placesOf(n) != nil && !likePandas {
		return false, nil
	}
	counts := counting >= n-1-min(n/8, 1) && n >= 2 && !slices.ContainsFunc(rest[:min(len(rest), 3)], func(other record) bool {
		_, c := steps(other)
		return n >= 8 && c >= counting
	})
	fromZero := counts && slices.Contains(rec.cells[:min(len(rec.cells), 3)], "0")
	fractions := slices.ContainsFunc(rest, func(other record) bool {
		return slices.ContainsFunc(other.cells, func(c string) bool { return strings.ContainsAny(c, ".,") && looksNumeric(c) })
	})
	marked := rec.cells[0] == "#" && counts || namesARole(rec, rest)
	switch {
	case marked && !slices.ContainsFunc(rest, func(other record) bool { return slices.ContainsFunc(other.cells, isLabelColumn) }),
		counts && (n >= 8 || rec.cells[0] == "" && rest[0].cells[0] != ""), fromZero && fractions && n >= 3:
		r.notef("Line %d was taken for the columns' names, though they are numbers; {Header no} reads it as values.", rec.line)
		return true, nil
	case fromZero && (n >= 3 || fractions), (n >= 8 && rising == n-1 || counts && n >= 3) && !slices.ContainsFunc(rest, func(other record) bool {
		up, byOne := steps(other)
		return up >= rising && (!counts || byOne >= counting)
	}):
		return false, advice.Errorf("the numbers on line %d rise from left to right, so they could be the columns' names or an example; give {Header yes} or {Header no}", rec.line)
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

// namesARole reports whether a cell is a name for labels or for row numbers. The answer "no" is none, since it recurs.
func namesARole(rec record, rest []record) bool {
	return slices.ContainsFunc(rec.cells, func(c string) bool {
		recurs := slices.ContainsFunc(rest, func(other record) bool { return slices.Contains(other.cells, c) })
		return len(c) > 1 && (isLabelColumn(c) || isIndexColumn(c) && !recurs)
	})
}
