package load

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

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
		return sequence(width)
	case width == r.fileWidth()+len(r.model.Source.Skipped):
		return lo.Without(sequence(width), r.model.Source.Skipped...)
	}
	return nil
}

// modelColumns returns the columns that hold the model's features, in its order, or nil if they must be guessed.
func (r *reader) modelColumns(s *survey, columns []*column) (found []*column, err error) {
	if s.header == nil && !slices.ContainsFunc(columns, func(c *column) bool { return c.role == packedRole && s.width != r.fileWidth() }) {
		return pick(columns, r.placesOf(s.width)), nil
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
			return nil, fmt.Errorf("it has no column %s, which the model was trained on; the model's columns are %s, and the file's are %s", quote(name), list(r.model.Columns), list(columns))
		}
	}
	return found, nil
}
