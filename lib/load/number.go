package load

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// numbers parses the cells of one file and learns its decimal mark on the way.
type numbers struct {
	decimal  byte   // '.' or ',' once an option or a cell has settled it
	doubtful string // the first cell read before that which could be either, such as "1,234"
	marks    string // the marks in such cells
}

var (
	// thousands matches whole numbers written in groups, as 1,234 or 1 234 567 or 12,34,567.
	thousands = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:\.\d{3})+|(?:[ '’\x{a0}\x{202f}\x{2009}]\d{3})+)$`)
	ungroup   = strings.NewReplacer(",", "", ".", "", " ", "", "'", "", "’", "", "\u00a0", "", "\u202f", "", "\u2009", "")
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// parse reads a finite number as spreadsheets, pandas and R write them.
func (n *numbers) parse(cell string) (float64, bool) {
	whole := 0
	for i := range len(cell) { // most cells are short whole numbers
		if !isDigit(cell[i]) || i > 8 {
			return n.parseGeneral(cell)
		}
		whole = 10*whole + int(cell[i]-'0')
	}
	return float64(whole), cell != ""
}

func (n *numbers) parseGeneral(cell string) (float64, bool) {
	if n.decimal == '.' {
		if v, ok := parseFloat(cell); ok {
			return v, true
		}
	}
	cell = strings.Replace(cleanText(cell), "−", "-", 1)
	if rest, ok := strings.CutSuffix(cell, "%"); ok && !strings.Contains(rest, "%") {
		v, ok := n.parseGeneral(rest)
		return v / 100, ok
	}
	if v, ok := truth(cell); ok {
		return v, true
	}
	at := strings.LastIndexAny(cell, ".,")
	if at < 0 {
		return parseFloat(ungrouped(cell))
	}
	mark, settled := cell[at], n.decimal
	grouped := len(cell)-at == 4 && n.decimal != mark && thousands.MatchString(cell)
	switch {
	case grouped && strings.IndexByte(cell, mark) < at: // 1.234.567
		n.decimal = otherMark(mark)
		return parseFloat(ungroup.Replace(cell))
	case grouped && settled != 0:
		return parseFloat(ungroup.Replace(cell))
	case settled != 0 && settled != mark, strings.IndexByte(cell, mark) < at:
		return 0, false
	}
	v, ok := parseFloat(ungrouped(cell[:at]) + "." + cell[at+1:])
	switch {
	case grouped && !strings.Contains(n.marks, string(mark)):
		n.marks += string(mark)
		n.doubtful = strings.Clone(cell)
	case ok && !grouped:
		n.decimal = mark
	}
	return v, ok
}

func otherMark(mark byte) byte {
	if mark == '.' {
		return ','
	}
	return '.'
}

func ungrouped(whole string) string {
	if len(whole) > 4 && thousands.MatchString(whole) {
		return ungroup.Replace(whole)
	}
	return whole
}

// parseFloat is strconv.ParseFloat without Go's own spellings, NaN and infinities.
func parseFloat(text string) (float64, bool) {
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil && math.Abs(v) <= math.MaxFloat32 && !strings.ContainsAny(text, "xX_")
}

func truth(cell string) (float64, bool) {
	switch cell {
	case "TRUE", "True", "true":
		return 1, true
	case "FALSE", "False", "false":
		return 0, true
	}
	return 0, false
}

// looksNumeric reports whether a cell is a number under either decimal mark,
// however large.
func looksNumeric(cell string) bool {
	if _, ok := new(numbers).parse(cell); ok {
		return true
	}
	v, _ := strconv.ParseFloat(cell, 64)
	return math.Abs(v) > math.MaxFloat32
}

// packedValues splits a cell that holds a whole example: "0 12 255 …" as in
// FER-2013, or "[0, 12, 255, …]" as pandas writes a list.
func packedValues(cell string) []string {
	if strings.HasPrefix(cell, "[") {
		return strings.FieldsFunc(cell, func(c rune) bool { return strings.ContainsRune("[], \n", c) })
	}
	return strings.FieldsFunc(cell, func(c rune) bool { return c == ' ' || c == '\n' })
}

// countNumbers returns how many numbers a cell holds.
func countNumbers(cell string) int {
	if values := packedValues(cell); len(values) >= 4 && looksNumeric(values[0]) && looksNumeric(values[1]) && looksNumeric(values[len(values)-1]) {
		return len(values)
	}
	if looksNumeric(cell) {
		return 1
	}
	return 0
}
