package bar

import (
	"slices"
	"testing"
	"time"

	"github.com/samber/lo"
)

func recorded() (*Bar, *[]string) {
	var texts []string
	return &Bar{Every: 200 * time.Millisecond, Draw: func(text string, _ float64) { texts = append(texts, text) }}, &texts
}

func TestBarShowsTheOuterTaskWithTimeLeftAndVanishes(t *testing.T) {
	b, texts := recorded()
	at := func(seconds float64) time.Time { return time.UnixMilli(int64(1000 * seconds)) }
	b.Update("folds", 50, 100, at(0)) // resumed half way
	b.Update("epoch", 1, 9, at(0.1))
	b.Update("folds", 60, 100, at(10))
	b.Update("epoch", 9, 9, at(10.1))
	b.Update("folds", 100, 100, at(50))
	if want := []string{"folds: 60%, 40 s left (epoch: 11%)", ""}; !slices.Equal(*texts, want) || b.Busy() {
		t.Errorf("got %q, want %q", *texts, want)
	}
}

func TestTimeLeftIgnoresWhatWasCached(t *testing.T) {
	b, texts := recorded()
	start := time.Now()
	b.Update("folds", 0, 100, start)
	b.Update("folds", 70, 100, start.Add(1500*time.Millisecond))
	for step := 1; step <= 10; step++ {
		b.Update("folds", 70+step, 100, start.Add(time.Duration(3*step+1)*time.Second))
	}
	if last := lo.LastOrEmpty(*texts); last != "folds: 80%, 60 s left" {
		t.Errorf("got %q", last)
	}
}
