package notebook

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
	"github.com/boltzlab/boltzlab/lib/internal/lessons"
	"github.com/boltzlab/boltzlab/lib/paper"
)

// Record keeps a headline number for results.csv and the scorecard, in place of the last one
// with this id and preset, unless that is a lesson's and this cell is not. The spread is a standard deviation, or
// NaN for a single run. Ids that start with p1/ or p2/ must be among [paper.Values].
func (nb *Notebook) Record(id string, measured, spread float64) {
	if unknownValue(id) {
		Check(fmt.Errorf("the papers have no value %q: take an id from paper.Values(), or start your own with extra/", id))
	}
	nb.save(numberRecord(id, measured, spread))
}

// RecordBracket records a likelihood, with the further end of its bracket as its uncertainty.
func (nb *Notebook) RecordBracket(id string, b experiment.Bracket) {
	r := numberRecord(id, b.Value, math.NaN())
	r.Margin = max(b.High-b.Value, b.Value-b.Low)
	nb.save(r)
}

func unknownValue(id string) bool {
	known := slices.ContainsFunc(paper.Values(), func(v paper.Value) bool { return v.ID == id })
	return !known && (strings.HasPrefix(id, "p1/") || strings.HasPrefix(id, "p2/"))
}

func numberRecord(id string, measured, spread float64) paper.Record {
	if math.IsNaN(measured) || math.IsInf(measured, 0) || math.IsInf(spread, 0) {
		Check(fmt.Errorf("cannot record %g ± %g as %s: give a finite number", measured, spread, id))
	}
	r := paper.Record{ID: id, Measured: &measured}
	if !math.IsNaN(spread) {
		r.Spread = &spread
	}
	return r
}

// Decide shows the verdicts on one of [paper.Claims], with their control, and keeps them for the scorecard.
func (nb *Notebook) Decide(id string, trial paper.Trial) {
	claims := paper.Claims()
	i := slices.IndexFunc(claims, func(c paper.Claim) bool { return c.ID == id })
	if i < 0 {
		Check(fmt.Errorf("there is no claim %q: take an id from paper.Claims(), or use Say for a claim of your own", id))
	}
	verdicts := []paper.Verdict{paper.Holds, paper.DoesNotHold, paper.WithinNoise, paper.Mixed, paper.Inconclusive}
	for k, test := range []paper.Test{trial.Test, trial.Strict, trial.Control} {
		if !slices.Contains(verdicts, test.Verdict) && (k == 0 || test != paper.Test{}) {
			Check(fmt.Errorf("%q is not a verdict on %s: compute one with paper.Compare, Judge or If", test.Verdict, id))
		}
	}
	r := trial.Record(id)
	text, args := "> *%s:* **%s** (preset %s).\n>\n> %s", []any{claims[i].Text, r.Verdict, nb.preset, r.Evidence}
	if r.Strict != (paper.Test{}) {
		text = strings.Replace(text, "**%s**", "**%s** as the paper tested it", 1) + "\n>\n> Under our stricter test: **%s**. %s"
		args = append(args, r.Strict.Verdict, r.Strict.Evidence)
	}
	if r.Control != (paper.Test{}) {
		text, args = text+"\n>\n> On a control, where it must not hold: *%s*. %s", append(args, r.Control.Verdict, r.Control.Evidence)
	}
	nb.notes.cautionIfEdited()
	if cautions := nb.notes.cautioned(); cautions != "" {
		text, args = text+"\n>\n> %s", append(args, cautions)
	}
	nb.Say(text, args...)
	nb.save(r)
}

// Claim is Decide for a single verdict with no control. The evidence is formatted as by fmt.Sprintf.
func (nb *Notebook) Claim(id string, verdict paper.Verdict, evidence string, args ...any) {
	nb.Decide(id, paper.Trial{Test: verdict.Because(evidence, args...)})
}

// Records returns what notebooks have recorded at this preset, on this cache.
func (nb *Notebook) Records() []paper.Record {
	records, err := paper.ReadRecords(nb.recordsDir())
	if err != nil {
		nb.Notice(err.Error())
	}
	return records
}

func (nb *Notebook) recordsDir() string { return filepath.Join(nb.cache, "records", string(nb.preset)) }

// save keeps a record, signed with what made it. A cell that was changed leaves the lesson's own record alone.
func (nb *Notebook) save(r paper.Record) {
	r.Preset, r.Made = string(nb.preset), maker()
	if nb.out != "" {
		Check(r.Save(filepath.Join(nb.out, "records")))
	}
	if r.Standing() == paper.Changed && nb.lessonHas(r.ID) {
		if r.Measured != nil || r.Verdict != "" {
			nb.Notice("This cell, or a declaration that it uses, is not as in the lesson, so the scorecard keeps the lesson's own result.")
		}
		return
	}
	if err := r.Save(nb.recordsDir()); err != nil { // a class may share a cache that only its teacher can write to
		nb.Notice("The cache cannot be written to, so the scorecard will not see this cell's results. Set BOLTZLAB_CACHE to a folder of your own.")
	}
}

func (nb *Notebook) lessonHas(id string) bool {
	records, _ := paper.ReadRecords(nb.recordsDir()) // one that cannot be read is better replaced
	return slices.ContainsFunc(records, func(r paper.Record) bool { return r.ID == id && r.Made.Lesson && r.Standing() != paper.OutOfDate })
}

func maker() paper.Maker {
	uses := fingerprint.Used()
	made := paper.Maker{Uses: strings.Join(uses, " "), Code: fingerprint.Library.Sum(uses...)}
	if cell, err := fingerprint.Running(); err == nil {
		made.Cell = cell.Sum()
		made.Lesson = lessons.Has(made.Cell)
	}
	return made
}
