package rbm

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

func TestAWhitenedModelIsAPlainOneOnWhitenedData(t *testing.T) {
	x := greyData(40, 12)
	path := filepath.Join(t.TempDir(), "m.safetensors")
	if err := ok(Train(x, Config{Hidden: 5, Epochs: 20, Units: Gaussian, Whiten: whiten.Config{Components: 4}})).Save(path); err != nil {
		t.Fatal(err)
	}
	m := ok(Load(path))
	w, plain := m.Whitening, &RBM{W: m.W, B: m.B, C: m.C, Units: Gaussian}
	same := func(what string, got, want *matrix.Matrix) {
		t.Helper()
		if got.Cols != want.Cols {
			t.Fatalf("%s has %d columns, want %d", what, got.Cols, want.Cols)
		}
		for i, v := range want.Data {
			within(t, what, got.Data[i], float64(v), 1e-4)
		}
	}
	z := w.Encode(x)
	same("hidden", m.Hidden(x), plain.Hidden(z))
	same("visible", m.Visible(m.Hidden(x)), w.Decode(plain.Visible(plain.Hidden(z))))
	chain, plainChain := ok(m.NewChain(x, 1)), ok(plain.NewChain(z, 1))
	for range 3 {
		same("frame", chain.Next(), w.Decode(plainChain.Next()))
	}
	if !slices.Equal(m.FreeEnergy(x), plain.FreeEnergy(z)) {
		t.Error("the free energies differ")
	}
}

func TestTheRateAdvisedAfterDivergenceWorks(t *testing.T) {
	x := greyData(200, 300)
	cfg := Config{Hidden: 100, Epochs: 3, Rate: 0.6, Units: Gaussian}
	_, err := Train(x, cfg)
	if err == nil {
		t.Fatal("the run did not diverge")
	}
	advice := regexp.MustCompile(`try Rate (\S+),`).FindStringSubmatch(err.Error())
	if advice == nil {
		t.Fatal(err)
	}
	cfg.Rate = ok(strconv.ParseFloat(advice[1], 64))
	if _, err := Train(x, cfg); err != nil {
		t.Errorf("at the advised rate: %v", err)
	}
}
