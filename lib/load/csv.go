package load

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A table collects the rows of a text file.
type table struct {
	*survey
	columns []*column
	numbers numbers
	x       *matrix.Matrix
	hasText bool   // whether some features are read as text
	gap     string // where the first gap is
	sheet   *sheet
	labels  []string
	splits  []split
	known   map[string]string // each distinct label once, so that no label keeps its line in memory
	skipped []int             // lines among or below the values that are not values
	footer  error             // what is wrong with the last of them, should values follow it
}

// readCSV reads delimited text: once to measure it, once for the values.
func (r *reader) readCSV(src *source) ([]*part, error) {
	r.uses("ignore", "header", "skip", "separator", "decimal")
	s, err := r.surveyText(src)
	if err != nil {
		return nil, err
	}
	r.format = map[rune]string{',': "CSV", '\t': "TSV", ' ': "text separated by spaces"}[s.separator]
	if r.format == "" {
		r.format = fmt.Sprintf("CSV separated by %q", string(s.separator))
	}
	columns := describeColumns(s)
	wanted, err := r.modelColumns(s, columns)
	if err == nil {
		err = r.assignRoles(s, columns, wanted)
	}
	if err != nil {
		return nil, err
	}
	p, count, err := findFeatures(s, columns)
	if err != nil {
		return nil, err
	}
	t, err := r.readValues(src, s, columns, count)
	switch {
	case err != nil && s.invalid > 0:
		return nil, fmt.Errorf("%w. Line %d is not valid text: %s", err, s.invalid, saveAsUTF8)
	case err != nil:
		return nil, err
	case s.invalid > 0:
		r.notef("Line %d is not valid text, so names may be misspelt; %s.", s.invalid, saveAsUTF8)
	}
	if len(t.skipped) > 0 {
		r.notef("Comments, totals, notes or repeated headers were skipped, on line(s) %s.", list(t.skipped))
	}
	if t.gap != "" && r.model.Low == nil && r.Shape == "" && r.holdsPictures(columns) {
		return nil, advice.Errorf("%s, which in a file of images is usually damage; if the pixel is unknown, give the images' size with {Shape HxW}, and an RBM or a DBN will train on the others", t.gap)
	}
	p.x, p.texts, p.labels, p.sheet, r.source.Headerless = t.x, t.textsOf(p.places), t.labels, t.sheet, s.header == nil
	if len(wanted) > 0 {
		order := convert(wanted, func(c *column) int { return sort.SearchInts(p.places, c.index) })
		p.x, p.texts, p.places, p.columns = p.x.Columns(order), pick(p.texts, order), pick(p.places, order), nil
	} else if err := r.dropRowNumbers(p); err != nil {
		return nil, err
	} else if p.labels == nil && oneOf(r.Label, "", none) && !t.hasText {
		if err := r.labelsFromColumn(p, true); err != nil {
			return nil, err
		}
	}
	if t.splits != nil {
		r.notef("Rows were divided into training, validation and test as the file's own column says (FER-2013's PublicTest is the validation split); {Ignore} on that column keeps them together.")
	}
	return divide(p, t.splits), nil
}

// readValues parses the rows, a second time if the decimal mark showed itself
// only after cells that depend on it.
func (r *reader) readValues(src *source, s *survey, columns []*column, count int) (*table, error) {
	rows := int(min(int64(s.lines), s.size/int64(count)+1)) // a value takes at least a byte
	if err := r.checkValues(rows, count); err != nil {
		return nil, err
	}
	storage := make([]float32, 0, rows*count)
	var decimal byte
	if r.Decimal != "" {
		decimal = r.Decimal[0]
	}
	for {
		t := &table{survey: s, columns: columns, numbers: numbers{decimal: decimal}, x: &matrix.Matrix{Cols: count, Data: storage}, known: map[string]string{}}
		t.sheet = &sheet{src: src, survey: s}
		for _, c := range filter(columns, func(c *column) bool { return c.role == featureRole && c.spelt(r) }) {
			c.places, t.hasText = map[string]int{}, true
		}
		if err := s.eachRecord(src, t.add); err != nil {
			return nil, err
		} else if t.x.Rows == 0 {
			return nil, errors.Join(errors.New("it has no rows of values"), t.footer)
		}
		n := t.numbers
		switch r.source.Decimal = strings.Trim(string(n.decimal), "\x00"); {
		case n.decimal == 0 && n.marks != "" && r.model.Source.Decimal != "":
			decimal = r.model.Source.Decimal[0]
			continue
		case n.decimal == 0 && n.marks != "" && (n.marks != "." || s.separator == ';'):
			return nil, advice.Errorf(`%s could be a fraction or a number in the thousands, and no other cell shows which; give {Decimal ","} or {Decimal "."}`, quote(n.doubtful))
		case n.decimal != 0 && strings.IndexByte(n.marks, otherMark(n.decimal)) >= 0:
			decimal = n.decimal
			continue
		case n.decimal == ',':
			r.notef("Numbers were read with a decimal comma.")
		}
		t.sheet.decimal = n.decimal
		return t, nil
	}
}

