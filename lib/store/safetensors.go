package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"

	"github.com/nlpodyssey/safetensors"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// Version 2 added whitening, and version 3 the rest of the data's coding, under the checksum.
const modelVersion = "3"

// SaveModel writes m to a safetensors file, atomically.
func SaveModel(path string, m *Model) error {
	if err := m.check(); err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	return WriteFile(path, m.write)
}

// optional points to the parts of m that the metadata holds as JSON, and leaves out where they are zero.
func (m *Model) optional() map[string]any {
	parts := map[string]any{
		"input_mean": &m.Mean, "input_scale": &m.Scale, "held_out": &m.HeldOut, "data": &m.Data,
		"visible_units": &m.Units, "baseline": &m.Baseline, "column_levels": &m.Levels,
		"columns": &m.Columns, "column_kinds": &m.Kinds, "data_low": &m.Low, "data_high": &m.High, "clipped": &m.Clipped,
		"shape_guessed": &m.Guessed, "images": &m.Images, "binarize_random": &m.Drawn, "source": &m.Source,
	}
	if m.Whitening != nil {
		parts["whitening.residual"] = &m.Whitening.Residual
	}
	for i := range m.Layers {
		parts[layerName(i, "curve")], parts[layerName(i, "noise")] = &m.Layers[i].Curve, &m.Layers[i].Noise
	}
	return parts
}

func (m *Model) write(w io.Writer) (err error) {
	metadata := map[string]string{
		"format": "boltzlab", "format_version": modelVersion,
		"kind": m.Kind, "settings": cmp.Or(m.Settings, "{}"), "data_hash": m.DataHash,
	}
	putJSON := func(name string, value any) {
		text, jsonErr := json.Marshal(value)
		metadata[name], err = string(text), errors.Join(err, jsonErr)
	}
	tensors := map[string]safetensors.TensorView{}
	putTensor := func(name string, values []float32, shape ...uint64) {
		data, _ := binary.Append(nil, binary.LittleEndian, values) // cannot fail on floats
		view, viewErr := safetensors.NewTensorView(safetensors.F32, shape, data)
		tensors[name], err = view, errors.Join(err, viewErr)
	}
	putJSON("seed", m.Seed)
	putJSON("shape", [2]int{m.Shape.Height, m.Shape.Width})
	if m.Binarized {
		putJSON("binarize", m.Threshold)
	}
	for name, part := range m.optional() {
		if !reflect.ValueOf(part).Elem().IsZero() {
			putJSON(name, part)
		}
	}
	if w := m.Whitening; w != nil {
		putTensor("whitening.mean", w.Mean, uint64(w.Axes.Cols))
		putTensor("whitening.axes", w.Axes.Data, uint64(w.Axes.Rows), uint64(w.Axes.Cols))
		putTensor("whitening.scale", w.Scale, uint64(w.Axes.Rows))
	}
	for i, l := range m.Layers {
		hidden, visible := uint64(l.Weight.Rows), uint64(l.Weight.Cols)
		putTensor(layerName(i, "weight"), l.Weight.Data, hidden, visible)
		putTensor(layerName(i, "visible_bias"), l.VisibleBias, visible)
		putTensor(layerName(i, "hidden_bias"), l.HiddenBias, hidden)
	}
	if err != nil {
		return err
	}
	metadata["checksum"] = m.checksum(metadata)
	return safetensors.SerializeToWriter(tensors, metadata, w)
}

// checksum is the SHA-256 of the tensors' bytes and, from version 3 on, of the other metadata: see docs/models.md.
func (m *Model) checksum(metadata map[string]string) string {
	sum := sha256.New()
	for _, l := range m.Layers {
		sum.Write(kernel.Bytes(slices.Concat(l.Weight.Data, l.VisibleBias, l.HiddenBias)))
	}
	if w := m.Whitening; w != nil {
		sum.Write(kernel.Bytes(slices.Concat(w.Mean, w.Axes.Data, w.Scale)))
	}
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if key != "checksum" && metadata["format_version"] == modelVersion {
			sum.Write([]byte(key + "\x00" + metadata[key] + "\x00"))
		}
	}
	return fmt.Sprintf("sha256:%x", sum.Sum(nil))
}

func layerName(layer int, name string) string { return fmt.Sprintf("layers.%d.%s", layer, name) }

