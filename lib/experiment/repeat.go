package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/internal/run"
)

// Map puts every item of every group through an experiment, side by side and under one progress bar. try uses the
// Lab that it is given. An item's seed is its place in its group, from 1. A group in which training diverges is
// left out, with a notice; any other error ends all.
func Map[T, R any](l *Lab, groups compare.Groups[T], try func(lab *Lab, item T, seed uint64) (R, error)) (compare.Groups[R], error) {
	var jobs [][2]int
	results := lo.Map(groups, func(group compare.Group[T], g int) []R {
		jobs = append(jobs, lo.Times(len(group.Repeats), func(repeat int) [2]int { return [2]int{g, repeat} })...)
		return make([]R, len(group.Repeats))
	})
	if len(jobs) == 0 {
		return nil, errors.New("there is nothing to try: give at least one setting, and at least one seed")
	}
	slices.SortStableFunc(jobs, func(a, b [2]int) int { return a[1] - b[1] }) // repeats are alike in cost, so the bar moves evenly
	title := fmt.Sprintf("%d runs of %.60s", len(jobs), strings.Join(groups.Names(), ", "))
	diverged, err := l.run.Each(title, len(jobs), func(job run.Runner, i int) (err error) {
		g, repeat := jobs[i][0], jobs[i][1]
		results[g][repeat], err = try(&Lab{job, l.training}, groups[g].Repeats[repeat], uint64(repeat+1))
		return err
	})
	failed := make([]error, len(groups))
	for i, job := range jobs {
		failed[job[0]] = cmp.Or(failed[job[0]], diverged[i])
	}
	if err != nil || !slices.Contains(failed, nil) {
		return nil, cmp.Or(err, failed[0])
	}
	var kept compare.Groups[R]
	for g, group := range groups {
		if failed[g] != nil {
			l.run.Notice(fmt.Sprintf("%q is left out. %v", group.Name, failed[g]))
		} else {
			kept = append(kept, compare.Holding(group, results[g]))
		}
	}
	return kept, nil
}

// A Trial is one setting of a [Sweep], and what came of it.
type Trial[S, R any] struct {
	Setting  S
	Result   R
	Diverged error // not nil if training diverged at this setting, which then has no Result
}

// Sweep calls try for each setting, side by side. A setting may be anything: a rate, a seed,
// a sampler. One at which training diverges gets a notice, and the sweep goes on. Any other error ends it.
func Sweep[S, R any](l *Lab, title string, settings []S, try func(lab *Lab, setting S) (R, error)) ([]Trial[S, R], error) {
	trials := make([]Trial[S, R], len(settings))
	diverged, err := l.run.Each(title, len(settings), func(job run.Runner, i int) (err error) {
		trials[i].Result, err = try(&Lab{job, l.training}, settings[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	for i := range trials {
		if trials[i].Setting, trials[i].Diverged = settings[i], diverged[i]; diverged[i] != nil {
			l.run.Notice(fmt.Sprintf("%s, setting %d of %d: %v", title, i+1, len(trials), diverged[i]))
		}
	}
	return trials, nil
}
