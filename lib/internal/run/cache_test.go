package run

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

func keyOf(parts ...any) Key {
	key, _ := fingerprint.Of(parts...)
	return key
}

func TestKeysTellEverythingApart(t *testing.T) {
	cases := func() [][]any {
		return [][]any{
			{}, {nil}, {1}, {1.0}, {"1"}, {1, 2}, {12}, {"a", "bc"}, {"ab", "c"}, {[]int{1}, []int{}}, {[]int{}, []int{1}},
			{matrix.New(2, 3)}, {matrix.New(3, 2)}, {matrix.FromRows([][]float32{{0, 0, 0}, {0, 0, 1e-30}})},
			{dataset.Shape{Height: 1}}, {dataset.Shape{Width: 1}}, {true}, {false}, {keyOf(1)},
			{map[string]int{"a": 1, "b": 2, "c": 3}}, {map[string]int{"a": 2, "b": 1, "c": 3}},
		}
	}
	seen := map[Key]int{}
	for i, parts := range cases() {
		key := keyOf(parts...)
		if other, clash := seen[key]; clash || !key.Valid() || key != keyOf(cases()[i]...) {
			t.Errorf("the key of %v is unstable, or equals that of case %d", parts, other)
		}
		seen[key] = i
	}
}

func TestCodeFromOutsideHasNoKey(t *testing.T) {
	cycle := make([]any, 1)
	cycle[0] = cycle
	for i, part := range []any{func() {}, strings.NewReader(""), []any{struct{ R io.Reader }{strings.NewReader("")}}, Key{}, cycle} {
		if keyOf("x", part).Valid() {
			t.Errorf("case %d has a key", i)
		}
	}
}

func TestEveryDamagedEntryIsNoticed(t *testing.T) {
	c, key := &Cache{dir: t.TempDir()}, keyOf(1)
	if _, err := c.get(key); !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	if err := c.put(key, "", []byte("a\nresult")); err != nil {
		t.Fatal(err)
	}
	if content, err := c.get(key); string(content) != "a\nresult" {
		t.Fatal(content, err)
	}
	path := c.path(key, ".entry")
	whole, _ := os.ReadFile(path)
	for i := range whole {
		for _, damaged := range []string{string(whole[:i]), string(whole[:i]) + "~" + string(whole[i+1:])} {
			_ = os.WriteFile(path, []byte(damaged), 0o644)
			if _, err := c.get(key); !errors.Is(err, errDamaged) {
				t.Fatalf("%q gave %v", damaged, err)
			}
		}
	}
}

func TestClearLeavesOtherFiles(t *testing.T) {
	c := &Cache{dir: t.TempDir()}
	err := errors.Join(c.put(keyOf(1), "one", nil), c.inner(keyOf(2)).put(keyOf(3), "part", nil),
		os.WriteFile(filepath.Join(c.dir, "thesis.entry"), nil, 0o644))
	if entries, _ := c.List(); err != nil || len(entries) != 2 || !strings.Contains("one part one", entries[0].Title+" "+entries[1].Title) {
		t.Fatal(entries, err)
	}
	err = c.Clear()
	if left, _ := os.ReadDir(c.dir); err != nil || len(left) != 1 || left[0].Name() != "thesis.entry" {
		t.Error(left, err)
	}
}

func TestCacheDropsWhatWasUnusedForLongest(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("BOLTZLAB_CACHE_GB", "0.000004") // three entries
	c, _ := OpenCache(dir)
	put := func(name string, age time.Duration) {
		_ = c.put(keyOf(name), name, make([]byte, 1000))
		_ = os.Chtimes(c.path(keyOf(name), ".entry"), time.Time{}, time.Now().Add(-age))
	}
	titles := func() (all string) {
		entries, _ := c.List()
		for _, e := range entries {
			all += e.Title
		}
		return all
	}
	put("a", 3*time.Hour)
	put("b", 2*time.Hour)
	put("c", time.Hour)
	_, _ = c.get(keyOf("a"))
	if put("d", time.Minute); titles() != "cda" {
		t.Errorf("the cache holds %q", titles())
	}
	leave(filepath.Join(dir, "."+keyOf("e").String()+".entry1234567890123456789"), time.Hour)
	leave(filepath.Join(dir, ".notes1234567890123456789"), time.Hour)
	if files, _, err := c.Prune(1500); files != 3 || err != nil || titles() != "a" {
		t.Errorf("pruning removed %d files and left %q (%v)", files, titles(), err)
	}
}

func leave(path string, age time.Duration) {
	when := time.Now().Add(-age)
	_ = errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, when, when))
}
