// Package paper holds what the two papers published and claimed, as data, and
// judges our measurements against it.
//
// Paper 1 is Mitchell, Tosun and Sheppard, "Deep Learning Using Partitioned
// Data Vectors". Paper 2 is Bengio, Mesnil, Dauphin and Rifai, "Better Mixing
// via Deep Representations". Ids start with p1, p2 or, for what neither paper
// measured, extra. Errors are in percent and log-likelihoods in nats.
package paper

import (
	"fmt"
	"maps"
	"math"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/store"
)

// A Value is one cell of a published table, or another headline number.
type Value struct {
	ID, Text string
	// Published is NaN where the paper has no such number or we have no source for it.
	Published float64
	// Tolerance is how far from Published a measurement may be, either way, and agree with it. Values of one Kind share it.
	Tolerance float64
	Kind      string
	// Settings are those that the paper states. A measurement is set beside Published only if it was made with them.
	Settings store.About
}

// Published returns the published number with the given id, or NaN if there is none.
func Published(id string) float64 { return find(id).Published }

// find returns the value with the given id. If there is none, its ID is empty and Published is NaN.
func find(id string) Value {
	return lo.FindOrElse(Values(), Value{Published: math.NaN()}, func(v Value) bool { return v.ID == id })
}

// Comparable reports whether a result was made with all the settings that the paper states for the value with that id.
func Comparable(id string, about store.About) bool {
	return maps.Equal(about.And(find(id).Settings), about)
}

// OtherData reports whether a result was made from other data than the value with that id, however many examples it took.
func OtherData(id string, about store.About) bool {
	name := func(set string) string { // as in "60000 examples of MNIST, permuted"
		_, name, _ := strings.Cut(set, " examples of ")
		name, _, _ = strings.Cut(name, ", ")
		return name
	}
	return lo.SomeBy(lo.Entries(find(id).Settings), func(theirs lo.Entry[string, string]) bool {
		return about[theirs.Key] != "" && name(about[theirs.Key]) != name(theirs.Value)
	})
}

// Values returns every cell of both papers' tables, then our own headline numbers.
func Values() []Value {
	values := append(tableOne(), tableTwo()...)
	for _, v := range [][2]string{
		{"extra/original/strips", "RBM-1 after strips, original pixels: error %"},
		{"extra/permuted/strips", "RBM-1 after strips, permuted pixels: error %"},
		{"extra/permuted/learned", "RBM-1 after learned partitions, permuted pixels: error %"},
		{"extra/original/tuned-partitioned", "Our best schedule at the single RBM's cost: error %"},
		{"extra/original/tuned-single", "A single RBM, tuned with the same care: error %"},
		{"extra/logz/exact", "log Z of a small RBM, exact"},
		{"extra/logz/ais", "log Z of the same RBM, by annealed importance sampling"},
	} {
		values = append(values, Value{ID: v[0], Text: v[1], Published: math.NaN()})
	}
	return append(values, likelihoods()...)
}

// likelihoods are on MNIST with its pixels drawn as 0 or 1. The RBM's is from Salakhutdinov and Murray (2008), for
// CD-25. The DBN's is from Murray and Salakhutdinov (2009), and estimates the likelihood itself, where ours is a
// lower bound. The DBM's is a lower bound, from Salakhutdinov and Hinton (2009).
func likelihoods() []Value {
	value := func(id, text string, published float64) Value {
		settings := store.About{"tested on": "10000 examples of MNIST, binarised at random"}
		return Value{ID: "extra/likelihood/" + id, Text: text, Published: published, Kind: "Log-likelihoods, in nats", Tolerance: 1, Settings: settings}
	}
	return []Value{
		value("rbm", "RBM of 500 units", -86.34),
		value("dbn", "DBN", -84.55),
		value("dbm", "DBM", -84.62),
	}
}

