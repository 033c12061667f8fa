package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/paper"
)

// held is what a new result is, if it has to be computed.
var held string

func smallResult(string) string { return held }

// cacheWith makes a cache that holds content as the answer to each key. ask returns what the cache has for one.
func cacheWith(t *testing.T, content string, keys ...string) (dir string, ask func(key string) string) {
	dir, held = t.TempDir(), content
	ask = experiment.Cached(must(experiment.Open(t.Context(), experiment.Options{Cache: dir})), "1", smallResult)
	for _, key := range keys {
		ask(key)
	}
	held = ""
	return dir, ask
}

func TestCacheListAndClear(t *testing.T) {
	dir, _ := cacheWith(t, "weights", "a small RBM", "a deep one")
	t.Setenv("BOLTZLAB_CACHE", dir)
	notes := filepath.Join(dir, "notes.txt")
	if err := os.WriteFile(notes, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for _, step := range [][2]string{{"list", "smallResult"}, {"clear", "Deleted 2 entries"}, {"list", "0 entries (0.0 MB) in " + dir}} {
		if status, printed := launch(t, "cache", step[0]); status != 0 || !strings.Contains(printed, step[1]) {
			t.Errorf("cache %s: status %d and %q, want %q", step[0], status, printed, step[1])
		}
	}
	if _, err := os.Stat(notes); err != nil {
		t.Errorf("clear removed a file that is not the cache's: %v", err)
	}
}

func TestClearRetiresTheRecordsAndKeepsTheirNumbers(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("BOLTZLAB_CACHE", dir)
	folder := filepath.Join(dir, "records", "paper")
	must(0, paper.Record{ID: "extra/mine", Measured: new(1.5)}.Save(folder))
	said := succeed(t, "cache clear")
	if r := must(paper.ReadRecords(folder))[0]; !r.Retired || *r.Measured != 1.5 || !strings.Contains(said, "out of date: 1") {
		t.Errorf("got %+v and %q", r, said)
	}
}

func TestSharedCacheFillsOnlyTheGaps(t *testing.T) {
	shared, _ := cacheWith(t, "the teacher's", "a", "b")
	dir, cache := cacheWith(t, "the student's", "b")
	must(0, os.Mkdir(filepath.Join(shared, "0.entry"), 0o755)) // it comes first, and cannot be read
	t.Setenv("BOLTZLAB_CACHE", dir)
	for from, want := range map[string]string{shared: shared + ": 1\n", shared + "/absent": "will be computed"} {
		t.Setenv("BOLTZLAB_SHARED_CACHE", from)
		var printed strings.Builder
		cmd := new(cobra.Command)
		cmd.SetErr(&printed)
		if err := prepareCache(cmd); err != nil || !strings.Contains(printed.String(), want) {
			t.Errorf("got %q, %v; want %q", &printed, err, want)
		}
	}
	for key, want := range map[string]string{"a": "the teacher's", "b": "the student's"} {
		if got := cache(key); got != want {
			t.Errorf("%s holds %q, want %q", key, got, want)
		}
	}
}
