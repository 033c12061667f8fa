package load

import (
	"cmp"
	"fmt"
	"os"

	"github.com/samber/lo"

	shipped "github.com/boltzlab/boltzlab/data"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/faces"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
)

// builtIn returns a set that ships with the library.
func (r *reader) builtIn(name string) (*Data, error) {
	data := &Data{Format: "built in", Synthetic: name == "faces"}
	r.format = data.Format
	err := r.checkUsed()
	if err == nil && (r.Scale != "" || r.Transpose || r.Shape == field) {
		err = advice.Errorf("{Scale}, {Transpose} and {Shape field} do not apply to a built-in set; leave them out")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	r.noteNamesake(name)
	if data.Synthetic {
		r.notef("These faces are synthetic: the library draws them from a seed.")
		data.Splits = lo.Must(faces.Draw(faces.Config{})).Splits() // the default settings are valid
	} else if data.Splits, err = dataset.MNIST(); err != nil {
		return nil, err
	}
	sets := lo.Compact([]*dataset.Set{data.Train, data.Valid, data.Test})
	parts := convert(sets, func(set *dataset.Set) *part { return &part{x: set.X, shape: set.Shape, white: 255} })
	r.model.Source.Transposed = "" // these images are upright, however the model's file held its own
	for i, p := range parts {
		err = cmp.Or(err, r.layOut(p, parts[0]))
		if sets[i].Shape = p.shape; r.Label == none {
			sets[i].Labels, sets[i].Classes = nil, nil
		}
	}
	data.Train.Coding.Shape, data.Train.Coding.Images = data.Train.Shape, data.Train.Shape.Height > 1
	if err = cmp.Or(err, r.code(data, parts, sets)); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	data.Low, data.High, data.Notes, data.notes = data.Train.Coding.Low, data.Train.Coding.High, convert(r.notes, error.Error), r.notes
	return data, nil
}

// penguins reads the built-in table as if it were a user's file.
func (r *reader) penguins() (*Data, error) {
	const name = "penguins"
	r.noteNamesake(name)
	parts, err := r.readFile(newSource(name, int64(len(shipped.Penguins)), inMemory(shipped.Penguins)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return r.assemble(name, parts)
}

func (r *reader) noteNamesake(name string) {
	if _, err := os.Stat(name); err == nil {
		r.notef("This is the built-in set; for the file or folder of the same name, write ./%s.", name)
	}
}
