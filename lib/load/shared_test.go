package load

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/spf13/pflag"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

// shared decodes the answers in a folder of sample files that other programs
// wrote, which are kept beside the repository, and returns the folder.
func shared(t *testing.T, folder string, answers any) string {
	t.Helper()
	dir := filepath.Join("..", "..", "..", "shared", "data", folder)
	text, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil {
		t.Skip("the sample files are not here:", err)
	}
	if err := json.Unmarshal(text, answers); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestSampleFilesEqualMNIST(t *testing.T) {
	var answers struct {
		Read map[string]string `json:"must_read"`
	}
	dir := shared(t, "inputs", &answers)
	mnist := open(t, "mnist", Options{}).Test.Head(20)
	for name, labels := range answers.Read {
		t.Run(name, func(t *testing.T) {
			want := mnist
			if name == "folder" {
				order := lo.Range(20)
				slices.SortStableFunc(order, func(a, b int) int { return mnist.Labels[a] - mnist.Labels[b] })
				want = mnist.Take(order)
			}
			got := open(t, filepath.Join(dir, name), Options{}).Train
			wantValues(t, got.X.Data, convert(want.X.Data, func(v float32) float64 { return float64(v) })...)
			if got.Shape != want.Shape || (labels == "no labels") != (got.Labels == nil) || got.Labels != nil && !slices.Equal(got.Labels, want.Labels) {
				t.Errorf("shape %v and labels %v", got.Shape, got.Labels)
			}
		})
	}
	for name, pieces := range map[string][]string{
		"download-page-images-idx3-ubyte.gz": {"HTML page"},
		"cut-short-images-idx3-ubyte":        {"shorter", "14696", "15696"},
		"short-row.csv":                      {"line 6", "too few", "785"},
		"missing-value.csv":                  {"line 4", "pixel300", "empty"},
	} {
		wantError(t, filepath.Join(dir, "bad", name), Options{}, append(pieces, name)...)
	}
}

func TestFilesOfOtherProjects(t *testing.T) {
	var answers map[string]struct {
		Options  string
		MayAsk   bool `json:"may_ask_for_an_option"`
		Features int
		Labels   []int
		Sums     []float64 `json:"sum_of_each_example"`
		Dot      float64   `json:"first_example_dot_0_1_2"`
		Warning  string    `json:"warning_or_error_matches"`
	}
	t.Chdir(shared(t, "inputs-2", &answers))
	for name, want := range answers {
		t.Run(name, func(t *testing.T) {
			var o Options
			flags := pflag.NewFlagSet("", pflag.PanicOnError)
			flags.StringVar(&o.Label, "label", "", "")
			flags.StringVar(&o.Shape, "shape", lo.Ternary(want.MayAsk, "28x28", ""), "")
			flags.StringSliceVar(&o.Ignore, "ignore", nil, "")
			flags.BoolVar(&o.Transpose, "transpose", false, "")
			_ = flags.Parse(strings.Fields(want.Options))
			if want.Warning != "" {
				if data, err := Open(name, o); !regexp.MustCompile("(?i)" + want.Warning).MatchString(fmt.Sprint(data, err)) {
					t.Errorf("nothing matches %s in %v %v", want.Warning, data, err)
				}
				return
			}
			set, dot := open(t, name, o).Train, 0.0
			for j, v := range set.X.Row(0) {
				dot += float64(j) * float64(v)
			}
			sums := convert(set.X.RowSums(), func(v float32) float64 { return float64(v) })
			if set.X.Cols != want.Features || !slices.Equal(set.Labels, want.Labels) || math.Abs(dot-want.Dot) > 1 ||
				!slices.EqualFunc(sums, want.Sums, func(a, b float64) bool { return math.Abs(a-b) < 0.02 }) {
				t.Errorf("%d features, labels %v, sums %v, dot %g", set.X.Cols, set.Labels, sums, dot)
			}
		})
	}
}

func TestTFDLayout(t *testing.T) {
	var want struct {
		Sums       []float64 `json:"image_sums"`
		Labels     []int     `json:"labs_ex"`
		Identities []int     `json:"labs_id"`
		Folds      [][]int
	}
	dir := shared(t, "tfd-layout", &want)
	rowsOf := func(fold, role int) []int {
		return filter(lo.Range(len(want.Folds)), func(i int) bool { return want.Folds[i][fold] == role })
	}
	check := func(set *dataset.Set, rows []int) {
		t.Helper()
		if !slices.Equal(set.Labels, pick(want.Labels, rows)) {
			t.Fatalf("labels %v, want those of rows %v", set.Labels, rows)
		}
		for i, row := range rows {
			sum := 0.0
			for _, v := range set.X.Row(i) {
				sum += math.Round(255 * float64(v))
			}
			// Each image has its own number in the bottom left corner.
			if corner := math.Round(255 * float64(set.X.At(i, 47*48))); sum != want.Sums[row] || int(corner) != row {
				t.Fatalf("row %d has sum %g and corner %g", row, sum, corner)
			}
		}
	}
	for _, name := range []string{"tfd-compressed.mat", "tfd-uncompressed.mat"} {
		data := open(t, filepath.Join(dir, name), Options{Fold: 2})
		check(data.Train, append(rowsOf(1, 1), rowsOf(1, 0)...))
		check(data.Valid, rowsOf(1, 2))
		check(data.Test, rowsOf(1, 3))
		check(data.Folds.Unlabelled, rowsOf(0, 0))
		for k := range 5 {
			fold := data.Folds.Split(k)
			check(fold.Train, rowsOf(k, 1))
			check(fold.Valid, rowsOf(k, 2))
			check(fold.Test, rowsOf(k, 3))
		}
		labelled := filter(lo.Range(len(want.Folds)), func(i int) bool { return want.Folds[i][0] != 0 })
		if !slices.Equal(data.Folds.Identities, pick(want.Identities, labelled)) || !slices.Equal(data.Folds.UnlabelledIdentities, pick(want.Identities, rowsOf(0, 0))) {
			t.Errorf("identities %v and %v", data.Folds.Identities, data.Folds.UnlabelledIdentities)
		}
		check(open(t, filepath.Join(dir, name), Options{Array: "images"}).Train, lo.Range(len(want.Labels)))
		wantError(t, filepath.Join(dir, name), Options{Fold: 6}, "5 folds")
	}
}

func TestFilesThatMATLABWrote(t *testing.T) {
	var answers struct {
		Files map[string]struct {
			Version string
			Vars    map[string]struct {
				Shape  []int
				Class  string    `json:"mclass"`
				Values []float64 `json:"column_major"`
			}
		}
	}
	dir := shared(t, "scipy-mat", &answers)
	for name, file := range answers.Files {
		path := filepath.Join(dir, name)
		if file.Version != "5" {
			wantError(t, path, Options{}, "-v7")
			continue
		}
		for variable, v := range file.Vars {
			if v.Class == "struct" {
				wantValues(t, open(t, path, Options{Array: variable + ".doublefield", Scale: "0:10"}).Train.X.Data, math.Sqrt2/10, math.E/10, math.Pi/10)
				continue
			}
			if v.Class == "sparse" { // SciPy's test suite gives its values
				wantValues(t, open(t, path, Options{Scale: "0:10"}).Train.X.Data, .1, .2, .3, .4, .5, .2, 0, 0, 0, 0, .3, 0, 0, 0, 0)
				continue
			}
			if v.Values == nil {
				wantError(t, path, Options{}, variable, strings.NewReplacer("double", "complex", "char", "text").Replace(v.Class))
				continue
			}
			// With the examples last and each one transposed, storage order is kept.
			set := open(t, path, Options{Array: variable, Examples: last, Transpose: len(v.Shape) == 3, Scale: "-1:31"}).Train
			wantValues(t, set.X.Data, convert(v.Values, func(x float64) float64 { return (x + 1) / 32 })...)
		}
	}
}
