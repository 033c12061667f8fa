package load

import (
	"fmt"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

func TestUnits(t *testing.T) {
	// The values m ± d have variance d², against m(1 − m) = 1/4 for 0 and 1.
	for text, want := range map[string]string{"0.1 0.1\n0.9 0.9\n": "binary 64%", "0.4 0.4\n0.6 0.6\n": "gaussian 4%"} {
		kind, why := open(t, save(t, text), Options{Shape: "2x1"}).Units()
		if wantKind, share, _ := strings.Cut(want, " "); kind != wantKind || !strings.Contains(why, "have "+share) {
			t.Errorf("%q: %s, because %s; want %s", text, kind, why, want)
		}
	}
}

func TestFacesAreMarkedSynthetic(t *testing.T) {
	data := open(t, "faces", Options{Resize: "12x12", Label: none})
	wantNote(t, data, "synthetic")
	if !data.Synthetic || data.Test.Shape != (dataset.Shape{Height: 12, Width: 12}) || data.Train.Labels != nil {
		t.Errorf("read\n%v", data.Facts())
	}
	wantError(t, "faces", Options{Skip: 1}, "--skip does not apply")
}

func ExampleOpen() {
	data, err := Open("testdata/flowers.csv", Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(data.Train.Classes, data.Train.Labels, data.Train.X.Row(1))
	fmt.Println(data.Notes[2])
	// Output:
	// [daisy tulip] [1 0 1] [0 0.5]
	// Numbers were read with a decimal comma.
}
