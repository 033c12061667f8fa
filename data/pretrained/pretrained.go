// Package pretrained holds one seed's DBN and CAE for MNIST, at the sizes of
// "Better Mixing via Deep Representations". These commands made them:
//
//	boltzlab train dbn mnist --seed 1 --out data/pretrained/dbn.safetensors
//	boltzlab train cae mnist --seed 1 --out data/pretrained/cae.safetensors
//
// Both saw only the first 50,000 training images. They add 15 MB to a program,
// which is why they have a package of their own.
package pretrained

import (
	_ "embed"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/store"
)

var (
	//go:embed dbn.safetensors
	dbnFile []byte
	//go:embed cae.safetensors
	caeFile []byte
)

// DBN returns a new copy of the 784-1024-1024 network that dbn.PaperConfig(1) trains.
func DBN() (*dbn.DBN, error) {
	stored, err := store.ReadModel(dbnFile)
	if err != nil {
		return nil, err
	}
	return dbn.FromStored(stored)
}

// CAE returns a new copy of the 784-1000-1000 stack that cae.PaperConfig(1) trains.
func CAE() (*cae.CAE, error) {
	stored, err := store.ReadModel(caeFile)
	if err != nil {
		return nil, err
	}
	return cae.FromStored(stored)
}
