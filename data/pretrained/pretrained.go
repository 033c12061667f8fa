// Package pretrained holds one seed's DBN and CAE for MNIST and for the synthetic faces, at the sizes of
// "Better Mixing via Deep Representations". These commands made them:
//
//	boltzlab train dbn mnist --seed 1 --out data/pretrained/dbn.safetensors
//	boltzlab train cae mnist --seed 1 --out data/pretrained/cae.safetensors
//	boltzlab train dbn faces --seed 1 --out data/pretrained/faces-dbn.safetensors
//	boltzlab train cae faces --seed 1 --out data/pretrained/faces-cae.safetensors
//
// They saw no validation or test image: of MNIST only the first 50,000 training images.
// Each that a program uses adds 6 to 8 MB to it, which is why they have a package of their own.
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
	//go:embed faces-dbn.safetensors
	faceDBNFile []byte
	//go:embed faces-cae.safetensors
	faceCAEFile []byte
)

const digits, faces = "50000 examples of MNIST", "14400 examples of synthetic faces"

// DBN returns a new copy of the 784-1024-1024 network that dbn.PaperConfig(1) trains.
func DBN() (*dbn.DBN, error) { return read(dbnFile, digits, dbn.FromStored) }

// CAE returns a new copy of the 784-1000-1000 stack that cae.PaperConfig(1) trains.
func CAE() (*cae.CAE, error) { return read(caeFile, digits, cae.FromStored) }

// FaceDBN returns a new copy of the 2304-512-1024 network that dbn.PhotoConfig trains on the synthetic faces.
func FaceDBN() (*dbn.DBN, error) { return read(faceDBNFile, faces, dbn.FromStored) }

// FaceCAE returns a new copy of the 2304-1000-1000 stack that cae.PhotoConfig trains on the synthetic faces.
func FaceCAE() (*cae.CAE, error) { return read(faceCAEFile, faces, cae.FromStored) }

// Digits returns CAE() and DBN(). It panics if the library was built from damaged files.
func Digits() (*cae.CAE, *dbn.DBN) { return must(CAE()), must(DBN()) }

// Faces is Digits for FaceCAE() and FaceDBN().
func Faces() (*cae.CAE, *dbn.DBN) { return must(FaceCAE()), must(FaceDBN()) }

func must[M any](model M, err error) M {
	if err != nil {
		panic(err)
	}
	return model
}

func read[M any](file []byte, trainedOn string, from func(*store.Model) (*M, error)) (*M, error) {
	stored, err := store.ReadModel(file)
	if err != nil {
		return nil, err
	}
	stored.Data = trainedOn
	return from(stored)
}
