package paper

import (
	"math"
	"slices"
	"strings"

	_ "github.com/boltzlab/boltzlab/lib" // for its source
	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
	"github.com/boltzlab/boltzlab/lib/internal/lessons"
)

// A Maker says what made a record. A notebook fills it in.
type Maker struct {
	Cell   string `json:"cell,omitempty"`   // a fingerprint of the cell, with the declarations that it uses
	Lesson bool   `json:"lesson,omitempty"` // whether that was a lesson's cell, unchanged
	Uses   string `json:"uses,omitempty"`   // the packages and experiments behind the result, between spaces
	Code   string `json:"code,omitempty"`   // a fingerprint of their code
	// Retired says that nothing vouches for the record any more: the cache was cleared, or its format had no Maker.
	Retired bool `json:"retired,omitempty"`
}

// A Standing says how far a record can be set beside the papers.
type Standing string

// The standings, of which a record has the last that applies.
const (
	Current       Standing = "current"
	NotComparable Standing = "not comparable"               // a published number, measured at the quick preset
	Changed       Standing = "not at the lesson's settings" // it came from an edited cell, or from a cell of one's own
	OutOfDate     Standing = "out of date"                  // its code or its lesson has changed since, or it is retired
)

// Standing judges the record against the running library.
func (r Record) Standing() Standing {
	made, signed := r.Made, r.Made != Maker{}
	switch {
	case made.Retired, made.Lesson && !lessons.Has(made.Cell),
		signed && made.Code != fingerprint.Library.Sum(strings.Fields(made.Uses)...):
		return OutOfDate
	case signed && !made.Lesson && onScorecard(r.ID):
		return Changed
	case r.Preset == "quick" && !math.IsNaN(Published(r.ID)):
		return NotComparable
	}
	return Current
}

func onScorecard(id string) bool {
	return slices.ContainsFunc(Values(), func(v Value) bool { return v.ID == id }) ||
		slices.ContainsFunc(Claims(), func(c Claim) bool { return c.ID == id }) ||
		slices.ContainsFunc(Figures(), func(f Figure) bool { return f.ID == id })
}
