package load

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

var (
	// A line of LIBSVM text is a label, and then index:value for each feature that is not 0.
	libsvmLine = regexp.MustCompile(`(?m)^[ \t]*[-+]?[\d.]+([eE][-+]?\d+)?([ \t]+qid:\d+)?([ \t]+\d+:[-+.\deE]+)([ \t]+\d+:[-+.\d]|\s*$|\s+#)`)
	// scikit-learn may say in a comment where the indices start.
	baseComment = regexp.MustCompile(`(?i)indices are (zero|one)-based`)
)

// An entry is one index:value pair.
type entry struct {
	row, index int32
	value      float32
}

// readLIBSVM leaves the values in p.entries, since only all splits together show how many features there are.
func (r *reader) readLIBSVM(src *source) ([]*part, error) {
	r.uses("base")
	p := &part{}
	return []*part{p}, r.eachLine(src, func(number int, line []byte) error {
		text, comment, _ := strings.Cut(string(line), "#")
		if said := baseComment.FindStringSubmatch(comment); said != nil {
			p.base = lo.Ternary(strings.EqualFold(said[1], "zero"), "0", "1")
		}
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
				p.entries = append(p.entries, entry{int32(len(p.labels) - 1), int32(index), float32(value)})
			}
		}
		return nil
	})
}

// fillIn turns the entries of LIBSVM text into matrices, with one numbering of the features for all splits.
func (r *reader) fillIn(parts []*part) error {
	lowest, highest, said := 1, 0, ""
	for _, p := range parts {
		for _, e := range p.entries {
			lowest, highest = min(lowest, int(e.index)), max(highest, int(e.index))
		}
		said = cmp.Or(said, p.base)
	}
	width := r.area()
	base := cmp.Or(r.Base, said, r.model.Source.Base, lo.Ternary(lowest == 0, "0", ""))
	if base == "" && (highest == width-1 || highest < width && r.model.Low != nil) {
		return advice.Errorf("its indices, up to %d, fit %d features whether they count from 0, as scikit-learn's do, or from 1, as LIBSVM's do; give {Base 0} or {Base 1}", highest, width)
	}
	r.source.Base = cmp.Or(base, "1")
	r.notef("Features were counted from %s, and the last that occurs is %d; {Base} says otherwise, and {Shape HxW} adds any after it that are always 0.", r.source.Base, highest)
	for _, p := range parts {
		from := atoi(cmp.Or(r.Base, p.base, r.source.Base))
		width = max(width, highest-atoi(r.source.Base)+1)
		if err := r.checkValues(len(p.labels), width); err != nil {
			return err
		}
		p.x = matrix.New(len(p.labels), width)
		for _, e := range p.entries {
			if j := int(e.index) - from; j < 0 || j >= width {
				return advice.Errorf("it has a feature 0, but its heading, its other splits or the model's training file count from 1; give {Base 0} if all count from 0")
			}
			p.x.Set(int(e.row), int(e.index)-from, e.value)
		}
	}
	return nil
}
