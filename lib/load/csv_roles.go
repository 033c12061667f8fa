package load

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
)

// A role is what a column of a text file is for.
type role int

const (
	featureRole role = iota
	packedRole       // a whole example in one cell
	labelRole
	splitRole
	ignoredRole
	blankRole  // empty, with no name
	wantedRole // a model's feature, until the other roles are settled
)

// A column is one column of a text file, as the top of the file shows it.
type column struct {
	index  int
	name   string
	cells  []string // the sample's cells that are not missing
	text   bool     // most of them are not numbers
	count  int      // numbers in a cell
	role   role
	places map[string]int // of each different cell, if the column is a feature that is read as text
	kind   dataset.Kind   // if an option or a model says so
}

func (c *column) String() string {
	if c.name == "" {
		return strconv.Itoa(c.index + 1)
	}
	return quote(c.name)
}

// option returns the column's name, or its number where the name would need quoting in a shell.
func (c *column) option() string {
	return lo.Ternary(plainName.MatchString(c.name), c.name, strconv.Itoa(c.index+1))
}

var (
	plainName   = regexp.MustCompile(`^\pL[\pL\d_.-]*$`)
	labelColumn = regexp.MustCompile(`(?i)^(y|labels?|class(es)?|targets?|digit|category|emotion|expression|species|klasse|classe|clase|etiqueta|(class|label|target)[ _.]?(label|id|name|index))$`)
	indexColumn = regexp.MustCompile(`(?i)^(unnamed: \d+(\.\d+)?|\.\.\.1|#|id|index|idx|level_0|nr\.?|no\.?|row|rownames?|row\.names|(row|image|img|sample|example)[ _.]?(id|no|number|index)|file|file[ _.]?(name|path)|path)$`)
	wholeNumber = regexp.MustCompile(`^-?\d{1,2}(\.0)?$`)
	bitString   = regexp.MustCompile(`^[01]{4,}$`)
	splitColumn = regexp.MustCompile(`(?i)^(usage|split|set|subset|partition)$`)
)

func isLabelColumn(name string) bool { return labelColumn.MatchString(name) }
func isIndexColumn(name string) bool { return indexColumn.MatchString(name) }

func splitNamed(cell string) split { return splitWords[stem(cell)] }

func describeColumns(s *survey) []*column {
	columns := make([]*column, s.width)
	rows := filter(s.rows, func(rec record) bool { return rec.values > 0 && len(rec.cells) >= s.width })
	for j := range columns {
		c := &column{index: j}
		if s.header != nil {
			c.name = s.header[j]
		}
		numeric, empty := 0, lo.CountBy(rows, func(rec record) bool { return rec.cells[j] == "" })
		for _, rec := range rows {
			cell := rec.cells[j]
			if isMissing(cell) {
				continue
			}
			c.cells = append(c.cells, cell)
			if n := countNumbers(cell); n > 0 {
				numeric++
				c.count = cmp.Or(c.count, n)
			}
		}
		c.text = 2*numeric < len(c.cells)
		if bits := filter(c.cells, bitString.MatchString); 2*len(bits) > len(c.cells) && (len(bits[0]) >= 8 || slices.Min(bits)[0] == '0') && !isIndexColumn(c.name) && !isLabelColumn(c.name) {
			c.count = len(bits[0])
		}
		switch {
		case empty == len(rows) && empty > 1 && c.name == "" && (s.header != nil || j == 0 || columns[j-1].role == blankRole):
			c.role = blankRole
		case c.count > 1 && !c.text:
			c.role = packedRole
		}
		columns[j] = c
	}
	return columns
}

// distinct reports whether no value occurs twice in the sample.
func (c *column) distinct() bool { return len(lo.Uniq(c.cells)) == len(c.cells) }

// assignRoles decides what each column is for: by the options, then by its name, then by its cells.
// The wanted columns are a model's features. If there are any, they are the only ones.
func (r *reader) assignRoles(s *survey, columns, wanted []*column) error {
	pictures := r.holdsPictures(columns)
	for j, c := range wanted {
		if c.role = wantedRole; lo.NthOrEmpty(r.model.Levels, j) != nil {
			c.kind = dataset.Categorical
		}
	}
	asked, err := r.askedKinds(columns)
	if err != nil {
		return err
	}
	for j, kind := range asked {
		columns[j].kind, columns[j].role = kind, featureRole
	}
	for _, name := range r.Ignore {
		if name == none {
			continue
		}
		c, err := findColumn(columns, "Ignore", name)
		if err != nil {
			return err
		}
		c.role = ignoredRole
	}
	free := func(c *column) bool { return c.role == featureRole && c.kind == "" }
	named := r.Label != "" && !oneOf(r.Label, none, first, last)
	if named {
		if c, err := findColumn(columns, "Label", r.Label); err == nil {
			c.role, r.used["label"] = labelRole, true
		} else if r.labelFile() == nil {
			return fmt.Errorf("%w, and there is no such file", err)
		}
	}
	for i, c := range filter(columns, free) {
		switch {
		case splitColumn.MatchString(c.name) && slices.ContainsFunc(c.cells, func(cell string) bool { return splitNamed(cell) != unmarked }):
			c.role = lo.Ternary(r.form == nil, splitRole, ignoredRole) // a file that is to be filled stays whole
		case oneOf(none, r.Ignore...):
		case isIndexColumn(c.name) && (c.text || c.distinct() || strings.HasPrefix(c.name, "Unnamed")), i == 0 && c.name == "" && s.header != nil:
			r.ignoreIndex(c)
		}
	}
	if !named {
		err = r.chooseLabel(s, filter(columns, free), pictures || len(wanted) > 0)
	}
	if len(wanted) > 0 { // a doubt about the labels does not concern a trained model
		return r.keepOnly(wanted, columns)
	}
	for _, c := range filter(columns, free) {
		c.kind = lo.Ternary(r.kindOfAll() == dataset.Real, "", r.kindOfAll())
	}
	return cmp.Or(err, r.sortText(filter(columns, free), pictures))
}