// tableOne is paper 1's Table I. The paper gives neither its hidden size nor
// its rate. We chose them with both columns in view, so agreement is a fit and no reproduction.
func tableOne() []Value {
	var values []Value
	for _, row := range []struct {
		id, text           string
		original, permuted float64
	}{
		{"single-60000", "Single RBM, 60,000 samples", 2.46, 2.44},
		{"single-30000", "Single RBM, 30,000 samples", 2.55, 2.55},
		{"rbm-28", "RBM-28", 3.32, 7.00},
		{"rbm-20", "RBM-20", 2.20, 6.42},
		{"rbm-15", "RBM-15", 1.87, 6.13},
		{"rbm-10", "RBM-10", 1.64, 5.00},
		{"rbm-5", "RBM-5", 1.49, 3.88},
		{"rbm-2", "RBM-2", 1.44, 2.89},
		{"rbm-1", "RBM-1", 1.42, 2.24},
	} {
		cell := func(data string, published float64) Value {
			return Value{
				ID: "p1/table1/" + row.id + "/" + data, Text: row.text + ", " + data,
				Published: published, Kind: "Reconstruction errors, in %", Tolerance: 0.3,
				Settings: store.About{"trained on": "60000 examples of MNIST, binarised at 30" + lo.Ternary(data == "permuted", ", permuted", ""), "epochs": "15", "folds": "10 of 10"},
			}
		}
		values = append(values, cell("original", row.original), cell("permuted", row.permuted))
	}
	return values
}

// secondTable holds the cells of paper 2's Table 1 for which we have a source.
// The log-likelihoods are those that Goodfellow et al. (2014), "Generative
// Adversarial Nets", Table 1, cite from it. We take them to be for depth 2.
var secondTable = map[string]float64{
	"mnist/raw/svm":   8.34,
	"mnist/cae-1/svm": 1.97, "mnist/cae-2/svm": 1.73, "mnist/dbn-1/svm": 1.62, "mnist/dbn-2/svm": 1.33,
	"mnist/cae-1/mlp": 1.14, "mnist/cae-2/mlp": 0.81, "mnist/dbn-1/mlp": 1.21, "mnist/dbn-2/mlp": 0.99,
	"mnist/cae-2/loglik": 121, "mnist/dbn-2/loglik": 138,
	"tfd/cae-2/loglik": 2110, "tfd/dbn-2/loglik": 1909,
}

// tableTwo is paper 2's Table 1. The paper's faces, TFD, are not public: ours
// have ids of their own, so that the two are never compared.
func tableTwo() []Value {
	names := map[string]string{"svm": "SVM", "mlp": "fine-tuned", "loglik": "samples"}
	var values []Value
	for _, data := range []string{"mnist", "faces", "tfd"} {
		for _, column := range []string{"svm", "mlp", "loglik"} {
			for _, model := range []string{"raw", "cae-1", "cae-2", "dbn-1", "dbn-2"} {
				cell := data + "/" + model + "/" + column
				// An error of 1% on 10,000 test images is itself uncertain by 0.2 points, and a Parzen score moves by some 20 nats between seeds.
				v := Value{ID: "p2/table1/" + cell, Published: math.NaN(), Kind: "Test errors, in %", Tolerance: 0.2}
				if column == "loglik" {
					v.Kind, v.Tolerance = "Parzen log-likelihoods, in nats", 20
				}
				v.Text = fmt.Sprintf("%s, %s", lo.Ternary(model == "raw", "pixels", strings.ToUpper(model)), names[column])
				published, known := secondTable[cell]
				if known {
					v.Published, v.Settings = published, secondSettings(data, model, column)
				}
				if known || data != "tfd" && (model != "raw" || column == "svm") {
					values = append(values, v)
				}
			}
		}
	}
	return values
}

// secondSettings returns what paper 2 states about a cell of its Table 1. For TFD no data of ours have that name.
func secondSettings(data, model, column string) store.About {
	sizes := map[string]string{"cae-1": "CAE 784-1000", "cae-2": "CAE 784-1000-1000", "dbn-1": "DBN 784-1024", "dbn-2": "DBN 784-1024-1024"}
	settings := store.About{"tested on": "10000 examples of " + strings.ToUpper(data)}
	if model != "raw" {
		settings["model"], settings["trained on"] = sizes[model], "50000 examples of MNIST"
	}
	if column == "loglik" {
		return settings.And(store.About{"steps": "10000"})
	}
	return settings.And(store.About{"labelled": "60000 examples of MNIST"})
}
