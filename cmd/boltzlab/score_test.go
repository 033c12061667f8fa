package main

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

func TestScoreOfThreeBarsLiesBetweenItsLimits(t *testing.T) {
	stackShell(t)
	for _, model := range []string{"rbm --recipe likelihood --hidden 6", "dbn --recipe likelihood --hidden 6,5", "dbm --hidden 6,3"} {
		printed := succeed(t, "train "+model+" bars.npy --epochs 300 --batch 10 --rate 0.1 --out m.safetensors",
			"sample m.safetensors --data bars.npy --out s.npy", "score m.safetensors --data bars.npy --out s.csv")
		rows := readCSV("s.csv")
		if strings.Join(rows[0], ",") != "measure,value,low,high,closed" || rows[1][0] != "log_likelihood" || !strings.Contains(printed, "exact") {
			t.Fatalf("%s: wrote %q and printed %s", model, rows, printed)
		}
		// No model beats log ⅓, and a trained one is nearer to that than to the −7.6 of independent pixels.
		if nats := must(strconv.ParseFloat(rows[1][1], 64)); nats > -math.Log(3)+0.01 || nats < (-math.Log(3)-7.6)/2 {
			t.Errorf("%s: %g nats", model, nats)
		}
	}
}

func TestABoundIsCalledOneAndAnOpenBracketIsMarked(t *testing.T) {
	stackShell(t)
	succeed(t, "train dbn bars.npy --hidden 30,30 --epochs 2 --out m.safetensors", "score m.safetensors --data bars.npy --temperatures 2 --width 1e-9 --out s.csv")
	if row := readCSV("s.csv")[1]; row[0] != "log_likelihood_lower_bound" || row[4] != "false" {
		t.Errorf("wrote %q", row)
	}
}

func TestTrainAndScoreGiveTheirErrorsDifferentNames(t *testing.T) {
	stackShell(t)
	trained, scored := succeed(t, "train rbm bars.npy --hidden 3 --out m.safetensors"), succeed(t, "score m.safetensors --data bars.npy")
	if strings.Contains(trained, "reconstruction error") || !strings.Contains(trained, "one Gibbs step") || !strings.Contains(scored, "reconstruction error") {
		t.Errorf("train said %q, and score %q", trained, scored)
	}
}
