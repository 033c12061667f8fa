package run

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/mapped"
)

// cacheLimit returns the most bytes that a cache keeps: BOLTZLAB_CACHE_GB, or else 10 GB.
func cacheLimit() (int64, error) {
	text := cmp.Or(os.Getenv("BOLTZLAB_CACHE_GB"), "10")
	gb, err := strconv.ParseFloat(text, 64)
	if err != nil || !(gb > 0) {
		return 0, fmt.Errorf("BOLTZLAB_CACHE_GB is %q: set it to a size in gigabytes, such as 10 or 0.5", text)
	}
	return int64(min(gb*1e9, math.MaxInt64/2)), nil
}

// Prune removes what killed processes have left, and then the entries that have gone unused for longest, until the
// rest take at most limit bytes, and keep to the cache's own limit. It returns how many files it removed, and their size.
func (c *Cache) Prune(limit int64) (files int, bytes int64, err error) {
	return c.prune(min(limit, c.budget.limit), 0)
}

type cacheFile struct {
	path string
	os.FileInfo
}

// remove removes the file unless a living process is using it, and reports whether it did.
func (f cacheFile) remove() bool {
	switch filepath.Ext(f.path) {
	case ".entry", mapped.Ending:
	case ".lock":
		lock := flock.New(f.path, flock.SetFlag(os.O_RDONLY))
		defer lock.Close()
		if free, _ := lock.TryLock(); !free {
			return false
		}
	default:
		if time.Since(f.ModTime()) < 10*time.Minute { // it may be a temporary file that is being written
			return false
		}
	}
	return os.Remove(f.path) == nil
}

// prune spares files newer than grace, which may be in use.
func (c *Cache) prune(limit int64, grace time.Duration) (files int, bytes int64, err error) {
	all, err := c.allFiles()
	slices.SortFunc(all, func(a, b cacheFile) int { return b.ModTime().Compare(a.ModTime()) })
	// Unpacked data are quick to make again, so they get only what the results leave, and a fifth at most.
	results := lo.SumBy(all, func(f cacheFile) int64 { return lo.Ternary(filepath.Ext(f.path) == ".entry", f.Size(), 0) })
	room := map[string]int64{".entry": limit, mapped.Ending: min(limit/5, limit-results)}
	for _, f := range all {
		left, kept := room[filepath.Ext(f.path)]
		if kept {
			room[filepath.Ext(f.path)] = left - f.Size()
		}
		if time.Since(f.ModTime()) < grace || kept && f.Size() <= left {
			continue
		}
		if f.remove() {
			files, bytes = files+1, bytes+f.Size()
		}
		if dir := filepath.Dir(f.path); dir != c.dir {
			_ = os.Remove(dir) // if it is now empty
		}
	}
	return files, bytes, err
}

// allFiles lists the cache's own files, with those of its inner caches.
func (c *Cache) allFiles() (all []cacheFile, err error) {
	files, err := c.files()
	for _, f := range files {
		path := filepath.Join(c.dir, f.Name())
		if f.IsDir() {
			parts, problem := (&Cache{dir: path}).allFiles()
			all, err = append(all, parts...), cmp.Or(err, problem)
		} else if info, gone := f.Info(); gone == nil {
			all = append(all, cacheFile{path, info})
		}
	}
	return all, err
}

// A budget keeps a cache, with its inner ones, near the limit.
type budget struct {
	dir   string
	limit int64
	left  atomic.Int64 // bytes that may be written before the folder is measured again
}

func (b *budget) spend(bytes int) {
	if b != nil && b.left.Add(-int64(bytes)) < 0 {
		b.left.Store(b.limit / 20)
		_, _, _ = (&Cache{dir: b.dir}).prune(b.limit, 2*time.Second) // what cannot be removed costs space and nothing else
	}
}
