package experiment_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/classify"
	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/progress"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// An audience notes what a Lab reports, and interrupts it before step stopAt.
type audience struct {
	mu      sync.Mutex
	notices string
	reports int
	first   float64 // the share done at the first report
	curves  []progress.Curve
	stopAt  int
	stop    func()
}

func (a *audience) Progress(_ string, done, total int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if done < total {
		if a.reports++; a.reports == 1 {
			a.first = float64(done) / float64(total)
		}
	}
	if a.stopAt > 0 && done == a.stopAt {
		a.stop()
	}
}

func (a *audience) Notice(text string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.notices += text + "\n"
}

func (a *audience) Watch(_ string, c progress.Curve) { a.curves = append(a.curves, c) }

func attended(t *testing.T, dir string, stopAt int) (*experiment.Lab, *audience) {
	ctx, stop := context.WithCancel(t.Context())
	a := &audience{stopAt: stopAt, stop: stop}
	return sure(experiment.Open(ctx, experiment.Options{Cache: dir, Progress: a})), a
}

func TestAUsersLearnerResumesAndIsKnownByItsFields(t *testing.T) {
	x, dir := spots().Train.X.Slice(0, 30), t.TempDir()
	plain, _ := attended(t, "", 0)
	want := newCentre(x, 0.1, 4)
	sure(plain.Train("centre", want))

	lab, _ := attended(t, dir, 5)
	if _, err := lab.Train("centre", newCentre(x, 0.1, 4)); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	lab, _ = attended(t, dir, 0)
	for _, steps := range []int{12 - 5, 0} {
		got := newCentre(x, 0.1, 4)
		if sure(lab.Train("centre", got)); got.steps != steps || !reflect.DeepEqual(got.State(), want.State()) {
			t.Errorf("%d steps gave %v, want %d steps and %v", got.steps, got.μ, steps, want.μ)
		}
	}
	moved := newCentre(x, 0.1, 4)
	moved.μ[0] = 1
	for i, other := range []*centre{newCentre(x, 0.2, 4), newCentre(x, 0.1, 5), newCentre(x.Scaled(2), 0.1, 4), moved} {
		if sure(lab.Train("centre", other)); other.steps == 0 {
			t.Errorf("learner %d got another's result", i)
		}
	}
}

// counter counts its steps, in its State and in a field beside it.
type counter struct {
	version string
	state   []float32
	hidden  int
	gain    float32
	bias    func() float32
}

func (c *counter) Version() string    { return c.version }
func (c *counter) Steps() int         { return 3 }
func (c *counter) State() [][]float32 { return [][]float32{c.state} }

func (c *counter) Step(int) error {
	if c.state[0] += c.gain; c.hidden > 0 {
		c.hidden++
	}
	return nil
}

type nameless struct{ experiment.Learner }

func TestWhatCannotBeCachedSafelyIsTrainedWithANotice(t *testing.T) {
	for want, learner := range map[string]func() experiment.Learner{
		"field hidden, which State does not return": func() experiment.Learner { return &counter{state: []float32{0}, gain: 1, hidden: 1} },
		"holds a closure": func() experiment.Learner {
			return &counter{state: []float32{0}, gain: 1, bias: func() float32 { return 0 }}
		},
		"method Version() string": func() experiment.Learner { return nameless{&counter{state: []float32{0}, gain: 1}} },
	} {
		dir := t.TempDir()
		for range 2 {
			lab, heard := attended(t, dir, 0)
			l := learner()
			if sure(lab.Train("counter", l)); heard.reports != 3 || l.State()[0][0] != 3 || !strings.Contains(heard.notices, want) {
				t.Errorf("%d steps, and the notice %q; want %q", heard.reports, heard.notices, want)
			}
		}
	}
}

func TestANewVersionTrainsAgainAndNaNIsNotKept(t *testing.T) {
	lab, entries := chainLab(t.Context(), t)
	for _, version := range []string{"1", "1", "2"} {
		sure(lab.Train("counter", &counter{version: version, state: []float32{0}}))
	}
	_, err := lab.Train("counter", &counter{state: []float32{0}, gain: float32(math.NaN())})
	if !errors.Is(err, descent.ErrDiverged) || entries() != 2 {
		t.Errorf("%v, and %d entries", err, entries())
	}
}