// eachRecord hands over the records from the first row of values on, each with its line.
func (s *survey) eachRecord(src *source, use func(line int, cells []string) error) error {
	return src.read(func(raw io.Reader) error { return s.readRecords(raw, use) })
}

func (s *survey) readRecords(raw io.Reader, use func(line int, cells []string) error) error {
	in, before := decoded(raw), s.rows[0].line-1
	for range before {
		_, _ = in.ReadBytes('\n') // a fault shows again below
	}
	c := newCSVReader(in, s.separator)
	c.ReuseRecord = true
	for {
		cells, err := c.Read()
		var bad *csv.ParseError
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.As(err, &bad):
			return fmt.Errorf("line %d has a stray or unclosed quotation mark; inside a quoted cell it must be doubled", before+bad.StartLine)
		case err != nil:
			return damaged(err)
		}
		line, _ := c.FieldPos(0)
		if err := use(before+line, cells); err != nil {
			return err
		}
	}
}

var (
	totalWord   = regexp.MustCompile(`(?i)^((grand |sub)?totals?|gesamt|summe):?$`)
	summaryWord = regexp.MustCompile(`(?i)^(sum|mean|average|avg|median|count|mittelwert):?$`)
)

// add takes one record: a row of values, or a line that may be skipped.
func (t *table) add(line int, cells []string) error {
	lead := firstFilled(cells)
	if lead == "" {
		return nil
	}
	if t.isTotal(cells, lead) {
		t.skip(line, fmt.Errorf("line %d starts with %s, like a row of totals, but more rows follow; remove it", line, quote(lead)))
		return nil
	}
	held, gap, remark := len(t.x.Data), t.gap, t.isRemark(cells, lead)
	label, where, err := t.parseRow(line, cells)
	if err == nil && remark {
		delete(t.known, lead)
		err = fmt.Errorf("line %d holds only %s, like a remark, but more rows follow; remove it", line, quote(lead))
	}
	if err != nil {
		t.x.Data, t.gap = t.x.Data[:held], gap
		numeric := len(filter(cells, func(cell string) bool { return countNumbers(trim(cell)) > 0 }))
		filled := filter(cells, func(cell string) bool { return trim(cell) != "" })
		switch {
		case t.repeatsHeader(cells), record{cells: []string{lead}, filled: len(filled), numeric: numeric}.isComment():
			t.skip(line, nil)
		case t.x.Rows > 0 && t.looksLikeNote(lead, len(filled), numeric):
			t.skip(line, err) // a note under the table
		default:
			return err
		}
		return nil
	}
	if t.footer != nil {
		return t.footer
	}
	t.x.Rows++
	t.sheet.lines = append(t.sheet.lines, line)
	if label != nil {
		t.labels = append(t.labels, *label)
	}
	if where != unmarked {
		t.splits = append(t.splits, where)
	}
	return nil
}

// isRemark catches the lines that are no rows of values, but would pass for a row of text or of gaps.
func (t *table) isRemark(cells []string, lead string) bool {
	if isDigit(lead[0]) && !t.hasText {
		return false
	}
	j := slices.IndexFunc(cells, func(cell string) bool { return trim(cell) != "" })
	if t.width > 2 && j < t.width && firstFilled(cells[j+1:]) == "" && strings.Contains(lead, " ") {
		_, isLevel := t.columns[j].places[lead]
		return !isLevel && t.known[lead] == "" && countNumbers(lead) == 0
	}
	return t.hasText && (t.repeatsHeader(cells) || comment.MatchString(lead) && len(lead) > 1)
}

