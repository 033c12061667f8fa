package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/export"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// writePlants saves a table in which the species decides the colour and, up to noise, the height. hide empties cells.
func writePlants(path string, hide func(i, j int) bool) (whole [][]string) {
	lines := []string{"id,colour,height,species"}
	for i := range 90 {
		row := []string{fmt.Sprint("p", i), []string{"red", "=blue", "pale, white"}[i%3], fmt.Sprintf("%.2f", float64(10+10*(i%3))+noise(i, 0)), []string{"rose", "iris", "lily"}[i%3]}
		whole = append(whole, row)
		lines = append(lines, strings.Join(lo.Map(row, func(cell string, j int) string { return lo.Ternary(hide(i, j), "", `"`+cell+`"`) }), ","))
	}
	writeFile(path, strings.Join(lines, "\n")+"\n")
	return whole
}

const quickSearch = " --hidden 8 --epochs 1500 --decay 0.001 --rate 0.2 --out m.safetensors"

func number(cell string) float64 { return must(strconv.ParseFloat(cell, 64)) }

func TestFillKeepsWhatIsKnownAndFindsTheRest(t *testing.T) {
	stackShell(t)
	hidden := func(i, j int) bool { return j > 0 && i%7 == j }
	whole := writePlants("t.csv", hidden)
	for _, kind := range []string{"rbm", "dbn"} {
		said := succeed(t, "train "+kind+" t.csv --label none"+quickSearch+lo.Ternary(kind == "dbn", " --hidden 8", ""), "fill m.safetensors --data t.csv --out f.csv")
		rows := readCSV("f.csv")
		if !strings.Contains(said, "90 rows, in which 39 gaps") || strings.Join(rows[0], ",") != "id,colour,height,species" || len(rows) != 91 {
			t.Fatalf("%s: said %s, and wrote %q", kind, said, rows)
		}
		for i, row := range rows[1:] {
			for j, cell := range row {
				want := strings.Replace(whole[i][j], "=", "'=", 1) // no formula
				if hidden(i, j) && j == 2 && math.Abs(number(cell)-number(want)) < 5 {
					continue
				}
				if cell != want {
					t.Errorf("%s: row %d has %q, want %q", kind, i, cell, want)
				}
			}
		}
	}
	succeed(t, "fill m.safetensors --data t.csv --draws 3 --out d.csv", "score m.safetensors --data f.csv")
	if rows := readCSV("d.csv")[1:]; len(rows) != 270 || !slices.Equal(rows[0], rows[2]) || rows[6][2] == rows[7][2] || rows[8][0] != "p2" {
		t.Errorf("the draws begin %q", rows[:9])
	}
	writeFile("few.csv", "colour,height,species\nred,,\n,,\n,NA,\n")
	said := succeed(t, "fill m.safetensors --data few.csv --out f.csv")
	if rows := readCSV("f.csv"); len(rows) != 4 || rows[2][0] != "" || rows[3][0] == "" || !strings.Contains(said, "line(s) 3 are blank") {
		t.Errorf("a blank row: wrote %q, and said %s", rows, said)
	}
	succeed(t, "train rbm t.csv --epochs 1 --hidden 2 --out m.safetensors")
	if said := succeed(t, "fill m.safetensors --data t.csv --out f.csv"); !strings.Contains(said, `"species" is none of the model's`) {
		t.Errorf("the labels' gaps stayed in silence: %s", said)
	}
}

func TestSamplesScoresAndFeaturesOfATableWithCategories(t *testing.T) {
	stackShell(t)
	writePlants("t.csv", func(i, j int) bool { return i == 5 && j == 1 })
	said := succeed(t, "train rbm t.csv --label none"+quickSearch)
	succeed(t, "sample m.safetensors --data t.csv --count 300 --out s.csv", "sample m.safetensors --data t.csv --count 3 --clamp 3 --out c.npy",
		"sample m.safetensors --data t.csv --count 3 --out s.png", "score m.safetensors --data t.csv --out score.csv",
		"transform m.safetensors --data t.csv --out h.csv", "train rbm t.csv --from m.safetensors --epochs 1 --out more.safetensors", "inspect t.csv --out t.npz")
	samples := readCSV("s.csv")
	sound := lo.CountBy(samples[1:], func(row []string) bool {
		k := slices.Index([]string{"rose", "iris", "lily"}, row[2])
		return row[0] == []string{"red", "'=blue", "pale, white"}[k] && math.Abs(number(row[1])-float64(10+10*k)) < 6
	})
	if strings.Join(samples[0], ",") != "colour,height,species" || sound < 270 {
		t.Errorf("%d of 300 samples are like the data: %q", sound, samples[:10])
	}
	// The baseline has two columns of three even levels, and a Gaussian of the heights' own variance.
	score, want := readCSV("score.csv"), -math.Log(3)*(2-1.0/90)-math.Log(2*math.Pi*math.E*(200.0/3+1))/2
	if score[2][0] != "baseline_log_likelihood" || math.Abs(number(score[2][1])-want) > 0.03 || number(score[1][1]) < want+2 || !strings.Contains(said, "the baseline (") {
		t.Errorf("scored %q, want a baseline of %.2f; train said %s", score, want, said)
	}
	if features := readCSV("h.csv"); len(features) != 91 || len(features[0]) != 8 || slices.Contains(features[6], "NaN") {
		t.Errorf("the features begin %q", features[:7])
	}
	fails(t, "transform m.safetensors --data t.csv --split test --out h.csv", "no such split")
	fails(t, "sample m.safetensors --data t.csv --out s.fasta", "one letter")
	for _, kind := range []string{"cae", "dbm", "rbm --partitioned"} {
		fails(t, "train "+kind+" t.csv --epochs 1 --out other.safetensors", `example 6 (counted from 1), column "colour" has no value`)
	}
}

func TestImagesAndSequencesAreCompletedInOrder(t *testing.T) {
	x, _ := stackShell(t)
	holed := x.Clone()
	for i := range holed.Rows {
		holed.Set(i, 4*(i%2)+1, matrix.Gap())
	}
	must(0, export.NPY("holed.npy", holed, dataset.Shape{Height: 3, Width: 4}))
	succeed(t, "train rbm bars.npy --hidden 8 --epochs 300 --out m.safetensors", "fill m.safetensors --data holed.npy --out f.npy")
	for i, v := range readArray(t, "f.npy", 40, 3, 4) {
		if math.Abs(float64(v-x.Data[i])) > lo.Ternary(matrix.IsGap(holed.Data[i]), 0.3, 0) {
			t.Fatalf("value %d is %g, want %g", i, v, x.Data[i])
		}
	}
	writeFile("a.fasta", strings.Repeat(">one\nMKW\n>two\nA-L\n", 15))
	writeFile("b.fasta", ">first of two\nAXL\n>second\nMKX\n")
	succeed(t, "train rbm a.fasta"+quickSearch, "fill m.safetensors --data b.fasta --out f.fasta", "sample m.safetensors --data a.fasta --out s.fasta", "score m.safetensors --data s.fasta")
	if got := string(must(os.ReadFile("f.fasta"))); got != ">first of two\nA-L\n>second\nMKW\n" {
		t.Errorf("wrote %q", got)
	}
}
