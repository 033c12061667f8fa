package store

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

func TestKeysTellEverythingApart(t *testing.T) {
	cases := func() [][]any {
		return [][]any{
			{}, {nil}, {1}, {1.0}, {"1"}, {1, 2}, {12}, {"a", "bc"}, {"ab", "c"}, {[]int{1}, []int{}}, {[]int{}, []int{1}},
			{matrix.New(2, 3)}, {matrix.New(3, 2)}, {matrix.FromRows([][]float32{{0, 0, 0}, {0, 0, 1e-30}})},
			{dataset.Shape{Height: 1}}, {dataset.Shape{Width: 1}}, {true}, {false}, {NewKey(1)},
			{map[string]int{"a": 1, "b": 2, "c": 3}}, {map[string]int{"a": 2, "b": 1, "c": 3}},
		}
	}
	seen := map[Key]int{}
	for i, parts := range cases() {
		key := NewKey(parts...)
		if other, clash := seen[key]; clash || !key.Valid() || key != NewKey(cases()[i]...) {
			t.Errorf("the key of %v is unstable, or equals that of case %d", parts, other)
		}
		seen[key] = i
	}
}

func TestCodeFromOutsideHasNoKey(t *testing.T) {
	cycle := make([]any, 1)
	cycle[0] = cycle
	for i, part := range []any{func() {}, strings.NewReader(""), []any{struct{ R io.Reader }{strings.NewReader("")}}, Key{}, cycle} {
		if NewKey("x", part).Valid() {
			t.Errorf("case %d has a key", i)
		}
	}
}

func TestPutSaysWhenItKeepsNothing(t *testing.T) {
	var none *Cache
	if none.Put(NewKey(1), "", nil) == nil || (&Cache{dir: t.TempDir()}).Put(NewKey(func() {}), "", nil) == nil {
		t.Error("Put kept nothing, and returned nil")
	}
}

func TestEveryDamagedEntryIsNoticed(t *testing.T) {
	c, key := &Cache{dir: t.TempDir()}, NewKey(1)
	if _, err := c.Get(key); !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	if err := c.Put(key, "", []byte("a\nresult")); err != nil {
		t.Fatal(err)
	}
	if content, err := c.Get(key); string(content) != "a\nresult" {
		t.Fatal(content, err)
	}
	path := c.path(key, ".entry")
	whole, _ := os.ReadFile(path)
	for i := range whole {
		for _, damaged := range []string{string(whole[:i]), string(whole[:i]) + "~" + string(whole[i+1:])} {
			_ = os.WriteFile(path, []byte(damaged), 0o644)
			if _, err := c.Get(key); !errors.Is(err, ErrDamaged) {
				t.Fatalf("%q gave %v", damaged, err)
			}
		}
	}
}

func TestClearLeavesOtherFiles(t *testing.T) {
	c := &Cache{dir: t.TempDir()}
	err := errors.Join(c.Put(NewKey(1), "one", nil), c.Inner(NewKey(2)).Put(NewKey(3), "part", nil),
		os.WriteFile(filepath.Join(c.dir, "thesis.entry"), nil, 0o644))
	if entries, _ := c.List(); err != nil || len(entries) != 2 || !strings.Contains("one part one", entries[0].Title+" "+entries[1].Title) {
		t.Fatal(entries, err)
	}
	err = c.Clear()
	if left, _ := os.ReadDir(c.dir); err != nil || len(left) != 1 || left[0].Name() != "thesis.entry" {
		t.Error(left, err)
	}
}

func TestAFailedWriteKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	_ = os.WriteFile(path, []byte("old"), 0o644)
	err := WriteFile(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<16))
		return io.ErrShortWrite
	})
	text, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(filepath.Dir(path)); !errors.Is(err, io.ErrShortWrite) || string(text) != "old" || len(left) != 1 {
		t.Errorf("%v, %q, %v", err, text, left)
	}
}
