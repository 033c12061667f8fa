package mapped

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// start stands for a new process on the same folder. It returns some data, and counts how often those were made.
func start(t *testing.T, dir, code string, made *int) []float32 {
	if !supported() {
		t.Skip("this system does not say which pages were written to")
	}
	Use(&Folder{dir, func() string { return code }, func(path string, content ...[]byte) error { return os.WriteFile(path, bytes.Join(content, nil), 0o644) }})
	t.Cleanup(func() { Use(nil) })
	x, _ := Floats("ones", 3*fewest, func() ([]float32, error) {
		*made++
		return slices.Repeat([]float32{1}, 3*fewest), nil
	})
	return x
}

func sum(x []float32, counted *int) string {
	return string(Fact(x, "sum", func() []byte {
		*counted++
		var total float64
		for _, v := range x {
			total += float64(v)
		}
		return fmt.Append(nil, int(total))
	}))
}

func TestDataAreMadeAndMeasuredOnceUntilTheyChange(t *testing.T) {
	dir, made, counted := t.TempDir(), 0, 0
	for range 2 {
		for _, place := range []int{0, fewest + 77, 3*fewest - 1} {
			x := start(t, dir, "1", &made)
			before := counted
			if got := sum(x, &counted); got != fmt.Sprint(3*fewest) || made != 1 || before > 0 && counted != before {
				t.Fatalf("the sum is %s; the data were made %d times, and counted %d times more", got, made, counted-before)
			}
			x[place] = 5
			doubled := Derive(x, "doubled", func() []float32 { return slices.Repeat([]float32{2 * x[place]}, len(x)) })
			if got := sum(x, &counted); got != fmt.Sprint(3*fewest+4) || doubled[0] != 10 {
				t.Errorf("after a change at %d the sum is %s, and a value made from it %g", place, got, doubled[0])
			}
		}
	}
	x := start(t, dir, "other code", &made)
	if got := sum(x[fewest:], &counted); got != fmt.Sprint(2*fewest) || made != 2 {
		t.Errorf("a part sums to %s, and the data were made %d times", got, made)
	}
}

func TestADamagedFileIsNoticedBeforeAnythingIsKept(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"cut short": func(b []byte) []byte { return b[:100] },
		"a bit":     func(b []byte) []byte { b[4003] ^= 1; return b },
	} {
		dir, made, counted := t.TempDir(), 0, 0
		start(t, dir, "1", &made)
		files, _ := filepath.Glob(filepath.Join(dir, "*"))
		content, _ := os.ReadFile(files[0])
		if err := os.WriteFile(files[0], damage(content), 0o644); err != nil {
			t.Fatal(err)
		}
		x := start(t, dir, "1", &made)
		if sum(x, &counted); (Verify() != nil) != (name == "a bit") {
			t.Errorf("%s: Verify gives %v", name, Verify())
		}
		if got := sum(start(t, dir, "1", &made), &counted); got != fmt.Sprint(3*fewest) || made != 2 || Verify() != nil {
			t.Errorf("%s: the next run has the sum %s, from data made %d times", name, got, made)
		}
	}
}
