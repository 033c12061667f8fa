package paper

import (
	"slices"
	"testing"

	"github.com/boltzlab/boltzlab/lib/store"
)

func TestANumberAgreesWithinItsMarginEitherWay(t *testing.T) {
	measured := func(id string, value float64) Record {
		return Record{ID: "p2/table1/mnist/" + id, Settings: find("p2/table1/mnist/" + id).Settings, Measured: &value}
	}
	records := []Record{
		measured("dbn-2/svm", 1.34), measured("cae-2/svm", 1.53), measured("cae-1/svm", 1.76), measured("cae-2/loglik", 254),
		measured("cae-1/loglik", 60), {ID: "p2/table1/mnist/raw/svm", Measured: new(8.34)}, // not published; not at the paper's settings
	}
	want := []string{
		"Test errors, in %: 2 of 3 agree with the published values, within the margin of 0.2. Outside it: CAE-1, SVM (1.76 against 1.97).",
		"Parzen log-likelihoods, in nats: 0 of 1 agree with the published values, within the margin of 20. Outside it: CAE-2, samples (254.00 against 121).",
	}
	if got := Findings(records); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := Against(records, "p2/", "svm").Series[0]; !slices.Equal(got.X, []float64{1.33, 1.73, 1.97}) || got.Y[2] != 1.76 {
		t.Errorf("got the points %v, %v", got.X, got.Y)
	}
}

func TestOtherDataAreToldFromFewerExamples(t *testing.T) {
	for set, want := range map[string]bool{
		"6000 examples of MNIST, binarised at 30, permuted": false,
		"60000 examples of Fashion-MNIST, binarised at 30":  true,
		"60000 examples of MNIST-like digits":               true,
	} {
		if got := OtherData("p1/table1/rbm-1/original", store.About{"trained on": set, "epochs": "5"}); got != want {
			t.Errorf("%s: got %t", set, got)
		}
	}
}
