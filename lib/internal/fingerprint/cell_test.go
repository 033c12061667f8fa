package fingerprint

import (
	"os"
	"strings"
	"testing"
)

const example = `package main

import (
	"math"
	"os"

	"example.com/reader"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/notebook"
	"github.com/boltzlab/boltzlab/lib/paper"
	"github.com/boltzlab/boltzlab/lib/store"
)

var preset, rate = 0, 0.1
var size = notebook.Default

const (
	small = iota
	large
)
const noise = 0.3

type model struct{ inner *helper }
type helper struct{}
type stranger struct{}

func (m *model) Step(rate float64) { m.inner.shake(rate * large) }
func (helper) shake(x float64)     { squash(x * noise) }
func (helper) Next()               { println("called through an interface") }
func (helper) unused()             { os.Exit(1) }
func (stranger) shake()            { println("another type's") }
func squash(x float64) float64     { return math.Tanh(x) }
func main()                        { println(size, rate, "title") }
`

func parse(t *testing.T, old, replacement string) Cell {
	Library = NewTree(os.DirFS("../.."))
	cell, err := ParseCell([]byte(strings.Replace(example, old, replacement, 1)))
	if err != nil || !strings.Contains(example, old) {
		t.Fatalf("%q: %v", old, err)
	}
	return cell
}

func TestALearnersCodeIsWhatItCanRun(t *testing.T) {
	before, err := parse(t, "", "").code("model")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		old, replacement string
		changes          bool
	}{
		{"0.3", "0.4", true}, {"math.Tanh", "math.Sin", true}, {"through an interface", "otherwise", true},
		{"\tsmall = iota", "\ttiny = iota\n\tsmall", true}, {"inner *helper", "inner *helper; n int", true},
		{"title", "other title", false}, {"another type's", "", false}, {"Exit(1)", "Exit(2)", false},
		{"0, 0.1", "0, 0.2", false}, {"{ squash(x * noise) }", "{\n\t// why\n\tsquash(x*noise)\n}", false},
	} {
		if after, err := parse(t, c.old, c.replacement).code("model"); err != nil || (after != before) != c.changes {
			t.Errorf("%q: changed %v, or %v", c.replacement, after != before, err)
		}
	}
}

func TestCodeThatCanChangeUnseenHasNoSum(t *testing.T) {
	for replacement, want := range map[string]string{
		"rate":                           "variable rate",
		"map[float64]int{rate: 1}[x]":    "variable rate",
		`len(os.Getenv("X"))`:            "os.Getenv",
		"notebook.Default":               "notebook.Default",
		`dbn.Load("m")`:                  "dbn.Load",
		`cae.Load("m")`:                  "cae.Load",
		`store.LoadModel("m")`:           "store.LoadModel",
		`paper.ReadRecords("r")`:         "paper.ReadRecords",
		`load.Open("x", load.Options{})`: "load.Open",
		`reader.Read("x")`:               "reader.Read",
		"mine.Scale":                     "mine.Scale",
	} {
		if _, err := parse(t, "math.Tanh(x)", replacement).code("model"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", replacement, err, want)
		}
	}
}

func TestCodeThatOnlyComputesHasASum(t *testing.T) {
	for _, replacement := range []string{"notebook.Must(dbn.Train(x))", "dbn.New(nil).Gibbs(x, 1, 1)", "cae.CAE{}", "dbn.FromStored(&store.Model{})"} {
		if _, err := parse(t, "math.Tanh(x)", replacement).code("model"); err != nil {
			t.Errorf("%s: %v", replacement, err)
		}
	}
}
