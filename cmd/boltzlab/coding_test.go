package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/export"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

func writeFile(path, content string) { must(0, os.WriteFile(path, []byte(content), 0o644)) }

// writeTable saves a CSV file of so many rows and columns, under a header unless that is empty.
func writeTable(path, header string, rows, cols int, cell func(i, j int) float64) {
	lines := lo.Times(rows, func(i int) string {
		return strings.Join(lo.Times(cols, func(j int) string { return strconv.FormatFloat(cell(i, j), 'g', 6, 64) }), ",")
	})
	writeFile(path, strings.TrimSpace(header+"\n"+strings.Join(lines, "\n"))+"\n")
}

func readCSV(path string) [][]string {
	return must(csv.NewReader(strings.NewReader(string(must(os.ReadFile(path))))).ReadAll())
}

func fails(t *testing.T, line, want string) {
	t.Helper()
	if status, said := launch(t, strings.Fields(line)...); status == 0 || !strings.Contains(said, want) {
		t.Errorf("%s: status %d and %q, want %q", line, status, said, want)
	}
}

// noise is a fixed standard normal number for each cell.
func noise(i, j int) float64 { return rand.New(rand.NewPCG(uint64(i), uint64(j))).NormFloat64() }

// reading is that of one of four sensors near 50, which move together.
func reading(i, j int) float64 { return 50 + 4*noise(i, -1) + noise(i, j) }

// randomTable returns a table whose first rows would each be read differently if they stood alone: one is all 0 or 1,
// one counts up as a header might, and the first column of the next three counts the rows.
func randomTable(r *rand.Rand) (names []string, rows [][]string) {
	cols, top := []int{3, 9, 64, 65}[r.IntN(4)], []int{3, 40, 255, 1000}[r.IntN(4)]
	fractions := r.IntN(2) == 0
	for i := range 40 {
		rows = append(rows, lo.Times(cols, func(j int) string {
			switch {
			case i == 1:
				return fmt.Sprint(j % 2)
			case i == 2 && j < 9:
				return fmt.Sprint(j + 1)
			case i >= 3 && i < 9 && j == 0:
				return fmt.Sprint(i - 3)
			case fractions && j%2 == 1:
				return fmt.Sprintf("%.2f", float64(top)*r.Float64())
			}
			return fmt.Sprint(r.IntN(top + 1))
		}))
	}
	return lo.Times(cols, func(j int) string { return fmt.Sprint([]string{"v", "größe ", "=w"}[j%3*(cols%2)], j) }), rows
}

func TestAnyRowsWithTheirColumnsInAnyOrderGetTheSameResults(t *testing.T) {
	stackShell(t)
	for seed := range uint64(24) {
		r := rand.New(rand.NewPCG(seed, 0))
		names, rows := randomTable(r)
		named := seed%3 != 0
		save := func(path string, chosen, order []int) {
			var text strings.Builder
			line := func(cells []string, label string) {
				fmt.Fprintln(&text, strings.Join(append(lo.Map(order, func(j, _ int) string { return cells[j] }), label), ","))
			}
			if named {
				line(names, "class")
			}
			for _, i := range chosen {
				line(rows[i], fmt.Sprint(i%3))
			}
			writeFile(path, text.String())
		}
		save("all.csv", lo.Range(len(rows)), lo.Range(len(names)))
		kind := []string{"rbm", "rbm --units binary", "rbm --binarize 100", "cae"}[seed%4]
		succeed(t, "train "+kind+" all.csv --label last --scale "+[]string{"minmax", "columns"}[seed%2]+" --hidden 4 --epochs 1 --out m.safetensors")
		if seed%5 < 3 {
			succeed(t, "train "+kind+" all.csv --label last --hidden 4 --epochs 1 --out m.safetensors")
		}
		for _, chosen := range [][]int{{1}, {2, 20, 21}, {3, 4, 5, 6, 7, 8}, r.Perm(len(rows))[:1+r.IntN(len(rows))]} {
			save("some.csv", chosen, lo.Ternary(named, r.Perm(len(names)), lo.Range(len(names))))
			for flags, width := range map[string][]int{"": {4}, "--score reconstruction": nil} {
				succeed(t, "transform m.safetensors --data all.csv --out all.npy "+flags, "transform m.safetensors --data some.csv --out some.npy "+flags)
				all, some := readArray(t, "all.npy", append([]int{len(rows)}, width...)...), readArray(t, "some.npy", append([]int{len(chosen)}, width...)...)
				for k, got := range some {
					if n := lo.Product(width); math.Abs(float64(got-all[chosen[k/n]*n+k%n])) > 1e-4 {
						t.Fatalf("seed %d, %q: row %d gets %g among the rows %v, and %g in the whole file", seed, flags, chosen[k/n], got, chosen, all[chosen[k/n]*n+k%n])
					}
				}
			}
		}
	}
}