// LoadModel reads a file that SaveModel wrote, in this release or an earlier one.
func LoadModel(path string) (*Model, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := ReadModel(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// LoadAs reads a model file and converts it, as with rbm.FromStored.
func LoadAs[M any](path string, convert func(*Model) (*M, error)) (*M, error) {
	stored, err := LoadModel(path)
	if err != nil {
		return nil, err
	}
	m, err := convert(stored)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// ReadModel is LoadModel for a file in memory.
func ReadModel(file []byte) (*Model, error) {
	r, err := openTensors(file)
	if err != nil {
		return nil, err
	}
	if r.metadata["format"] != "boltzlab" {
		return nil, errors.New("it is a safetensors file, but not a boltzlab model: its metadata lacks format = boltzlab")
	}
	version := r.metadata["format_version"]
	if version != "1" && version != "2" && version != modelVersion {
		return nil, fmt.Errorf("its format version is %q, and this release reads up to %s: update boltzlab", version, modelVersion)
	}
	m := &Model{Kind: r.metadata["kind"], Origin: Origin{Settings: r.metadata["settings"], DataHash: r.metadata["data_hash"]}}
	var shape [2]int
	r.json("shape", &shape)
	m.Shape = dataset.Shape{Height: shape[0], Width: shape[1]}
	r.json("seed", &m.Seed)
	m.Binarized = r.json("binarize", &m.Threshold)
	ofLayers := r.tensors.Len()
	if _, whitened := r.tensors.Tensor("whitening.axes"); whitened && version != "1" {
		ofLayers -= 3
		m.Whitening = &whiten.Whitening{Mean: r.tensor("whitening.mean", 1).Data, Axes: r.tensor("whitening.axes", 2), Scale: r.tensor("whitening.scale", 1).Data}
	}
	for i := 0; 3*i < ofLayers && r.err == nil; i++ {
		l := Layer{
			Weight:      r.tensor(layerName(i, "weight"), 2),
			VisibleBias: r.tensor(layerName(i, "visible_bias"), 1).Data,
			HiddenBias:  r.tensor(layerName(i, "hidden_bias"), 1).Data,
		}
		m.Layers = append(m.Layers, l)
	}
	for name, part := range m.optional() {
		r.json(name, part)
	}
	if version != modelVersion { // the earlier versions took every grid for a picture
		m.Images = m.Shape.Height > 1
	}
	if r.err == nil {
		r.err = m.check()
	}
	if r.err != nil {
		return nil, r.err
	}
	if want, ok := r.metadata["checksum"]; ok && want != m.checksum(r.metadata) {
		return nil, errors.New("the model file is damaged: its weights or its metadata do not match its checksum; copy it again or, if you changed it on purpose, remove checksum from its metadata")
	}
	return m, nil
}

// tensorReader keeps the first error, so that a file reads as a list of its parts.
type tensorReader struct {
	tensors  safetensors.SafeTensors
	metadata map[string]string
	err      error
}

func openTensors(file []byte) (r *tensorReader, err error) {
	if len(file) < 10 || file[8] != '{' {
		return nil, errors.New("it is not a safetensors model file; `boltzlab train` writes one")
	}
	defer func() { // the safetensors package panics on some malformed headers
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = fmt.Errorf("the model file is damaged or cut short (it has %d bytes): %w", len(file), err)
		}
	}()
	_, header, err := safetensors.ReadMetadata(file)
	if err != nil {
		return nil, err
	}
	tensors, err := safetensors.Deserialize(file)
	return &tensorReader{tensors: tensors, metadata: header.Metadata()}, err
}

func (r *tensorReader) json(name string, value any) (found bool) {
	text, found := r.metadata[name]
	if found && r.err == nil {
		if err := json.Unmarshal([]byte(text), value); err != nil {
			r.err = fmt.Errorf("its metadata %s is damaged: %w", name, err)
		}
	}
	return found
}

func (r *tensorReader) tensor(name string, dimensions int) *matrix.Matrix {
	view, ok := r.tensors.Tensor(name)
	if !ok || view.DType() != safetensors.F32 || len(view.Shape()) != dimensions || len(view.Data()) == 0 {
		r.err = cmp.Or(r.err, fmt.Errorf("it has no %d-dimensional float32 tensor %s", dimensions, name))
		return matrix.New(0, 0)
	}
	cols := int(view.Shape()[dimensions-1])
	m := matrix.New(len(view.Data())/4/cols, cols)
	_, _ = binary.Decode(view.Data(), binary.LittleEndian, m.Data) // the sizes agree
	return m
}
