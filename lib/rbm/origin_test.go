package rbm

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/boltzlab/boltzlab/lib/store"
)

func TestAnUnfinishedModelHasOnlyItsFinishedEpochs(t *testing.T) {
	trainer := ok(newTrainer(binaryData(30, 8), Config{Hidden: 3, Epochs: 400}))
	for s := range 20 * trainer.Steps() / 400 {
		ok(0, trainer.Step(s))
	}
	if curve := trainer.Model().Curve; len(curve) != 20 || slices.Min(curve) <= 0 {
		t.Errorf("after 20 epochs the curve has %d values, the least %g", len(curve), slices.Min(curve))
	}
}

func TestDrawsDependOnTheParametersAndNotOnTheCurve(t *testing.T) {
	x, cfg := binaryData(30, 8), Config{Hidden: 3, Epochs: 2}
	first := ok(Train(x, cfg))
	bare := &RBM{W: first.W, B: first.B, C: first.C}
	again := func(m *RBM) *RBM { return finish(t, ok(NewLevelTrainer(m, x, Level{}, cfg)), 0) }
	if !slices.Equal(again(first).W.Data, again(bare).W.Data) {
		t.Error("a model without its curve trains differently")
	}
}

func TestGoingOnDrawsAnew(t *testing.T) {
	x, cfg := binaryData(30, 8), Config{Hidden: 3, Epochs: 1}
	first := ok(newTrainer(x, cfg))
	second := ok(NewLevelTrainer(finish(t, first, 0), x, Level{}, cfg))
	rows, key := first.(*trainer).engine.Batch(0, 0)
	if otherRows, otherKey := second.(*trainer).engine.Batch(0, 0); key == otherKey || slices.Equal(rows, otherRows) {
		t.Error("the second run repeats the first one's draws")
	}
}

func TestAModelSaysHowItWasMade(t *testing.T) {
	x, other := binaryData(30, 8), greyData(20, 8)
	first := ok(Train(x, Config{Hidden: 3, Epochs: 2, Seed: 4}))
	first.Origin.Binarized = true
	second := finish(t, ok(NewLevelTrainer(first, other, Level{}, Config{Epochs: 5, Seed: 6})), 0)
	var settings struct {
		Epochs int
		From   struct {
			Settings struct{ Epochs int }
			DataHash string
		}
	}
	_ = json.Unmarshal([]byte(second.Origin.Settings), &settings)
	hashes := []string{store.Hash(x), store.Hash(other)}
	if first.Origin.DataHash != hashes[0] || first.Origin.Seed != 4 {
		t.Errorf("a new model has %+v", first.Origin)
	}
	if o := second.Origin; o.DataHash != hashes[1] || o.Seed != 6 || o.Binarized || settings.Epochs != 5 || settings.From.Settings.Epochs != 2 || settings.From.DataHash != hashes[0] {
		t.Errorf("a model that was trained further has %+v", o)
	}
}