func TestAMissingColumnIsNamed(t *testing.T) {
	stackShell(t)
	writeTable("a.csv", "inlet,outlet,flow,hum", 30, 4, reading)
	writeTable("b.csv", "inlet,outlet,flaw,hum", 30, 4, reading)
	succeed(t, "train rbm a.csv --hidden 3 --epochs 1 --out m.safetensors")
	fails(t, "transform m.safetensors --data b.csv --out h.npy", `no column "flow"`)
}

func TestSpinsAreSampledAsSpinsAndReadBack(t *testing.T) {
	stackShell(t)
	spin := func(i, j int) float64 { return math.Copysign(1, noise(i, -1)+noise(i, j)) }
	writeTable("spins.csv", "", 200, 16, spin)
	for _, shape := range []string{"table", "4x4"} {
		succeed(t, "train rbm spins.csv --hidden 5 --epochs 20 --out m.safetensors --shape "+shape,
			"sample m.safetensors --data spins.csv --out s.csv", "transform m.safetensors --data s.csv --out h.npy")
		samples := readCSV("s.csv")
		if levels := slices.Sorted(slices.Values(lo.Uniq(lo.Flatten(samples)))); !slices.Equal(levels, []string{"-1", "1"}) {
			t.Fatalf("%s: the samples hold %v", shape, levels)
		}
		up := matrix.Row(lo.Map(lo.Flatten(samples), func(cell string, _ int) float32 { return lo.Ternary[float32](cell == "1", 1, 0) }))
		up.Rows, up.Cols = 100, 16
		if want := must(rbm.Load("m.safetensors")).Hidden(up); !slices.Equal(readArray(t, "h.npy", 100, 5), want.Data) {
			t.Errorf("%s: the samples do not read back as the states that they were", shape)
		}
	}
	writeTable("bits.csv", "", 5, 16, func(i, j int) float64 { return max(0, spin(i, j)) })
	fails(t, "transform m.safetensors --data bits.csv --out h.npy", "held only -1 and 1")
}

func TestATablesSamplesAreIndependentStatesInItsUnits(t *testing.T) {
	stackShell(t)
	writeTable("t.csv", "inlet,=outlet,dose", 300, 3, func(i, j int) float64 {
		return lo.Ternary(j < 2, reading(i, j), float64([]int{0, 1, 2, 2}[i%4]))
	})
	succeed(t, "train rbm t.csv --hidden 4 --epochs 20 --out m.safetensors", "sample m.safetensors --data t.csv --out s.csv --count 1000",
		"transform m.safetensors --data s.csv --out h.npy")
	rows := readCSV("s.csv")
	inlet := lo.MeanBy(rows[1:], func(row []string) float64 { return must(strconv.ParseFloat(row[0], 64)) })
	doses := lo.CountValuesBy(rows[1:], func(row []string) string { return row[2] })
	if !slices.Equal(rows[0], []string{"inlet", "'=outlet", "dose"}) || math.Abs(inlet-50) > 1 || len(doses) != 3 || doses["2"] < 300 || doses["0"] < 100 {
		t.Errorf("under %q the inlet's mean is %g, and the doses are %v", rows[0], inlet, doses)
	}
}

