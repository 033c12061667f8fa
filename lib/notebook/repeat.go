package notebook

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

// Map puts every item of every group through an experiment, side by side and under one progress bar.
// An item's seed is its place in its group, from 1.
func Map[T, R any](groups compare.Groups[T], try func(item T, seed uint64) R) compare.Groups[R] {
	nb := current.Load()
	if nb == nil {
		Check(errors.New("there is no session: run the set-up cell, which declares var nb = notebook.New(…)"))
		return nil
	}
	results, jobs := make(compare.Groups[R], len(groups)), [][2]int{}
	for i, group := range groups {
		results[i] = compare.Group[R]{Name: group.Name, At: group.At, Repeats: make([]R, len(group.Repeats))}
		for repeat := range group.Repeats {
			jobs = append(jobs, [2]int{i, repeat})
		}
	}
	if len(jobs) == 0 {
		Check(errors.New("there is nothing to try: give at least one setting, and at least one seed"))
	}
	// Repeats are alike in cost, so in this order the bar moves evenly.
	slices.SortStableFunc(jobs, func(a, b [2]int) int { return a[1] - b[1] })
	if nb.unclosed != nil {
		nb.unclosed.Add(1)
	}
	err := nb.Each(fmt.Sprintf("%d runs of %.60s", len(jobs), strings.Join(groups.Names(), ", ")), len(jobs), func(_ *experiment.Lab, job int) error {
		i, repeat := jobs[job][0], jobs[job][1]
		results[i].Repeats[repeat] = try(groups[i].Repeats[repeat], uint64(repeat+1))
		return nil
	})
	if nb.unclosed != nil {
		nb.unclosed.Add(-1)
	}
	Check(err)
	return results
}

// Vary tries each setting with the seeds 1 to n, as Map does. The format names a setting, as in "rate %v".
func Vary[S, R any](format string, settings []S, n int, try func(setting S, seed uint64) R) compare.Groups[R] {
	groups := make(compare.Groups[S], len(settings))
	for i, setting := range settings {
		groups[i] = compare.Group[S]{Name: fmt.Sprintf(format, setting), At: float64(i), Repeats: slices.Repeat([]S{setting}, max(n, 0))}
		if v := reflect.ValueOf(setting); v.CanInt() || v.CanUint() || v.CanFloat() {
			groups[i].At = v.Convert(reflect.TypeFor[float64]()).Float()
		}
	}
	return Map(groups, try)
}

// Repeat is Vary for one condition.
func Repeat[R any](name string, n int, try func(seed uint64) R) compare.Groups[R] {
	return Vary("%s", []string{name}, n, func(_ string, seed uint64) R { return try(seed) })
}

// Depths calls train for the seeds 1 to n, and returns its two models at each of their depths,
// as CAE-1, CAE-2, DBN-1 and DBN-2.
func (s *Session) Depths(n int, train func(seed uint64) (*cae.CAE, *dbn.DBN)) (models compare.Groups[compare.Model]) {
	pairs := Repeat("CAE and DBN", n, func(seed uint64) [2]compare.Model {
		c, d := train(seed)
		return [2]compare.Model{{CAE: c}, {DBN: d}}
	})[0].Repeats
	for family, name := range []string{"CAE", "DBN"} {
		for depth := 1; depth <= pairs[0][family].Stack().Depth(); depth++ {
			heads := make([]compare.Model, n)
			for i, pair := range pairs {
				heads[i] = pair[family].Head(depth)
			}
			models.Add(fmt.Sprintf("%s-%d", name, depth), heads...)
		}
	}
	if n > 1 && slices.Equal(pairs[0][0].CAE.Layers[0].C, pairs[1][0].CAE.Layers[0].C) {
		s.notes.caution("The repeats share one CAE and one DBN, so this speaks of those two models alone.")
	}
	return models
}

// MatchNoises returns the models with each CAE's noise found anew, on set, by [Session.MatchNoise].
func (s *Session) MatchNoises(models compare.Groups[compare.Model], set *dataset.Set) compare.Groups[compare.Model] {
	return Map(models, func(m compare.Model, _ uint64) compare.Model {
		if m.CAE != nil {
			m.Noise = s.MatchNoise(m.CAE, set)
		}
		return m
	})
}

// Mix runs and measures the chains of every sampler, each repeat with its seed added to cfg.Seed.
// If the data have labels, a [Session.Judge] names the class of every frame.
func (s *Session) Mix(samplers compare.Groups[sampling.Sampler], data dataset.Splits, cfg experiment.ChainConfig) compare.Chains {
	var judge *experiment.Judge
	if data.Train != nil && data.Train.Labels != nil && (data.Valid != nil || data.Test != nil) {
		judge = s.Judge(data)
	}
	runs := Map(samplers, func(sampler sampling.Sampler, seed uint64) *experiment.ChainRun {
		own := cfg
		own.Seed += seed
		return s.Chains(sampler, data, judge, own)
	})
	return compare.Chains{Groups: runs, Shape: data.Train.Shape}
}
