package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestInspect(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("pets.csv", []byte("kind,a,b,c,d\ncat,0,255,0,255\ndog,255,0,0,255\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args   string
		status int
		want   []string
	}{
		{"pets.csv --shape 2x2 --out pets.npz", 0, []string{"2 for training", "2 high and 2 wide", "cat (1), dog (1)", "binary", "divided by 255"}},
		{"pets.npz", 0, []string{"2 high and 2 wide", "mean 0.500000", "cat (1), dog (1)"}},
		{"pets.npz --out pets.npz", 1, []string{"which this command reads"}},
		{"pets.csv --out pets.txt", 1, []string{".npz"}},
		{"pets.csv --out " + filepath.Join("pets.csv", "x.npz"), 1, []string{"x.npz"}},
		{"pets.csv --label colour", 1, []string{"colour", "kind"}},
		{"", 1, []string{"one DATA argument"}},
	} {
		var out strings.Builder
		if status := execute(t.Context(), append([]string{"inspect"}, strings.Fields(c.args)...), &out, &out); status != c.status {
			t.Errorf("inspect %s: status %d, want %d", c.args, status, c.status)
		}
		for _, want := range c.want {
			if !strings.Contains(out.String(), want) {
				t.Errorf("inspect %s: output lacks %q:\n%s", c.args, want, &out)
			}
		}
	}
}
