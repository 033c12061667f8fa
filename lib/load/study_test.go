package load

import (
	"slices"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/faces"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// numbered returns one-pixel rows labelled from to to−1, so that a label identifies its row.
func numbered(from, to int) *dataset.Set {
	set := &dataset.Set{X: matrix.New(to-from, 1)}
	for label := from; label < to; label++ {
		set.Labels = append(set.Labels, label)
	}
	return set
}

// checkStudy makes sure that no label is in two parts of a fold, and returns how many are tested.
func checkStudy(t *testing.T, d *Data) int {
	t.Helper()
	s, err := d.Study(1 << 20)
	if err != nil {
		t.Fatal(err)
	}
	testedIn := map[int]int{}
	for k := range s.Folds {
		fold, partOf := s.Fold(k), map[int]int{}
		for part, set := range []*dataset.Set{s.Unsupervised, fold.Train, fold.Valid, fold.Test} {
			for _, label := range set.Labels {
				if other, seen := partOf[label]; seen && other != part {
					t.Fatalf("fold %d: %d is in parts %d and %d", k, label, other, part)
				}
				partOf[label] = part
			}
		}
		for _, label := range fold.Test.Labels {
			if other, seen := testedIn[label]; seen && other != k {
				t.Fatalf("%d is tested in folds %d and %d", label, other, k)
			}
			testedIn[label] = k
		}
	}
	return len(testedIn)
}

func TestStudyTestsEveryHeldOutRowOnce(t *testing.T) {
	for want, splits := range map[int]dataset.Splits{
		11: {Train: numbered(0, 31)},
		12: {Train: numbered(0, 9), Test: numbered(9, 21)},
		13: {Train: numbered(0, 9), Valid: numbered(9, 15), Test: numbered(15, 22)},
	} {
		if got := checkStudy(t, &Data{Splits: splits}); got != want {
			t.Errorf("%d rows are tested, want %d", got, want)
		}
	}
}

func TestStudyKeepsTheBuiltInPeopleApart(t *testing.T) {
	drawn, err := faces.Draw(faces.Config{Each: 2})
	if err != nil {
		t.Fatal(err)
	}
	drawn.Labels = drawn.Factors()[0].Values // who it is, in place of the expression
	if got := checkStudy(t, &Data{Splits: drawn.Splits()}); got != 80 {
		t.Errorf("%d people are tested, want 80", got)
	}
}

func TestStudyFollowsTFDsFolds(t *testing.T) {
	roles := [][]split{{train, valid, test}, {test, train, valid}}
	d := &Data{Folds: &Folds{Labelled: numbered(0, 3), Unlabelled: numbered(3, 20), roles: roles}}
	if got := checkStudy(t, d); got != 2 {
		t.Errorf("%d rows are tested, want 2", got)
	}
	if s, _ := d.Study(4); s.Unsupervised.Len() != 4 || !slices.Equal(s.Fold(1).Test.Labels, []int{0}) {
		t.Errorf("got %d unsupervised rows and test rows %v, want 4 and [0]", s.Unsupervised.Len(), s.Fold(1).Test.Labels)
	}
}

func TestStudyNamesWhatIsMissing(t *testing.T) {
	for text, d := range map[string]*Data{
		"no labels":           {Splits: dataset.Splits{Train: &dataset.Set{X: matrix.New(30, 1)}}},
		"cannot fill 5 folds": {Splits: dataset.Splits{Train: numbered(0, 6)}},
		"leaves none":         {Folds: &Folds{Labelled: numbered(0, 6)}},
	} {
		if _, err := d.Study(10); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("error %v, want one that says %q", err, text)
		}
	}
}