func TestAFaultIsNotClipped(t *testing.T) {
	stackShell(t)
	const header = "inlet,outlet,flow,hum"
	fault := func(i, j int) float64 { return lo.Ternary(i == 90 && j == 2, 5000, reading(i, j)) }
	must(0, os.Mkdir("splits", 0o755))
	writeTable("splits/train.csv", header, 200, 4, reading)
	writeTable("splits/test.csv", header, 200, 4, fault)
	for _, units := range []string{"binary", "auto"} {
		for _, score := range []string{"free-energy", "reconstruction"} {
			succeed(t, "train rbm splits/train.csv --hidden 5 --epochs 30 --out m.safetensors --units "+units,
				"transform m.safetensors --data splits/test.csv --out s.npy --score "+score)
			if scores := readArray(t, "s.npy", 200); slices.Index(scores, slices.Max(scores)) != 90 {
				t.Errorf("%s units, %s: row %d is the oddest", units, score, slices.Index(scores, slices.Max(scores)))
			}
		}
	}
	succeed(t, "score m.safetensors --data splits --out split.csv", "score m.safetensors --data splits/test.csv --out alone.csv")
	if split, alone := readCSV("split.csv"), readCSV("alone.csv"); !slices.Equal(split[1], alone[1]) || must(strconv.ParseFloat(split[1][1], 64)) > -1000 {
		t.Errorf("the test split scores %v, and its file alone %v", split[1], alone[1])
	}
}

func TestADensityIsInTheFilesUnits(t *testing.T) {
	stackShell(t)
	writeTable("t.csv", "a,b", 2000, 2, func(i, j int) float64 { return 100 * noise(i, j) })
	succeed(t, "train rbm t.csv --recipe paper --hidden 2 --epochs 1 --out m.safetensors", "score m.safetensors --data t.csv --out s.csv")
	if got, want := must(strconv.ParseFloat(readCSV("s.csv")[1][1], 64)), -math.Log(2*math.Pi*math.E*100*100); math.Abs(got-want) > 0.1 {
		t.Errorf("two independent Gaussians score %g, want %g", got, want)
	}
}

func TestAGuessedShapeChangesNoValue(t *testing.T) {
	stackShell(t)
	for name, cell := range map[string]func(i, j int) float64{
		"likes": func(i, j int) float64 { return math.Round(math.Tanh(noise(i, j))) },
		"greys": func(i, j int) float64 { return math.Round(127 + 127*math.Tanh(noise(i, j)/3)) },
	} {
		writeTable("t.csv", "", 50, 64, cell)
		for _, kind := range []string{"rbm", "cae"} {
			var results []string
			for _, shape := range []string{"", "--shape table"} {
				succeed(t, "train "+kind+" t.csv --label none --hidden 3 --epochs 20 --batch 50 --out m.safetensors "+shape, "sample m.safetensors --data t.csv --count 5 --out s.csv")
				results = append(results, fmt.Sprint(must(store.LoadModel("m.safetensors")).Layers[0].Weight.Data, readCSV("s.csv")))
			}
			if results[0] != results[1] {
				t.Errorf("%s, %s: the guessed shape gives another model or other samples than a table", name, kind)
			}
		}
	}
}

func TestTurningAndResizingAreRemembered(t *testing.T) {
	stackShell(t)
	writeTable("columns.csv", "", 30, 24, func(i, j int) float64 { return math.Round(127 + 127*math.Tanh(noise(i, j))) })
	for _, flags := range []string{"--shape 4x6 --transpose", "--shape 4x6 --transpose --resize 2x3"} {
		succeed(t, "train rbm columns.csv --label none --hidden 3 --epochs 2 --out m.safetensors "+flags,
			"transform m.safetensors --data columns.csv --out told.npy "+flags, "transform m.safetensors --data columns.csv --out untold.npy",
			"sample m.safetensors --data columns.csv --count 9 --states --out s.npy", "sample m.safetensors --data columns.csv --count 9 --states --out s.csv",
			"transform m.safetensors --data s.npy --out array.npy", "transform m.safetensors --data s.csv --scale 0:1 --out rows.npy")
		if !slices.Equal(readArray(t, "told.npy", 30, 3), readArray(t, "untold.npy", 30, 3)) {
			t.Errorf("%s: the flags were forgotten", flags)
		}
		if !slices.Equal(readArray(t, "array.npy", 9, 3), readArray(t, "rows.npy", 9, 3)) {
			t.Errorf("%s: the same samples read differently from .npy and from .csv", flags)
		}
	}
}

