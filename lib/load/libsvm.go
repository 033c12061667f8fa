package load

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A line of LIBSVM text is a label, and then index:value for each feature that is not 0.
var libsvmLine = regexp.MustCompile(`(?m)^[-+]?[\d.]+([ \t]+qid:\d+)?([ \t]+\d+:[-+.\deE]+)([ \t]+\d+:[-+.\d]|\s*$)`)

func (r *reader) readLIBSVM(src *source) ([]*part, error) {
	type entry struct {
		row, index int32
		value      float32
	}
	var entries []entry
	p, lowest, highest := &part{}, 1, 1
	err := r.eachLine(src, func(number int, line []byte) error {
		text, _, _ := strings.Cut(string(line), "#")
		for i, field := range strings.Fields(trim(text)) {
			name, text, paired := strings.Cut(field, ":")
			index, err := strconv.ParseUint(name, 10, 31)
			switch value, finite := parseFloat(text); {
			case i == 0 && !paired && looksNumeric(field) && !strings.Contains(field, ","):
				p.labels = append(p.labels, strings.Clone(field))
			case i == 1 && name == "qid":
			case i == 0 || err != nil || !finite:
				return fmt.Errorf("line %d has %s, where LIBSVM text has one number for the label and then pairs such as 7:0.5", number, quote(field))
			default:
				entries = append(entries, entry{int32(len(p.labels) - 1), int32(index), float32(value)})
				lowest, highest = min(lowest, int(index)), max(highest, int(index))
			}
		}
		return nil
	})
	width := max(highest-lowest+1, r.shape.Height*r.shape.Width)
	if err = cmp.Or(err, r.checkValues(len(p.labels), width)); err != nil {
		return nil, err
	}
	r.notef("Features were counted from %d, and the last that occurs is %d; --shape HxW adds any after it that are always 0.", lowest, highest)
	p.x = matrix.New(len(p.labels), width)
	for _, e := range entries {
		p.x.Set(int(e.row), int(e.index)-lowest, e.value)
	}
	return []*part{p}, nil
}
