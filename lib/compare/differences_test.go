package compare

import (
	"math"
	"slices"
	"testing"

	"github.com/boltzlab/boltzlab/lib/store"
)

func TestDifferencesArePairedAndDrawnWithTheirIntervals(t *testing.T) {
	var c Column
	c.Add("a", 12, 23, 34)
	c.Add("b", 10, 20, 30)
	d := c.Differences("a minus b", "b minus a")
	if !slices.Equal(d.Get("a minus b"), []float64{2, 3, 4}) || d.Mean("b minus a") != -3 {
		t.Fatalf("got %v", d)
	}
	plot := d.Intervals(1)
	top, margin := plot.Series[0], 4.3027/math.Sqrt(3) // Student's t with two degrees of freedom
	if plot.Y.Names[int(top.Y[0])] != "a minus b" || math.Abs(top.X[0]-(3-margin))+math.Abs(top.X[1]-(3+margin)) > 1e-3 || plot.Rules[1].At != 1 {
		t.Errorf("got %+v", plot)
	}
}

func TestMistakesAreCountedByExample(t *testing.T) {
	var classifiers Groups[[]int]
	classifiers.Add("two seeds", []int{0, 0, 0, 3}, []int{0, 1, 0, 3})
	got := Mistakes(classifiers, []int{0, 1, 2, 3}, slices.Clone).Get("two seeds")
	if !slices.Equal(got, []float64{0, 50, 100, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestATablesNoteGivesNoRowTheSettingsOfAnother(t *testing.T) {
	column := func(abouts ...store.About) (c Column) {
		for i, about := range abouts {
			c.Groups = append(c.Groups, Group[float64]{Name: string(rune('A' + i)), About: about, Repeats: []float64{1}})
		}
		return c
	}
	errors := column(store.About{"rate": "1", "tested on": "all"})
	chains := column(store.About{"chains": "4", "tested on": "some"}, store.About{"chains": "1"}, store.About{"chains": "1"})
	if got := Table(errors, chains).Note; got != "A: rate 1; chains 4. B, C: chains 1." {
		t.Errorf("got %q", got)
	}
}