func TestImagesStayInTheirFormatsRange(t *testing.T) {
	stackShell(t)
	greys := matrix.NewRandom(1).Uniform(50, 12)
	must(0, export.NPY("bytes.npy", greys.Scaled(255), dataset.Shape{Height: 3, Width: 4}))
	must(0, export.NPY("unit.npy", greys, dataset.Shape{Height: 3, Width: 4}))
	must(0, export.NPY("both.npy", matrix.Stack(greys, greys.Scaled(255)), dataset.Shape{Height: 3, Width: 4}))
	succeed(t, "train rbm bytes.npy --units gaussian --hidden 3 --epochs 2 --out m.safetensors", "sample m.safetensors --data unit.npy --states --out s.npy",
		"transform m.safetensors --data bytes.npy --out a.npy", "transform m.safetensors --data unit.npy --out b.npy")
	if pixels := readArray(t, "s.npy", 100, 3, 4); slices.Min(pixels) != 0 || slices.Max(pixels) != 1 {
		t.Errorf("the pixels run from %g to %g", slices.Min(pixels), slices.Max(pixels))
	}
	if d := matrix.Row(readArray(t, "a.npy", 50, 3)).Minus(matrix.Row(readArray(t, "b.npy", 50, 3))); d.Times(d).Sum() > 1e-8 {
		t.Error("the same images read differently at the two scales")
	}
	fails(t, "transform m.safetensors --data both.npy --out a.npy", "which value is white")
}

func TestAModelFromGoKeepsItsCodingOrAsksForIt(t *testing.T) {
	stackShell(t)
	writeTable("all.csv", "a,b,c,d", 30, 4, reading)
	writeTable("some.csv", "a,b,c,d", 3, 4, reading)
	set := must(load.Open("all.csv", load.Options{})).Train
	cfg := rbm.Config{Hidden: 3, Units: rbm.Gaussian}
	bare := must(rbm.Train(set.X, cfg))
	must(0, bare.Save("bare.safetensors"))
	must(0, must(must(experiment.Open(t.Context(), experiment.Options{})).RBM(set, cfg)).Save("coded.safetensors"))
	succeed(t, "transform bare.safetensors --data all.csv --out all.npy", "transform coded.safetensors --data some.csv --out some.npy")
	if want := bare.Hidden(set.X).Data; !slices.Equal(readArray(t, "all.npy", 30, 3), want) || !slices.Equal(readArray(t, "some.npy", 3, 3), want[:9]) {
		t.Error("the features are not the library's")
	}
	fails(t, "transform bare.safetensors --data some.csv --out some.npy", "does not say how its training data were scaled")
}

func TestWorkBeyondTheMemoryIsRefusedOrDoneInGroups(t *testing.T) {
	stackShell(t)
	must(0, export.NPY("long.npy", matrix.New(3_000_000, 1), dataset.Shape{}))
	must(0, (&rbm.RBM{W: matrix.New(100_000, 1), B: make([]float32, 1), C: make([]float32, 100_000)}).Save("wide.safetensors"))
	fails(t, "transform wide.safetensors --data long.npy --out h.npy", "GB of memory")
	writeFile("far.svm", "1 1:1 500000000:1\n")
	fails(t, "inspect far.svm", "500000000 values")

	writeFile("one.csv", "0\n1\n")
	succeed(t, "sample wide.safetensors --data one.csv --chains 100 --count 1 --burn-in 0 --out s.npy") // in three groups
	if states := readArray(t, "s.npy", 100, 1, 1); slices.Equal(states[:41], states[41:82]) {
		t.Error("two groups of chains drew the same numbers")
	}
}