func TestTheLibrarysTrainersAreLearnersLikeAnyOther(t *testing.T) {
	set, dir := spots().Train, t.TempDir()
	for i, start := range []func() experiment.Learner{
		func() experiment.Learner {
			return sure(rbm.NewLevelTrainer(sure(rbm.New(set.X, rbm.Config{Hidden: 3})), set.X, rbm.Level{}, rbm.Config{Epochs: 2}))
		},
		func() experiment.Learner { return sure(cae.NewTrainer(set.X, cae.Config{Hidden: 3, Epochs: 2})) },
		func() experiment.Learner {
			return sure(classify.NewMLPTrainer(set.X, set.Labels, nil, classify.MLPConfig{}))
		},
	} {
		first, second := start(), start()
		lab, _ := attended(t, dir, 0)
		sure(lab.Train("built in", first))
		lab, heard := attended(t, dir, 0)
		if sure(lab.Train("built in", second)); heard.reports > 0 || heard.notices != "" || !reflect.DeepEqual(first.State(), second.State()) {
			t.Errorf("trainer %d took %d steps again, or differs: %s", i, heard.reports, heard.notices)
		}
	}
}

func TestAHookSeesTheSameEpochsNewResumedAndCached(t *testing.T) {
	data := spots()
	for name, train := range map[string]func(*experiment.Lab) (any, error){
		"own": func(lab *experiment.Lab) (any, error) {
			c := newCentre(data.Train.X, 0.1, 6)
			_, err := lab.Train("centre", c)
			return c.μ, err
		},
		"RBM": func(lab *experiment.Lab) (any, error) { return lab.RBM(data.Train, rbm.Config{Hidden: 3, Epochs: 6}) },
		"CAE": func(lab *experiment.Lab) (any, error) {
			return lab.CAE(data.Train, cae.Config{Hidden: 3, Epochs: 6}, cae.Config{Hidden: 2, Epochs: 6})
		},
		"MLP": func(lab *experiment.Lab) (any, error) {
			return lab.FineTune(data.Train, nil, classify.MLPConfig{Hidden: []int{2}, Epochs: 6})
		},
	} {
		watch := func(dir string, stopIn int) (seen []string, result any, heard *audience, err error) {
			lab, heard := attended(t, dir, 0)
			result, err = train(lab.With(experiment.Training{Valid: data.Valid, Every: 2, AfterEpoch: func(e experiment.Epoch) error {
				if seen = append(seen, fmt.Sprint(e.Task, e.Number, e.Valid, parametersOf(e.Model))); e.Number == stopIn {
					heard.stop()
				}
				return nil
			}}))
			return seen, result, heard, err
		}
		want, model, _, err := watch("", 0)
		dir := t.TempDir()
		if _, _, _, stopped := watch(dir, 4); err != nil || len(want) < 3 || !errors.Is(stopped, context.Canceled) {
			t.Fatalf("%s: %v and %v after %v", name, err, stopped, want)
		}
		for _, resumes := range []bool{true, false} {
			seen, got, heard, err := watch(dir, 0)
			if err != nil || !slices.Equal(seen, want) || !reflect.DeepEqual(got, model) || strings.Contains(heard.notices, "resuming") != resumes {
				t.Errorf("%s: %v, %q: saw\n%v, want\n%v", name, err, heard.notices, seen, want)
			}
			if last := heard.curves[len(heard.curves)-1]; last.Kept != 6 || len(last.Valid) != 6 || !resumes && heard.curves[0].Kept == 0 {
				t.Errorf("%s: the curves were %v", name, heard.curves)
			}
		}
		lab, _ := attended(t, dir, 0)
		before := entriesIn(dir)
		if got := sure(train(lab)); !reflect.DeepEqual(got, model) || entriesIn(dir) != before {
			t.Errorf("%s: a call that does not watch got another model, or trained again", name)
		}
	}
}

func entriesIn(dir string) int {
	return len(sure(sure(experiment.Open(context.Background(), experiment.Options{Cache: dir})).Cache().List()))
}

func parametersOf(model any) []float32 {
	switch m := model.(type) {
	case *rbm.RBM:
		return m.W.Data
	case *cae.Layer:
		return m.W.Data
	case *classify.MLP:
		return m.W[0].Data
	}
	return model.(*centre).μ
}

// The centre walks from 0 to the training data at 10, and passes the validation data at 3 on its way.
func TestEarlyStoppingKeepsTheBestEpoch(t *testing.T) {
	x, valid, dir := matrix.Fill(10, 1, 10), &dataset.Set{X: matrix.Fill(1, 1, 3)}, t.TempDir()
	for _, stopAt := range []int{8, 0, 0} { // interrupted after the best epoch, resumed, and cached
		lab, _ := attended(t, dir, stopAt)
		c := newCentre(x, 0.5, 100)
		curve, err := lab.With(experiment.Training{Valid: valid, Patience: 4}).Train("centre", c)
		if stopAt == 0 && (err != nil || curve.Kept != 6 || curve.Done != 10 || math.Abs(float64(c.μ[0])-3) > 0.1 || c.Loss(valid) != slices.Min(curve.Valid)) {
			t.Errorf("%v: stopped at %v with %+v", err, c.μ, curve)
		}
	}
	lab, _ := attended(t, dir, 0)
	c := newCentre(x, 0.5, 100)
	if sure(lab.Train("centre", c)); c.μ[0] < 9 {
		t.Errorf("a run without patience got the stopped one's %v", c.μ)
	}
}

