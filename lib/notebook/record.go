package notebook

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boltzlab/boltzlab/lib/paper"
)

// Record keeps a headline number for results.csv and the scorecard, in place of
// the last one with this id and preset. The spread is a standard deviation, or
// NaN for a single run. Ids that start with p1/ or p2/ must be among [paper.Values].
func (nb *Notebook) Record(id string, measured, spread float64) {
	known := slices.ContainsFunc(paper.Values(), func(v paper.Value) bool { return v.ID == id })
	if !known && (strings.HasPrefix(id, "p1/") || strings.HasPrefix(id, "p2/")) {
		Check(fmt.Errorf("the papers have no value %q: take an id from paper.Values(), or start your own with extra/", id))
	}
	if math.IsNaN(measured) || math.IsInf(measured, 0) || math.IsInf(spread, 0) {
		Check(fmt.Errorf("cannot record %g ± %g as %s: give a finite number", measured, spread, id))
	}
	r := paper.Record{ID: id, Measured: &measured}
	if !math.IsNaN(spread) {
		r.Spread = &spread
	}
	nb.save(r)
}

// Claim shows the verdict on one of [paper.Claims] and keeps it for the
// scorecard. The evidence is one or two sentences of plain text, formatted as by fmt.Sprintf.
func (nb *Notebook) Claim(id string, verdict paper.Verdict, evidence string, args ...any) {
	claims := paper.Claims()
	i := slices.IndexFunc(claims, func(c paper.Claim) bool { return c.ID == id })
	if i < 0 {
		Check(fmt.Errorf("there is no claim %q: take an id from paper.Claims(), or use Say for a claim of your own", id))
	}
	if !slices.Contains([]paper.Verdict{paper.Holds, paper.DoesNotHold, paper.WithinNoise}, verdict) {
		Check(fmt.Errorf("%q is not a verdict on %s: compute one with paper.Compare, Judge or If", verdict, id))
	}
	if len(args) > 0 {
		evidence = fmt.Sprintf(evidence, args...)
	}
	nb.Say("> *%s:* **%s** (preset %s).\n>\n> %s", claims[i].Text, verdict, nb.preset, evidence)
	nb.save(paper.Record{ID: id, Verdict: verdict, Evidence: evidence})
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

func (nb *Notebook) save(r paper.Record) {
	r.Preset = string(nb.preset)
	if err := r.Save(nb.recordsDir()); err != nil { // a class may share a cache that only its teacher can write to
		nb.Notice("The cache cannot be written to, so the scorecard will not see this cell's results. Set BOLTZLAB_CACHE to a folder of your own.")
	}
	if nb.out != "" {
		Check(r.Save(filepath.Join(nb.out, "records")))
	}
}
