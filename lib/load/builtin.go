package load

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/faces"
)

// builtIn returns a set that ships with the library.
func (r *reader) builtIn(name string) (*Data, error) {
	data := &Data{Format: "built in", Synthetic: name == "faces"}
	r.format = data.Format
	err := r.checkUsed()
	if err == nil && (r.Scale != "" || r.Transpose) {
		err = errors.New("--scale and --transpose do not apply to a built-in set; leave them out")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if _, err := os.Stat(name); err == nil {
		r.notef("This is the built-in set; for the file or folder of the same name, write ./%s.", name)
	}
	if data.Synthetic {
		r.notef("These faces are synthetic: the library draws them from a seed.")
		data.Splits, err = drawFaces()
	} else {
		data.Splits, err = dataset.MNIST()
	}
	if err != nil {
		return nil, err
	}
	for _, set := range []**dataset.Set{&data.Train, &data.Valid, &data.Test} {
		if *set == nil {
			continue
		}
		if *set, err = r.adjust(**set); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	n := data.Train.X.Cols
	data.Low, data.High, data.Notes = make([]float32, n), slices.Repeat([]float32{1}, n), r.notes
	return data, nil
}

// adjust applies the options for shape, size and labels to a built-in set.
func (r *reader) adjust(set dataset.Set) (*dataset.Set, error) {
	p := &part{x: set.X, shape: set.Shape}
	if err := r.layOut(p, p); err != nil {
		return nil, err
	}
	set.Shape = p.shape
	if r.Label == none {
		set.Labels, set.Classes = nil, nil
	}
	return &set, r.resizeSet(&set)
}

func drawFaces() (dataset.Splits, error) {
	set, err := faces.Draw(faces.Config{})
	if err != nil {
		return dataset.Splits{}, err
	}
	return set.Splits(), nil
}
