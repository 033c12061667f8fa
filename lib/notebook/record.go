package notebook

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/paper"
)

// Record keeps a headline number for results.csv, in place of the last one with this id and preset.
// The spread is a standard deviation, or NaN for a single run. Ids that start with p1/ or p2/ must be among [paper.Values].
// A bare number says nothing of its settings, so it is set beside no published value: for that, use [Session.Publish].
func (s *Session) Record(id string, measured, spread float64) {
	if notInPapers(id) {
		Check(fmt.Errorf("the papers have no value %q: take an id from paper.Values(), or start your own with extra/", id))
	}
	s.saveNumber(paper.Record{ID: id}, measured, spread)
}

// RecordBracket records a likelihood, with the further end of its bracket as its uncertainty.
func (s *Session) RecordBracket(id string, b experiment.Bracket) {
	s.saveNumber(paper.Record{ID: id, Margin: max(b.High-b.Value, b.Value-b.Low), Settings: b.About}, b.Value, math.NaN())
}

// rowIDs has the rows that the papers' ids name otherwise.
var rowIDs = map[string]string{"pixels": "raw", "single": "single-60000", "single, 50% of the data": "single-30000"}

// Publish records each group's mean with its settings, and returns a column of the published values, whose
// heading says so if the paper's settings were others. On other data than the paper's it is empty, and so no table shows it. In id, %s stands for the group's name, in lower case and with
// hyphens: CAE-1 becomes cae-1. Of a paper's ids it records those that exist, so a row of controls may stay in the column.
func (s *Session) Publish(id string, c compare.Column) compare.Column {
	published := compare.Column{Name: "published"}
	for _, group := range c.Groups {
		r := paper.Record{ID: strings.ReplaceAll(id, "%s", cmp.Or(rowIDs[group.Name], slug(group.Name))), Settings: group.About}
		mean, spread := stat.MeanStdDev(group.Repeats, nil)
		if notInPapers(r.ID) || math.IsNaN(mean) {
			continue
		}
		if d := c.Interval(group.Name); d.N > 1 {
			r.Margin = d.High - d.Mean
		}
		s.saveNumber(r, mean, spread)
		if paper.OtherData(r.ID, r.Settings) || math.IsNaN(paper.Published(r.ID)) {
			continue
		}
		if published.Add(group.Name, paper.Published(r.ID)); !paper.Comparable(r.ID, r.Settings) {
			published.Name = "published, for other settings"
		}
	}
	return published
}

func notInPapers(id string) bool {
	return (strings.HasPrefix(id, "p1/") || strings.HasPrefix(id, "p2/")) && lo.NoneBy(paper.Values(), func(v paper.Value) bool { return v.ID == id })
}

func (s *Session) saveNumber(r paper.Record, measured, spread float64) {
	if math.IsNaN(measured) || math.IsInf(measured, 0) || math.IsInf(spread, 0) {
		Check(fmt.Errorf("cannot record %g ± %g as %s: give a finite number", measured, spread, r.ID))
	}
	r.Measured, r.Spread = &measured, lo.Ternary(math.IsNaN(spread), nil, &spread)
	s.save(r)
}

// Decide shows the verdicts on a claim, with their control, and records them.
// The claim is a sentence of your own, or the id of one of [paper.Claims].
func (s *Session) Decide(claim string, trial paper.Trial) {
	if trial.Test.Verdict == "" {
		Check(fmt.Errorf("the trial of %q has no Test: get one from a column, as with Higher, or from paper.If", claim))
	}
	r := trial.Record(claim)
	text, args := "> *%s:* **%s** (preset %s).\n>\n> %s", []any{paper.Text(claim), r.Verdict, s.preset, r.Evidence}
	if r.Strict.Verdict != "" {
		text, args = text+"\n>\n> By the stricter test: **%s**. %s", append(args, r.Strict.Verdict, r.Strict.Evidence)
	}
	if r.Control.Verdict != "" {
		text, args = text+"\n>\n> On a control, where it must not hold: *%s*. %s", append(args, r.Control.Verdict, r.Control.Evidence)
	}
	if len(r.Settings) > 0 {
		text, args = text+"\n>\n> <small>Settings: %s.</small>", append(args, r.Settings)
	}
	s.Say(text, args...)
	s.save(r)
}

// Records returns what this cell has recorded, and under all other ids what earlier cells did, at this preset and on this cache.
// Given the start of an id, it returns only those that start so.
func (s *Session) Records(prefix ...string) []paper.Record {
	earlier, err := paper.ReadRecords(s.recordsDir())
	if err != nil {
		s.Notice(err.Error())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	id := func(r paper.Record) string { return r.ID }
	own := lo.KeyBy(s.records, id)
	all := lo.UniqBy(append(earlier, s.records...), id)
	return lo.FilterMap(all, func(r paper.Record, _ int) (paper.Record, bool) {
		return lo.ValueOr(own, r.ID, r), strings.HasPrefix(r.ID, strings.Join(prefix, ""))
	})
}

func (s *Session) recordsDir() string { return filepath.Join(s.cache, "records", string(s.preset)) }

func (s *Session) save(r paper.Record) {
	r.Preset = string(s.preset)
	s.mu.Lock()
	s.records = append(s.records, r)
	s.mu.Unlock()
	if s.out != "" {
		Check(r.Save(filepath.Join(s.out, "records")))
	}
	if err := r.Save(s.recordsDir()); err != nil { // a class may share a cache that only its teacher can write to
		s.Notice("The cache cannot be written to, so later cells will not see this one's records. Set BOLTZLAB_CACHE to a folder of your own.")
	}
}
