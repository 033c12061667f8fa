package experiment

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// A Plan is a first try at a set that no one has tuned settings for.
type Plan struct {
	Train, Held *dataset.Set // nine tenths and a tenth of some examples, drawn at random
	RBM         rbm.Config
	DBN         []rbm.Config // two layers that are to be sampled from; grey photographs are whitened
}

// NewPlan sizes the models so that training takes about as long whatever the data: seconds at an effort of 1.
// The units are "binary" or "gaussian", as load.Data.Units suggests.
func NewPlan(set *dataset.Set, units string, effort int) (Plan, error) {
	if empty(set) || set.Len() < 5 || effort < 1 || units != "binary" && units != "gaussian" {
		return Plan{}, fmt.Errorf("a plan needs 5 examples or more, an effort of 1 or more (not %d), and binary or gaussian units (not %q)", effort, units)
	}
	features := set.X.Cols
	rows := min(set.Len(), effort*max(200, 4e6/features))
	order, cut := dataset.Permutation(set.Len(), 1)[:rows], rows-max(rows/10, 1) // files are often sorted by class
	p := Plan{Train: set.Take(order[:cut]), Held: set.Take(order[cut:])}

	hidden := min(500, 4*features, max(56, 2e6/features))
	enough := max(100, descent.EpochsFor(10000, cut, 10)) // a few rows give few updates an epoch
	epochs := min(max(int(8e9*float64(effort*effort)/float64(rows*features*hidden)), 2), enough)
	p.RBM = rbm.Config{Hidden: hidden, Epochs: epochs, SampleInputs: true}
	top := dbn.PaperConfig(1)[1]
	p.DBN = []rbm.Config{top, top}
	if units == "gaussian" {
		p.RBM.Units, p.RBM.SampleInputs, p.DBN[0] = rbm.Gaussian, false, dbn.GaussianConfig(1)[0]
		if features <= 32 { // a few standardised values would hardly move the hidden units, and leave the layer above nothing to learn
			p.DBN[0].Whiten, p.DBN[1].Centred = whiten.Config{Components: features, Power: 0.2, Spread: 2}, true
		}
	}
	for i := range p.DBN {
		p.DBN[i].Epochs, p.DBN[i].Batch = 2*epochs, min(max(cut/200, 10), 100)
	}
	if units == "gaussian" && min(set.Layout().Height, set.Layout().Width) >= 8 {
		p.DBN = dbn.PhotoConfig(cut, 1)
	}
	p.DBN[0].Hidden, p.DBN[1].Hidden = hidden, hidden
	return p, nil
}
