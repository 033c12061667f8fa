package faces_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/faces"
)

func draw(t testing.TB, cfg faces.Config) *faces.Set {
	t.Helper()
	set, err := faces.Draw(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestTheSeedFixesEachImage(t *testing.T) {
	small, large := draw(t, faces.Config{People: 5, Each: 2}), draw(t, faces.Config{People: 8, Each: 3})
	if !slices.Equal(small.X.Row(5+3), large.X.Row(8+3)) {
		t.Error("the second image of person 3 depends on the size of the set")
	}
	if slices.Equal(small.X.Row(0), draw(t, faces.Config{People: 5, Each: 2, Seed: 1}).X.Row(0)) {
		t.Error("two seeds drew the same image")
	}
	for _, v := range large.X.Data {
		if !(v >= 0 && v <= 1) {
			t.Fatalf("a pixel is %g", v)
		}
	}
	if !strings.Contains(small.Splits().Test.Name, "synthetic") {
		t.Errorf("the test split is called %q", small.Splits().Test.Name)
	}
}

func TestFoldsKeepPeopleApart(t *testing.T) {
	set := draw(t, faces.Config{People: 11, Each: 3})
	personOf := map[[48 * 48]float32]int{}
	for i, f := range set.Faces {
		personOf[[48 * 48]float32(set.X.Row(i))] = f.Person
	}
	tested := make([]int, 11)
	for fold := range 5 {
		s, splitOf := set.Fold(fold), map[int]*dataset.Set{}
		for _, split := range []*dataset.Set{s.Train, s.Valid, s.Test} {
			for i := range split.Len() {
				person := personOf[[48 * 48]float32(split.X.Row(i))]
				if other, seen := splitOf[person]; seen && other != split {
					t.Fatalf("fold %d has person %d in two splits", fold, person)
				}
				splitOf[person] = split
				if split == s.Test {
					tested[person]++
				}
			}
		}
		if total := s.Train.Len() + s.Valid.Len() + s.Test.Len(); total != set.Len() {
			t.Errorf("fold %d holds %d of %d images", fold, total, set.Len())
		}
	}
	if !slices.Equal(tested, slices.Repeat([]int{3}, 11)) {
		t.Errorf("images tested, by person: %v", tested)
	}
}

func TestFactorsAreIndependent(t *testing.T) {
	set := draw(t, faces.Config{People: 10, Each: 140})
	factors, n := set.Factors(), float64(set.Len())
	for k, a := range factors {
		for _, b := range factors[:k] {
			observed := make([]float64, a.Levels*b.Levels)
			for i := range set.Len() {
				observed[a.Values[i]*b.Levels+b.Values[i]]++
			}
			expected := slices.Repeat([]float64{n / float64(len(observed))}, len(observed))
			if p := (distuv.ChiSquared{K: float64(len(observed) - 1)}).Survival(stat.ChiSquare(observed, expected)); p < 1e-3 {
				t.Errorf("%s and %s are not uniform and independent: p = %g", a.Name, b.Name, p)
			}
		}
	}
}

// Each factor must leave a mark that carries over to images not seen before:
// ridge regression on the pixels reads it far better than chance.
func TestFactorsCanBeReadFromThePixels(t *testing.T) {
	if testing.Short() {
		t.Skip("fits a regression on 600 images")
	}
	const train, test = 600, 300
	set := draw(t, faces.Config{People: 30, Each: 30})
	x := mat.DenseCopyOf(set.X.Gonum())
	var gram mat.SymDense
	gram.SymOuterK(1, x)
	for i := range train {
		gram.SetSym(i, i, gram.At(i, i)+0.3)
	}
	var chol mat.Cholesky
	if !chol.Factorize(gram.SliceSym(0, train)) {
		t.Fatal("the Gram matrix is not positive definite")
	}
	cross := mat.DenseCopyOf(&gram).Slice(train, train+test, 0, train)
	for _, f := range set.Factors() {
		targets := mat.NewDense(train, f.Levels, nil)
		for i := range train {
			targets.Set(i, f.Values[i], 1)
		}
		var weights, scores mat.Dense
		if err := chol.SolveTo(&weights, targets); err != nil {
			t.Fatal(err)
		}
		scores.Mul(cross, &weights)
		right := 0
		for i := range test {
			if row := scores.RawRowView(i); row[f.Values[train+i]] == slices.Max(row) {
				right++
			}
		}
		t.Logf("%s: %d of %d", f.Name, right, test)
		if right < test/2 {
			t.Errorf("%s was read from %d of %d images", f.Name, right, test)
		}
	}
}

func TestTheLampLightsItsOwnSide(t *testing.T) {
	set, err := faces.Render([]faces.Face{{Light: -50}, {Light: 50}}, 0)
	if err != nil {
		t.Fatal(err)
	}
	const leftCheek, rightCheek = 28*48 + 11, 28*48 + 36
	if set.X.At(0, leftCheek) <= set.X.At(0, rightCheek) || set.X.At(1, leftCheek) >= set.X.At(1, rightCheek) {
		t.Error("the cheek nearer the lamp is not the brighter")
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	second := func(_ *faces.Set, err error) error { return err }
	render := func(f faces.Face) error { return second(faces.Render([]faces.Face{f}, 0)) }
	for want, err := range map[string]error{
		"People is 3":     second(faces.Draw(faces.Config{People: 3})),
		"too many":        second(faces.Draw(faces.Config{Each: math.MaxInt})),
		"Person is -1":    render(faces.Face{Person: -1}),
		"Expression is 7": render(faces.Face{Expression: 7}),
		"Strength is 2":   render(faces.Face{Strength: 2}),
		"Light is NaN":    render(faces.Face{Light: math.NaN()}),
		"Yaw is -90":      render(faces.Face{Yaw: -90}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one that says %q", err, want)
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	for b.Loop() {
		draw(b, faces.Config{})
	}
}
