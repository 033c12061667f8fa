package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dbm"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

func TestGoingOnKeepsTheRecipeUnlessAFlagChangesIt(t *testing.T) {
	stackShell(t)
	settings := func(path string) (s struct {
		rbm.Config
		Layers []struct{ Rate, Contraction, Decay float64 }
	}) {
		must(0, json.Unmarshal([]byte(must(store.LoadModel(path)).Settings), &s))
		return s
	}
	const data = " bars.npy --out "
	succeed(t, "train rbm"+data+"a --recipe likelihood --hidden 5 --epochs 2", "train rbm"+data+"b --from a --rate 0.01", "train rbm"+data+"c --from b --recipe paper")
	want := settings("a").Config
	if want.Rate = 0.01; settings("b").Config != want || settings("c").Chains != 0 {
		t.Errorf("got %+v and then %+v, want %+v and then CD", settings("b").Config, settings("c").Config, want)
	}
	for _, first := range []string{"dbn --rate 0.02 --decay 0.003", "cae --rate 0.02 --contraction 0.7"} {
		succeed(t, "train "+first+data+"a --hidden 5,4 --epochs 2", "train "+first[:3]+data+"b --from a")
		if a, b := settings("a").Layers, settings("b").Layers; !slices.Equal(a, b) {
			t.Errorf("%s: %v went on as %v", first, a, b)
		}
	}
	succeed(t, "train rbm"+data+"a --hidden 5 --epochs 2", "train dbm"+data+"b --from a --epochs 1 --rate 0.003", "train dbm"+data+"c --from b")
	if m := must(dbm.Load("c")); m.W1.Rows != 5 || settings("c").Rate != 0.003 {
		t.Errorf("the DBM has %d units, and went on at the rate %g", m.W1.Rows, settings("c").Rate)
	}
}

func TestPatienceOutlastsTheOpeningPlateau(t *testing.T) {
	stackShell(t)
	writeTable("t.csv", "a,b,c,d", 150, 4, reading)
	explained := func(flags string) int {
		said := succeed(t, "train rbm t.csv --recipe paper --hidden 200 --hold-out 30 --out m.safetensors "+flags)
		return must(strconv.Atoi(regexp.MustCompile(`explain (\d+)%`).FindStringSubmatch(said)[1]))
	}
	for seed := 1; seed <= 3; seed++ {
		if whole, stopped := explained(fmt.Sprint("--seed ", seed)), explained(fmt.Sprint("--patience 5 --seed ", seed)); whole < 50 || stopped < whole-10 {
			t.Errorf("seed %d: the model explains %d%% with patience, and %d%% without", seed, stopped, whole)
		}
	}
}

func TestScoreTakesTheRowsThatWereHeldOut(t *testing.T) {
	stackShell(t)
	writeTable("t.csv", "a,b,c,d", 120, 4, reading)
	writeTable("other.csv", "a,b,c,d", 119, 4, reading)
	succeed(t, "train rbm t.csv --hidden 3 --epochs 2 --hold-out 40 --out a", "train rbm t.csv --from a --out b")
	for line, want := range map[string]string{"a --data t.csv": "the 40 examples that were held out", "b --data t.csv": "the 40 examples that were held out", "a --data other.csv": "all 119"} {
		if said := succeed(t, "score "+line); !strings.Contains(said, want) {
			t.Errorf("%s: %s", line, said)
		}
	}
}
