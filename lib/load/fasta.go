package load

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// fastaStart matches a line that names a sequence, and the start of that sequence.
var fastaStart = regexp.MustCompile(`(?m)^[ \t]*>.*\n\s*[A-Za-z.*?~ \t-]+$`)

// readFASTA reads aligned sequences as a table with a categorical column for each site.
func (r *reader) readFASTA(src *source) ([]*part, error) {
	p := &part{}
	var sequences [][]byte
	err := r.eachLine(src, func(number int, line []byte) error {
		switch text := trim(string(line)); {
		case strings.HasPrefix(text, ">"):
			p.names, sequences = append(p.names, cleanText(text[1:])), append(sequences, nil)
		case text == "" || text[0] == ';' || text[0] == '#':
		case sequences == nil:
			r.notef("Line %d stands above the first sequence, and was skipped as a title.", number)
		default:
			text = strings.Join(strings.Fields(text), "")
			if i := strings.IndexFunc(text, func(c rune) bool { return c > 'z' || !unicode.IsLetter(c) && !strings.ContainsRune(".-*?", c) }); i >= 0 {
				return fmt.Errorf("line %d has %q, which is no letter of a sequence; a name needs a line of its own that starts with >", number, []rune(text[i:])[0])
			}
			sequences[len(sequences)-1] = append(sequences[len(sequences)-1], text...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	aligned, err := r.align(p.names, convert(sequences, func(s []byte) string { return string(s) }))
	if err == nil {
		err = r.checkValues(len(aligned), len(aligned[0]))
	}
	if err != nil {
		return nil, err
	}
	r.tabulate(p, aligned)
	return []*part{p}, nil
}

// align returns the sequences in capitals, with − for every deletion, or says which differs in length.
func (r *reader) align(names, sequences []string) ([]string, error) {
	uneven := func(all []string) int {
		return slices.IndexFunc(all, func(s string) bool { return len(s) != len(all[0]) })
	}
	if i := uneven(sequences); i >= 0 {
		matches := convert(sequences, func(s string) string {
			return strings.Map(func(c rune) rune { return lo.Ternary(unicode.IsLower(c) || c == '.', -1, c) }, s)
		})
		if uneven(matches) >= 0 || matches[0] == "" {
			return nil, fmt.Errorf("sequence %d (%s) has %d sites, but the first has %d; align the sequences first, as MAFFT or Clustal does", i+1, quote(names[i]), len(sequences[i]), len(sequences[0]))
		}
		r.notef("Lower-case letters were taken for insertions, as in the A3M format, and left out.")
		sequences = matches
	}
	if len(sequences) == 0 || sequences[0] == "" {
		return nil, errors.New("it names no sequence that has a letter")
	}
	return convert(sequences, func(s string) string { return strings.ToUpper(strings.ReplaceAll(s, ".", "-")) }), nil
}

// tabulate gives every site the letters of the whole file as its levels.
func (r *reader) tabulate(p *part, sequences []string) {
	letters := convert(lo.Uniq([]rune(strings.Join(sequences, ""))), func(c rune) string { return string(c) })
	unknown := []string{"?", "X"}
	if lo.Every(strings.Split("ACGTUNX?-*", ""), append(slices.Concat(r.model.Levels...), letters...)) { // DNA or RNA
		unknown = append(unknown, "N")
	}
	letters = lo.Without(letters, unknown...)
	p.x, p.texts = matrix.New(len(sequences), len(sequences[0])), lo.Times(len(sequences[0]), func(int) []string { return letters })
	alphabet := strings.Join(letters, "")
	for i, s := range sequences {
		for j := range len(s) {
			place := strings.IndexByte(alphabet, s[j])
			p.x.Set(i, j, lo.Ternary(place < 0, matrix.Gap(), float32(place)))
		}
	}
	r.source.Headerless = true
	r.notef("Each site is a column, in which a deletion (-) is one more category, and %s stand for an unknown letter.", list(unknown))
}
