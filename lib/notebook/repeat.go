package notebook

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/experiment"
)

// jobs holds the Lab of each goroutine that Map has started. As a field of Session, its generic code would be compiled again in every cell.
var jobs sync.Map

// Map is [experiment.Map]: it puts every item of every group through an experiment, side by side and under one
// progress bar. An item's seed is its place in its group, from 1. A group whose training diverges is left out, with a notice.
func Map[T, R any](groups compare.Groups[T], try func(item T, seed uint64) R) compare.Groups[R] {
	s := running()
	return Must(experiment.Map(s.lab(), groups, func(lab *experiment.Lab, item T, seed uint64) (result R, err error) {
		id := goroutine()
		outer, _ := jobs.Swap(id, lab) // a Map inside a Map may run a job on its caller's goroutine
		defer func() {
			jobs.Store(id, outer)
			if cause := recover(); cause != nil {
				err = explain(cause)
			}
		}()
		return try(item, seed), nil
	}))
}

// lab returns the Lab to work in. Inside Map that is the job's own, which stops with the other jobs and counts
// towards their bar. A cell's functions know only the one session, so the job is found by its goroutine.
func (s *Session) lab() *experiment.Lab { return cmp.Or(s.job(), s.Lab).With(s.training) }

func (s *Session) job() *experiment.Lab {
	stored, _ := jobs.Load(goroutine())
	lab, _ := stored.(*experiment.Lab)
	return lab
}

// goroutine returns the number of the calling goroutine, which Go tells only at the head of a stack trace.
func goroutine() string {
	head := make([]byte, 40)
	return strings.Fields(string(head[:runtime.Stack(head, false)]))[1]
}

func running() *Session {
	if current.Load() == nil {
		Check(errors.New("there is no session: run the set-up cell, which declares var nb = notebook.New(…)"))
	}
	return current.Load()
}

// Cached returns a function like f that keeps its results in the cache, by its arguments and its source:
//
//	score := notebook.Cached(roughness)(model, x)
//
// See [experiment.Cached] for what can be cached.
func Cached[F any](f F) F { return experiment.Cached(running().lab(), "", f) }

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
// as CAE-1, CAE-2, DBN-1 and DBN-2. Either may be nil. For a model of your own, use [compare.Depths].
func (s *Session) Depths(n int, train func(seed uint64) (*cae.CAE, *dbn.DBN)) compare.Groups[compare.Model] {
	var caes, dbns []compare.Model
	for _, both := range Repeat("CAE and DBN", n, func(seed uint64) lo.Tuple2[*cae.CAE, *dbn.DBN] { return lo.T2(train(seed)) })[0].Repeats {
		if both.A != nil {
			caes = append(caes, compare.Model{CAE: both.A})
		}
		if both.B != nil {
			dbns = append(dbns, compare.Model{DBN: both.B})
		}
	}
	return compare.Depths("CAE", caes...).And(compare.Depths("DBN", dbns...))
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