// features returns what transform writes for a model and some data flags.
func features(t *testing.T, model, data string) *matrix.Matrix {
	t.Helper()
	if status, said := launch(t, strings.Fields("transform "+model+" --out f.npy --data "+data)...); status != 0 {
		t.Fatalf("%s: %s", data, said)
	}
	return must(load.Open("f.npy", load.Options{Shape: "table", Label: "none", Scale: "0:1"})).Train.X
}

func TestALaterFileInAnotherLayoutShiftsNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	withClass := func(at int) func(i, j int) float64 {
		return func(i, j int) float64 {
			return lo.If(j == at, float64(i%3)).ElseIf(j > at, reading(i, j-1)).Else(reading(i, j))
		}
	}
	writeTable("named.csv", "a,b,c,d,label", 60, 5, withClass(4))
	writeTable("first.csv", "", 60, 5, withClass(0))
	writeTable("bare.csv", "", 60, 4, reading)
	writeTable("pandas.csv", "0,1,2,3", 60, 4, reading)
	launch(t, strings.Fields("train rbm named.csv --hidden 3 --epochs 1 --out named.safetensors")...)
	launch(t, strings.Fields("train rbm bare.csv --hidden 3 --epochs 1 --out bare.safetensors")...)

	fails(t, "transform named.safetensors --data first.csv --out f.npy", "--label first")
	if !slices.Equal(features(t, "named.safetensors", "first.csv --label first").Data, features(t, "named.safetensors", "named.csv").Data) {
		t.Error("the features depend on where the labels stand")
	}
	if !slices.Equal(features(t, "bare.safetensors", "pandas.csv").Data, features(t, "bare.safetensors", "bare.csv").Data) {
		t.Error("pandas's numbered header was read as an example")
	}
}

func TestLaterImagesInAnotherFormAreReadAlikeOrRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	bytes := matrix.NewRandom(1).Uniform(20, 12).Map(func(v float32) float32 { return float32(int(255 * v)) })
	must(0, export.Array("8.npy", bytes.Data, 20, 3, 4))
	must(0, export.Array("16.npy", bytes.Scaled(257).Data, 20, 3, 4))
	must(0, export.Array("colour.npy", lo.FlatMap(bytes.Row(0), func(v float32, _ int) []float32 { return []float32{v, v, v} }), 1, 3, 4, 3))
	launch(t, strings.Fields("train rbm 8.npy --hidden 3 --epochs 1 --out 8.safetensors")...)
	launch(t, strings.Fields("train rbm 16.npy --scale 0:65535 --hidden 3 --epochs 1 --out 16.safetensors")...)

	fails(t, "transform 16.safetensors --data 8.npy --out f.npy", "white in 8 bits")
	if one := features(t, "8.safetensors", "colour.npy"); !slices.Equal(one.Data, features(t, "8.safetensors", "8.npy").Row(0)) {
		t.Errorf("one colour image gave %v", one)
	}
}

func TestGoingOnRecordsItsOwnReadingAndNoFalseHoldOut(t *testing.T) {
	t.Chdir(t.TempDir())
	must(0, export.Array("x.npy", matrix.NewRandom(1).Uniform(40, 16).Data, 40, 4, 4))
	launch(t, strings.Fields("train rbm x.npy --hidden 3 --epochs 1 --out a.safetensors")...)
	launch(t, strings.Fields("train rbm x.npy --transpose --hold-out 10 --from a.safetensors --epochs 1 --out b.safetensors")...)
	if m := must(store.LoadModel("b.safetensors")); m.Source.Transposed != "array" || m.HeldOut.Rows != 0 {
		t.Errorf("the model keeps %+v and %+v", m.Source, m.HeldOut)
	}
}
