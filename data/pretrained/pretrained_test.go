package pretrained_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/data/pretrained"
	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// checkSettings fails when the paper's settings have changed and the file was not made again.
func checkSettings[Config interface {
	comparable
	WithDefaults() (Config, error)
}](t *testing.T, m *store.Model, want []Config) {
	t.Helper()
	var got struct{ Layers []Config }
	if err := json.Unmarshal([]byte(m.Settings), &got); err != nil {
		t.Fatal(err)
	}
	for i := range want {
		want[i] = must(want[i].WithDefaults())
	}
	if !slices.Equal(got.Layers, want) {
		t.Errorf("the %s was trained with %+v, but the settings are now %+v: make it again", m.Kind, got.Layers, want)
	}
}

func TestFaceModelsAreCurrentAndReconstructStrangers(t *testing.T) {
	network, autoencoder := must(pretrained.FaceDBN()), must(pretrained.FaceCAE())
	data := must(load.Open("faces", load.Options{}))
	checkSettings(t, network.Stored(), dbn.PhotoConfig(data.Train.Len(), 1))
	checkSettings(t, autoencoder.Stored(), cae.PhotoConfig(data.Train.Len(), 1))
	if hash := store.Hash(data.Train.X); network.Stored().DataHash != hash || autoencoder.Stored().DataHash != hash {
		t.Error("a model was not trained on the training faces")
	}
	if d, c := measure.Explained(network.Head(1), data.Valid.X), measure.Explained(autoencoder.Head(1), data.Valid.X); d < 0.85 || c < 0.9 {
		t.Errorf("DBN-1 explains %.2f of the variance and CAE-1 %.2f", d, c)
	}
}

func TestModelsAreCurrentAndReconstructDigits(t *testing.T) {
	network, autoencoder := must(pretrained.DBN()), must(pretrained.CAE())
	checkSettings(t, network.Stored(), dbn.PaperConfig(1))
	checkSettings(t, autoencoder.Stored(), cae.PaperConfig(1))

	data := must(must(dataset.MNIST()).HoldOut(10000))
	hash, x := store.Hash(data.Train.X), data.Valid.Head(100).X
	for _, m := range []interface {
		sampling.Representation
		Stored() *store.Model
	}{network, autoencoder} {
		if m.Stored().DataHash != hash {
			t.Errorf("the %s was not trained on the first 50,000 images", m.Stored().Kind)
		}
		var loss float64
		for i, v := range m.Decode(m.Encode(x)).Data {
			loss += math.Abs(float64(v-x.Data[i])) / float64(len(x.Data))
		}
		if loss > 0.07 { // a blank image is off by 0.13
			t.Errorf("the %s's reconstructions are off by %.3f a pixel", m.Stored().Kind, loss)
		}
	}
}

func TestAnOlderCAEOfMNISTKeepsItsNoiseAndAnyOtherHasNone(t *testing.T) {
	stored := must(pretrained.CAE()).Stored()
	stored.Layers[0].Noise, stored.Layers[1].Noise = 0, 0 // as in a file of version 1 or 2
	if m := must(cae.FromStored(stored)); m.Head(1).Noise() != 0.85 || m.Noise() != 3.5 {
		t.Errorf("the noises are %g and %g", m.Head(1).Noise(), m.Noise())
	}
	stored.DataHash = "of other data"
	if _, err := must(cae.FromStored(stored)).Walk(matrix.New(1, 784), 0, 1); err == nil || !strings.Contains(err.Error(), "MatchNoise") {
		t.Errorf("got %v", err)
	}
}
