// Package bench holds our side of the comparison that bench/run makes. Each benchmark does its work
// once (run it with -benchtime 1x), times it without the set-up, and reports the quality reached.
package bench

import (
	"testing"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/classify"
	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

const pretrainedDBN = "../../../data/pretrained/dbn.safetensors"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func binaryMNIST() (train, test *dataset.Set) {
	s := must(dataset.MNIST())
	s.Train.BinarizeInPlace(30)
	s.Test.BinarizeInPlace(30)
	return s.Train, s.Test
}

func newLab(b *testing.B) *experiment.Lab {
	return must(experiment.Open(b.Context(), experiment.Options{}))
}

// timed times work alone.
func timed(b *testing.B, work func()) {
	if b.N != 1 {
		b.Skip("run with -benchtime 1x")
	}
	b.ResetTimer()
	work()
	b.StopTimer()
}

func train(b *testing.B, learner experiment.Learner) {
	lab := newLab(b)
	timed(b, func() { must(lab.Train("", learner)) })
}

func rbmEpoch(b *testing.B, batch, copies int) {
	set, test := binaryMNIST()
	x := set.X
	for range copies - 1 {
		x = matrix.Stack(x, set.X)
	}
	trainer := must(rbm.NewLevelTrainer(must(rbm.New(x, rbm.Config{})), x, rbm.Level{}, rbm.Config{Epochs: 1, Batch: batch}))
	train(b, trainer)
	b.ReportMetric(must(trainer.Model().ReconstructionError(test.X, 1)), "quality")
}

func BenchmarkRBM10(b *testing.B)       { rbmEpoch(b, 10, 1) }
func BenchmarkRBM100(b *testing.B)      { rbmEpoch(b, 100, 1) }
func BenchmarkRBM600000(b *testing.B)   { rbmEpoch(b, 10, 10) }
func BenchmarkSingle(b *testing.B)      { schedule(b, []rbm.Level{{}}) }
func BenchmarkPartitioned(b *testing.B) { schedule(b, must(rbm.Levels(60000, 784, 500))) }

func schedule(b *testing.B, levels []rbm.Level) {
	set, test := binaryMNIST()
	var stages []experiment.Stage
	timed(b, func() { stages = must(newLab(b).Partitioned(set, rbm.Config{}, levels)) })
	b.ReportMetric(must(stages[len(stages)-1].Model.ReconstructionError(test.X, 1)), "quality")
}

// BenchmarkTable1 runs two of the ten folds of the partitioned column.
func BenchmarkTable1(b *testing.B) {
	set, _ := binaryMNIST()
	var scores []compare.Folds
	timed(b, func() {
		scores = must(newLab(b).Folds([]*dataset.Set{set}, rbm.Config{}, experiment.Folds{K: 10, Run: 2}, must(rbm.Levels(60000, 784, 500))))
	})
	b.ReportMetric(scores[0].Error.Get("RBM-1")[0], "quality")
}

// BenchmarkGemm makes the three products of a dense 784×1000 layer on a batch of 100, 300 times.
func BenchmarkGemm(b *testing.B) {
	x := kernel.Of(*must(dataset.MNIST()).Train.X.Slice(0, 100))
	w, h := kernel.Of(*matrix.New(1000, 784)), kernel.Of(*matrix.New(100, 1000))
	back, gradient := kernel.Of(*matrix.New(100, 784)), kernel.Of(*matrix.New(1000, 784))
	for i := range w.Data {
		w.Data[i] = float32(i%17-8) / 100
	}
	timed(b, func() {
		for range 300 {
			kernel.Gemm(h, 1, x, w.T(), 0)
			kernel.Gemm(back, 1, h, w, 0)
			kernel.Gemm(gradient, 1, h.T(), back, 0)
		}
	})
	b.ReportMetric(float64(kernel.MaxAbs(gradient.Data)), "quality")
}

func BenchmarkCAE(b *testing.B) {
	s := must(dataset.MNIST())
	trainer := must(cae.NewTrainer(s.Train.X.Slice(0, 50000), cae.Config{Hidden: 1000, Epochs: 1, Contraction: 0.5}))
	train(b, trainer)
	model := &cae.CAE{Layers: []*cae.Layer{trainer.Model()}}
	d := model.Decode(model.Encode(s.Test.X)).Data
	kernel.Axpy(d, -1, s.Test.X.Data)
	b.ReportMetric(100*float64(kernel.Dot(d, d))/float64(len(d)), "quality")
}

func BenchmarkMLP(b *testing.B) {
	s := must(dataset.MNIST())
	set := s.Train.Head(50000)
	trainer := must(classify.NewMLPTrainer(set.X, set.Labels, nil, classify.MLPConfig{Hidden: []int{1000, 1000}, Epochs: 1}))
	train(b, trainer)
	b.ReportMetric(classify.ErrorRate(trainer.Model().Predict(s.Test.X), s.Test.Labels), "quality")
}

func BenchmarkChain(b *testing.B)  { chains(b, 1) }
func BenchmarkChains(b *testing.B) { chains(b, 10) }

func chains(b *testing.B, n int) {
	const steps = 10000
	chain := must(must(dbn.Load(pretrainedDBN)).Gibbs(must(dataset.MNIST()).Train.X.Slice(0, n), 1, 0))
	sum := matrix.New(n, 784)
	timed(b, func() {
		for range steps {
			kernel.Axpy(sum.Data, 1, chain.Next().Data)
		}
	})
	sum.Rows, sum.Cols = len(sum.Data), 1
	b.ReportMetric(100*float64(sum.ColumnMeans()[0])/steps, "quality")
}

func BenchmarkParzen(b *testing.B) {
	s := must(dataset.MNIST())
	bandwidths := []float64{0.12, 0.13, 0.14, 0.15, 0.16, 0.17, 0.18, 0.19, 0.2, 0.21}
	var scores []float64
	timed(b, func() { scores = must(measure.Parzen(s.Train.X.Slice(0, 10000), s.Test.X, bandwidths)) })
	b.ReportMetric(scores[5], "quality")
}

func BenchmarkSVM(b *testing.B) {
	s, model := must(dataset.MNIST()), must(dbn.Load(pretrainedDBN))
	x := classify.Features(s.Train.X, model.Head(1), model)
	var trainer descent.Trainer[*classify.SVM]
	timed(b, func() { // the peer's fit includes its set-up too
		trainer = must(classify.NewSVMTrainer(x, s.Train.Labels, classify.SVMConfig{C: 0.03}))
		must(newLab(b).Train("", trainer))
	})
	predicted := trainer.Model().Predict(classify.Features(s.Test.X, model.Head(1), model))
	b.ReportMetric(classify.ErrorRate(predicted, s.Test.Labels), "quality")
}
