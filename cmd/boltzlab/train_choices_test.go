package main

import (
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/export"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/store"
)

func TestPhotographsAreWhitenedUnaskedAndEveryCommandUndoesIt(t *testing.T) {
	_, shell := stackShell(t)
	photos := must(load.Open("faces", load.Options{Resize: "12x12"})).Train.Head(120)
	if err := export.NPY("photos.npy", photos.X, photos.Shape); err != nil {
		t.Fatal(err)
	}
	for _, kind := range []string{"rbm --hidden 40", "dbn --hidden 40,20", "cae --hidden 60,20"} {
		said := succeed(t, "train "+kind+" photos.npy --out m.safetensors")
		model := must(store.LoadModel("m.safetensors"))
		if !strings.Contains(said, "grey photographs") || strings.Contains(said, "learnt nothing") || model.Whitening == nil {
			t.Fatalf("%s: %s", kind, said)
		}
		succeed(t, "transform m.safetensors --data photos.npy --score reconstruction --out e.npy",
			"sample m.safetensors --data photos.npy --count 40 --clamp 1-12 --out held.npy",
			"sample m.safetensors --data photos.npy --count 200 --out s.npy",
			"train "+kind[:3]+" photos.npy --from m.safetensors --epochs 1 --out more.safetensors")
		frames := matrix.New(200, 144)
		frames.Data = readArray(t, "s.npy", 200, 12, 12)
		offset := matrix.Row(frames.ColumnMeans()).Minus(matrix.Row(photos.X.ColumnMeans()))
		if v := measure.Variance(photos.X); offset.Times(offset).Sum()/144 > v || measure.Variance(frames) < v/10 {
			t.Errorf("%s: the samples are not on the scale of the photographs", kind)
		}
		if more := must(store.LoadModel("more.safetensors")); more.Whitening == nil || more.Whitening.Scale[0] != model.Whitening.Scale[0] {
			t.Errorf("%s: going on changed the whitening", kind)
		}
	}
	succeed(t, "train dbn photos.npy --whiten none --hidden 5 --epochs 1 --out plain.safetensors")
	if m := must(store.LoadModel("plain.safetensors")); m.Whitening != nil || m.Mean == nil {
		t.Error("--whiten none did not give standardised pixels")
	}
	for flags, want := range map[string]string{
		"--whiten 0":                          "--whiten is 0",
		"--whiten 9 --units binary":           "one or the other",
		"--whiten 9 --partitioned":            "one or the other",
		"--whiten 9 --from plain.safetensors": "keeps its own",
	} {
		if code, stderr := shell("train dbn photos.npy --out o.safetensors " + flags); code == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d and %q, want %q", flags, code, stderr, want)
		}
	}
}

func TestASmallTableTrainsOrSaysThatItDidNot(t *testing.T) {
	stackShell(t)
	r := matrix.NewRandom(1)
	table := matrix.Mul(r.Normal(150, 1), matrix.Row([]float32{1, -2, 3, 1})).Plus(r.Normal(150, 4).Scaled(0.3))
	if err := export.NPY("table.npy", table, dataset.Shape{}); err != nil {
		t.Fatal(err)
	}
	x := must(load.Open("table.npy", load.Options{})).Train.X
	for _, kind := range []string{"rbm --recipe paper --hidden 16", "dbn --recipe paper --hidden 16,16", "cae --hidden 16,16"} {
		said := succeed(t, "train "+kind+" table.npy --out m.safetensors")
		if explained := measure.Explained(must(stackOf(must(store.LoadModel("m.safetensors")))), x); explained < 0.3 || strings.Contains(said, "learnt nothing") {
			t.Errorf("%s explains %.2f: %s", kind, explained, said)
		}
		if said = succeed(t, "train "+kind+" table.npy --epochs 1 --out m.safetensors"); !strings.Contains(said, "learnt nothing") {
			t.Errorf("%s, for one epoch: %s", kind, said)
		}
	}
}