func TestOneDivergingSettingIsLeftOutAndTheOthersFinish(t *testing.T) {
	lab, heard := attended(t, t.TempDir(), 0)
	var rates compare.Groups[float64]
	rates.Add("wild", 0.1, 5000)
	rates.Add("tame", 0.1, 0.2)
	train := func(lab *experiment.Lab, rate float64, _ uint64) (*rbm.RBM, error) {
		return lab.RBM(spots().Train, rbm.Config{Hidden: 3, Epochs: 2, Rate: rate})
	}
	if models := sure(experiment.Map(lab, rates, train)); len(models) != 1 || models.Get("tame")[1] == nil || !strings.Contains(heard.notices, `"wild" is left out`) {
		t.Errorf("got %v after %q", models.Names(), heard.notices)
	}
	if _, err := experiment.Map(lab, rates.Only("wild"), train); !errors.Is(err, descent.ErrDiverged) {
		t.Errorf("with nothing left, got %v", err)
	}
}

func TestTheBarResumesWhereTheNoticeSays(t *testing.T) {
	set, dir, cfg := spots().Train, t.TempDir(), rbm.Config{Hidden: 3, Epochs: 25}
	lab, _ := attended(t, dir, 7)
	_, _ = lab.RBM(set, cfg)
	lab, heard := attended(t, dir, 0)
	if sure(lab.RBM(set, cfg)); !strings.Contains(heard.notices, "at 28%") || heard.first != 0.28 {
		t.Errorf("the bar started at %g under %q", heard.first, heard.notices)
	}
}

// The race detector is this test's other half.
func TestAJobMayReportFromSeveralGoroutines(t *testing.T) {
	lab, _ := attended(t, "", 0)
	learners := make([]*counter, 8)
	_, err := experiment.Sweep(lab, "job", []int{0}, func(lab *experiment.Lab, _ int) (int, error) {
		var all sync.WaitGroup
		for i := range learners {
			learners[i] = &counter{state: []float32{0}, gain: 1}
			all.Go(func() { sure(lab.Train("counter", learners[i])) })
		}
		all.Wait()
		return 0, nil
	})
	if err != nil || slices.ContainsFunc(learners, func(c *counter) bool { return c.state[0] != 3 }) {
		t.Errorf("%v, or a learner did not finish", err)
	}
}

func TestTrainingThatCannotBeFollowedIsNamed(t *testing.T) {
	lab, _ := chainLab(t.Context(), t)
	data, small := spots(), rbm.Config{Hidden: 2, Epochs: 1}
	set, failure := data.Train, func(_ any, err error) error { return err }
	deep := sure(lab.DBN(set, small, small))
	with := func(t experiment.Training) *experiment.Lab { return lab.With(t) }
	for want, err := range map[string]error{
		"give Valid as well":       failure(with(experiment.Training{Patience: 2}).RBM(set, small)),
		"examples of 2 values":     failure(with(experiment.Training{Valid: &dataset.Set{X: matrix.New(1, 2)}}).CAE(set, cae.Config{})),
		"without a method Epochs":  failure(with(experiment.Training{Valid: set}).Train("counter", &counter{state: []float32{0}})),
		"cannot follow Lab.With":   failure(with(experiment.Training{Valid: set}).ScoreMLP(data, nil, classify.MLPConfig{})),
		"starting weights itself":  failure(with(experiment.Training{From: deep}).Train("counter", &counter{})),
		"ask for 5 hidden units":   failure(with(experiment.Training{From: deep.Layers[0]}).RBM(set, rbm.Config{Hidden: 5})),
		"has 2 layers, but only 1": failure(with(experiment.Training{From: deep}).DBN(set, small)),
		"cannot keep 3 layers":     failure(with(experiment.Training{From: deep, Keep: 3}).DBN(set, small)),
		`kind "dbn", not a CAE`:    failure(with(experiment.Training{From: deep}).CAE(set, cae.Config{}, cae.Config{})),
		"no model to go on from":   failure(with(experiment.Training{From: (*rbm.RBM)(nil)}).RBM(set, small)),
		"the first layer takes 3":  failure(with(experiment.Training{From: deep}).DBN(&dataset.Set{X: matrix.New(4, 2)}, small, small)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