// looksLikeNote tells words under a table from a damaged row.
func (t *table) looksLikeNote(lead string, filled, numeric int) bool {
	words := !isMissing(lead) && !isDigit(lead[0]) && countNumbers(lead) == 0 && t.known[lead] == "" && !strings.HasSuffix(lead, "!")
	return words && numeric <= 1 && 2*filled <= t.width
}

func (t *table) skip(line int, unlessLast error) {
	t.skipped = append(t.skipped, line)
	if t.footer == nil {
		t.footer = unlessLast
	}
}

// isTotal recognises a spreadsheet's summary row. In a column of text,
// words such as "average" and "sum" are categories.
func (t *table) isTotal(cells []string, lead string) bool {
	if isDigit(lead[0]) || t.x.Rows == 0 {
		return false
	}
	j := slices.IndexFunc(cells, func(cell string) bool { return trim(cell) != "" })
	return totalWord.MatchString(lead) || summaryWord.MatchString(lead) && j < t.width && !t.columns[j].text
}

func (t *table) repeatsHeader(cells []string) bool {
	return len(t.header) > 0 && len(cells) >= t.width &&
		slices.EqualFunc(cells[:t.width], t.header, func(cell, name string) bool { return cleanText(cell) == name })
}

// parseRow appends a row's features to t.x.Data.
func (t *table) parseRow(line int, cells []string) (label *string, where split, err error) {
	for len(cells) > t.width && trim(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) != t.width {
		return nil, 0, t.widthError(line, len(cells))
	}
	for j, c := range t.columns {
		cell := cells[j]
		switch c.role {
		case featureRole:
			if c.places != nil {
				t.addText(c, cell)
			} else {
				err = t.addValue(line, c, cell)
			}
		case packedRole:
			err = t.addPacked(line, c, trim(cell))
		case labelRole:
			text := t.intern(cell)
			label = &text
		case splitRole:
			if where = splitNamed(trim(cell)); where == unmarked {
				err = advice.Errorf("is %s, which names no training, validation or test split; correct it, or give {Ignore %v}", quote(cell), c)
			}
		case blankRole:
			if trim(cell) != "" {
				err = advice.Errorf("holds %s, though it is empty in the rows above; give {Ignore %v} to leave it out", quote(cell), c)
			}
		}
		if err != nil {
			return nil, 0, fmt.Errorf("line %d, column %v %w", line, c, err)
		}
	}
	if label != nil {
		t.known[*label] = *label
	}
	return label, where, nil
}

func (t *table) intern(cell string) string {
	if text, ok := t.known[cell]; ok {
		return text
	}
	return strings.Clone(cleanText(cell))
}

func (t *table) widthError(line, found int) error {
	others, amount, remedy := "the other rows have", "few", "complete or remove the row"
	if t.header != nil {
		others = "the header has"
	}
	if found > t.width {
		amount, remedy = "many", "a cell that contains the separator needs quotation marks"
	}
	return fmt.Errorf("line %d has too %s columns: %d, where %s %d; %s", line, amount, found, others, t.width, remedy)
}

func (t *table) addValue(line int, c *column, cell string) error {
	if v, ok := t.numbers.parse(cell); ok {
		t.x.Data = append(t.x.Data, float32(v))
		return nil
	}
	cell = cleanText(cell)
	_, parses := new(numbers).parse(cell)
	switch {
	case isMissing(cell):
		if t.x.Data = append(t.x.Data, matrix.Gap()); t.gap == "" {
			t.gap = fmt.Sprintf("line %d, column %v is %s", line, c, lo.Ternary(cell == "", "empty", quote(cell)))
		}
		return nil
	case parses:
		return advice.Errorf("is %s, but the decimal mark is %q by {Decimal} or by the cells before it; use one mark throughout", quote(cell), string(t.numbers.decimal))
	}
	return advice.Errorf("is %s, not a finite number; correct it, or empty the cell if it is unknown, or give {Kind %s=categorical}; see {Label}, {Ignore} and {Header} if the column or row holds no features", quote(cell), c.option())
}

func (t *table) addPacked(line int, c *column, cell string) error {
	values := packedValues(cell)
	if len(values) == 1 { // bits
		values = strings.Split(cell, "")
	}
	if len(values) != t.x.Cols {
		return fmt.Errorf("holds %d values, where the first row has %d; complete or remove the row", len(values), t.x.Cols)
	}
	for i, value := range values {
		if err := t.addValue(line, c, value); err != nil {
			return fmt.Errorf("has a value (number %d) that %w", i+1, err)
		}
	}
	return nil
}
