package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLocalityCommand(t *testing.T) {
	dir := t.TempDir()
	data, out := filepath.Join(dir, "walks.csv"), filepath.Join(dir, "curves.csv")
	var walks strings.Builder
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		x, cells := 0.0, make([]string, 30)
		for i := range cells {
			x = 0.8*x + rng.NormFloat64()
			cells[i] = fmt.Sprintf("%.3f", x)
		}
		fmt.Fprintln(&walks, strings.Join(cells, ","))
	}
	if err := os.WriteFile(data, []byte(walks.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		flags []string
		ok    bool
		want  string
	}{
		{[]string{"--shape", "signal", "--out", out}, true, "good match"},
		{[]string{"--shape", "table"}, true, "does not apply"},
		{[]string{"--shape", "table", "--out", out}, true, "was not written"},
		{[]string{"--out", data}, false, "which this command reads"},
		{[]string{"--out", "curves.png"}, false, "ends in .csv"},
		{[]string{"--out", filepath.Join(dir, "absent", "c.csv")}, false, "does not exist"},
		{[]string{"--shape", "signal", "--permutations", "-1"}, false, "Permutations is -1"},
	} {
		var text strings.Builder
		code := execute(t.Context(), append([]string{"locality", data}, c.flags...), &text, &text)
		if (code == 0) != c.ok || !strings.Contains(text.String(), c.want) {
			t.Errorf("%v: exit code %d and %q, want %q", c.flags, code, &text, c.want)
		}
	}
	curves, err := os.ReadFile(out)
	if lines := strings.Fields(string(curves)); err != nil || len(lines) != 31 || !strings.HasPrefix(lines[2], "1,29,") {
		t.Errorf("the curves are %q (%v), want a header and distances 0 to 29", curves, err)
	}
}
