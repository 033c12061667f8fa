package main

import (
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
)

func TestScoreOfThreeBarsLiesBetweenItsLimits(t *testing.T) {
	stackShell(t)
	for _, model := range []string{"rbm --recipe likelihood --hidden 6", "dbn --recipe likelihood --hidden 6,5", "dbm --hidden 6,3"} {
		printed := succeed(t, "train "+model+" bars.npy --epochs 300 --batch 10 --rate 0.1 --out m.safetensors",
			"sample m.safetensors --data bars.npy --out s.npy", "score m.safetensors --data bars.npy --out s.csv")
		rows := must(csv.NewReader(strings.NewReader(string(must(os.ReadFile("s.csv"))))).ReadAll())
		if strings.Join(rows[0], ",") != "measure,value,low,high" || rows[1][0] != "log_likelihood" || !strings.Contains(printed, "exact") {
			t.Fatalf("%s: wrote %q and printed %s", model, rows, printed)
		}
		// No model beats log ⅓, and a trained one is nearer to that than to the −7.6 of independent pixels.
		if nats := must(strconv.ParseFloat(rows[1][1], 64)); nats > -math.Log(3)+0.01 || nats < (-math.Log(3)-7.6)/2 {
			t.Errorf("%s: %g nats", model, nats)
		}
	}
}
