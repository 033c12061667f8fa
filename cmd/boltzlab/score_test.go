package main

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/boltzlab/boltzlab/lib/dbm"
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

func TestScoreOfThreeBarsLiesBetweenItsLimits(t *testing.T) {
	x, _ := stackShell(t)
	for _, model := range []string{"rbm --recipe likelihood --hidden 6", "dbn --recipe likelihood --hidden 6,5", "dbm --hidden 6,3"} {
		printed := succeed(t, "train "+model+" bars.npy --epochs 300 --batch 10 --rate 0.1 --out m.safetensors",
			"sample m.safetensors --data bars.npy --out s.npy", "score m.safetensors --data bars.npy --out s.csv")
		rows := readCSV("s.csv")
		if strings.Join(rows[0], ",") != "measure,value,low,high,closed" || rows[1][0] != "log_likelihood" || !strings.Contains(printed, "exact") {
			t.Fatalf("%s: wrote %q and printed %s", model, rows, printed)
		}
		// No model beats log ⅓, and a trained one is nearer to that than to the −7.6 of independent pixels.
		nats, lowest := must(strconv.ParseFloat(rows[1][1], 64)), (-math.Log(3)-7.6)/2
		// How a DBM shares its mass among modes that no chain crosses is luck, so its score is checked by enumeration.
		if machine, err := dbm.Load("m.safetensors"); err == nil {
			if want := enumeratedScore(machine, x); math.Abs(nats-want) > 1e-3 {
				t.Errorf("%s: %g nats, want %g", model, nats, want)
			}
		} else if nats > -math.Log(3)+0.01 || nats < lowest {
			t.Errorf("%s: %g nats", model, nats)
		}
	}
}

// enumeratedScore returns the mean of log p(x), from the weight of every state of all three layers.
func enumeratedScore(m *dbm.DBM, x *matrix.Matrix) (mean float64) {
	logWeights := func(v *matrix.Matrix) (all []float64) {
		h1, h2 := matrix.States(m.W1.Rows), matrix.States(m.W2.Rows)
		below := matrix.MulT(matrix.MulT(v, m.W1).Plus(matrix.Row(m.C1)), h1).Plus(matrix.MulT(v, matrix.Row(m.B)))
		for k := range h2.Rows {
			top := h2.Slice(k, k+1)
			above := matrix.MulT(matrix.Mul(top, m.W2), h1).Plus(matrix.MulT(top, matrix.Row(m.C2)))
			all = append(all, figure.Floats(below.Plus(above).Data)...)
		}
		return all
	}
	for r := range x.Rows {
		mean += floats.LogSumExp(logWeights(x.Slice(r, r+1))) / float64(x.Rows)
	}
	return mean - floats.LogSumExp(logWeights(matrix.States(x.Cols)))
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
