package load

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/escape"
)

// This file finds a trained model's features among the columns of later data.

// fileWidth returns the number of features in a row of the model's training file, or 0 if there is no model.
func (r *reader) fileWidth() int {
	if stored := r.model.Source.Resized; stored.Width > 0 {
		return stored.Height * stored.Width
	}
	return len(r.model.Low)
}

// placesOf returns where the model's features stand among so many unnamed columns, or nil if that is not known.
func (r *reader) placesOf(width int) []int {
	switch {
	case r.Label != "" && r.Label != none || len(r.Ignore) > 0:
	case width == r.fileWidth() || width == len(r.model.Low):
		return lo.Range(width)
	case width == r.fileWidth()+len(r.model.Source.Skipped) && r.model.Columns == nil: // laid out as the training file was
		return lo.Without(lo.Range(width), r.model.Source.Skipped...)
	}
	return nil
}

// modelColumns returns the columns that hold the model's features, in its order, or nil if they must be guessed.
func (r *reader) modelColumns(s *survey, columns []*column) (found []*column, err error) {
	if s.header == nil && !slices.ContainsFunc(columns, func(c *column) bool { return c.role == packedRole && s.width != r.fileWidth() }) {
		found = pick(columns, r.placesOf(s.width))
		return lo.Ternary(r.labelsMoved(found, lo.Without(columns, found...)), nil, found), nil
	}
	keyOf := func(name string) string { return strings.ToLower(escape.Spreadsheet(name)) } // as our own CSV files have it
	byName := lo.GroupBy(columns, func(c *column) string { return keyOf(c.name) })
	for _, name := range r.model.Columns {
		key := keyOf(name)
		switch same := prefer(byName[key], func(c *column) bool { return c.name == name }); {
		case len(same) > 0:
			found, byName[key] = append(found, same[0]), lo.Without(byName[key], same[0])
		case r.model.Images: // pixels are known by their order
			return nil, nil
		default:
			return nil, fmt.Errorf("it has no column %s, which the model was trained on; the model's columns are %s, and the file's are %s%s",
				quote(name), list(r.model.Columns), list(columns), lo.Ternary(r.form == nil, "", "; to have a column filled, add it with empty cells"))
		}
	}
	return found, nil
}

// labelsMoved reports whether a file with no header has its labels in another place than the training file had:
// a feature holds text, or an image's corner takes a few values while the supposed labels never change.
func (r *reader) labelsMoved(features, others []*column) bool {
	if len(features) == 0 || len(others) == 0 {
		return false
	}
	levels := func(c *column) int { return len(lo.Uniq(c.cells)) }
	corner := max(levels(features[0]), levels(features[len(features)-1]))
	return lo.SomeBy(lo.Range(len(features)), func(j int) bool { return features[j].text && lo.NthOrEmpty(r.model.Levels, j) == nil }) ||
		r.model.Images && len(others[0].cells) >= 20 && levels(others[0]) == 1 && corner > 1 && corner <= 10
}

// extended returns the model's coding with what this reading adds to it, for a model that trains on from here.
func (r *reader) extended(p *part) *dataset.Coding {
	c := r.model
	if c.Source.Transposed = cmp.Or(r.source.Transposed, c.Source.Transposed); r.Resize != "" {
		c.Source.Resized = cmp.Or(c.Source.Resized, r.source.Resized, p.shape)
	}
	if c.Columns == nil && len(p.columns) == len(c.Low) {
		c.Columns = p.columns
	}
	return &c
}