func (r *reader) keepOnly(wanted, columns []*column) error {
	for _, c := range filter(columns, func(c *column) bool { return c.role == featureRole || c.role == packedRole }) {
		c.role = ignoredRole
		r.notef("Column %v is none of the model's, and was left out.", c)
	}
	for _, c := range wanted {
		if c.role != wantedRole {
			return advice.Errorf("column %v is one that the model was trained on, so {Label} and {Ignore} cannot take it out", c)
		}
		c.role = featureRole
	}
	return nil
}

// idColumn matches names such as userId, movie_id and itemID.
var idColumn = regexp.MustCompile(`(?i:[ _.]id|^(user|item|movie|product|customer)(id)?)$|[a-z]I[dD]$`)

func (r *reader) ignoreIndex(c *column) {
	c.role = ignoredRole
	r.notef("Column %v was taken for the rows' numbers or names, and left out; {Label %v} makes it the labels.", c, c)
}

// chooseLabel marks the column of labels among the free ones. Unnamed columns
// of numbers are judged later, from all their values. If the labels are no part of an example, they are apart.
func (r *reader) chooseLabel(s *survey, free []*column, apart bool) error {
	if oneOf(r.Label, first, last) && len(free) > 0 {
		free[columnAt(r.Label, len(free))].role, r.used["label"] = labelRole, true
		return nil
	}
	hasX := slices.ContainsFunc(free, func(c *column) bool { return strings.EqualFold(c.name, "x") })
	found := filter(free, func(c *column) bool {
		return isLabelColumn(c.name) && (!hasX || !strings.EqualFold(c.name, "y") || c.text)
	})
	texts := filter(free, func(c *column) bool { return c.text && !c.looksMeasured() })
	if len(found) == 0 {
		found = prefer(texts, func(c *column) bool { return !c.distinct() })
		found = filter(found, func(c *column) bool { return !c.distinct() || len(c.cells) < 10 })
		if !apart && (len(found) > 1 || len(free) == 1) { // a table of categories
			found = nil
		}
	}
	switch {
	case r.Label == none && !apart:
		if len(found) == 1 && lo.EveryBy(found[0].cells, wholeNumber.MatchString) && len(lo.Uniq(found[0].cells)) > 2 && !found[0].distinct() {
			s.classColumn = found[0].index + 1
		}
		return nil
	case r.Label == none:
		for _, c := range found {
			c.role = ignoredRole
			r.notef("Column %v looks like labels and was left out.", c)
		}
		return nil
	case len(found) > 1:
		return advice.Errorf("columns %s could each be the labels; choose one with {Label} and leave the others out with {Ignore}", list(found))
	case len(found) == 0:
		return nil
	}
	found[0].role = labelRole
	r.notef("Labels are from column %v; {Label} says otherwise.", found[0])
	return nil
}

// findColumn resolves an option's value: a name first, then a position.
func findColumn(columns []*column, option, value string) (*column, error) {
	value = cleanText(value)
	found := filter(columns, func(c *column) bool { return c.name != "" && strings.EqualFold(c.name, value) })
	switch found = prefer(found, func(c *column) bool { return c.name == value }); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1 && columnAt(value, len(columns)) < 0:
		return nil, advice.Errorf("{%s} is %q, and %d columns have that name; give the column's number", option, value, len(found))
	}
	if j := columnAt(value, len(columns)); j >= 0 {
		return columns[j], nil
	}
	return nil, advice.Errorf("{%s} is %q, but the %d columns are %s", option, value, len(columns), list(columns))
}

// findFeatures returns a part with the names and places of the features, and their number.
func findFeatures(s *survey, columns []*column) (p *part, count int, err error) {
	features := filter(columns, func(c *column) bool { return c.role == featureRole })
	packed := filter(columns, func(c *column) bool { return c.role == packedRole })
	switch {
	case len(packed) == 1 && len(features) == 0:
		return &part{pixels: namesPixels(packed[0].name)}, packed[0].count, nil
	case len(packed) > 0:
		return nil, 0, advice.Errorf("column %v holds a whole example in each cell, so it is unclear what to do with %s; use {Label} or {Ignore} on them",
			packed[0], list(append(features, packed[1:]...)))
	case len(features) == 0:
		return nil, 0, advice.Errorf("no column is left for the features; check {Separator}, {Label} and {Ignore}")
	}
	p = &part{places: convert(features, func(c *column) int { return c.index }), width: s.width, classColumn: s.classColumn}
	if s.header != nil {
		p.columns = pick(s.header, p.places)
	}
	return p, len(features), nil
}
