package run

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
	"github.com/boltzlab/boltzlab/lib/internal/mapped"
	"github.com/boltzlab/boltzlab/lib/store"
)

// A Key names a computation by everything that its result depends on. Nothing is kept under the zero Key.
type Key = fingerprint.Sum

// A Cache is a folder of results, one file a key. Any number of processes may share it.
// It keeps to its limit by dropping what has gone unused for longest.
// A nil *Cache holds nothing.
//
// An entry is three lines (the format's version, a title, a SHA-256 of key and content) and then the content.
type Cache struct {
	dir    string
	budget *budget
}

const cacheVersion = "boltzlab cache 1"

// errDamaged says that an entry is not what was written.
var errDamaged = errors.New("the cache entry is damaged")

// OpenCache opens the cache in dir, and makes the folder if need be.
func OpenCache(dir string) (*Cache, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("cannot use %s as the cache (%w): set BOLTZLAB_CACHE to a folder you can write to", dir, err)
	}
	limit, err := cacheLimit()
	return &Cache{dir, &budget{dir: dir, limit: limit}}, err
}

func (c *Cache) holds(key Key) bool { return c != nil && key.Valid() }

func (c *Cache) path(key Key, suffix string) string { return filepath.Join(c.dir, key.String()+suffix) }

func checksum(key Key, content []byte) string {
	return fmt.Sprintf("%s %x", key.String(), sha256.Sum256(content))
}

// get returns the content under key, or fs.ErrNotExist, or errDamaged.
func (c *Cache) get(key Key) ([]byte, error) {
	if !c.holds(key) {
		return nil, fs.ErrNotExist
	}
	file, err := os.ReadFile(c.path(key, ".entry"))
	if err != nil {
		return nil, err
	}
	parts := bytes.SplitN(file, []byte("\n"), 4)
	if len(parts) < 4 || string(parts[0]) != cacheVersion || string(parts[2]) != checksum(key, parts[3]) {
		return nil, errDamaged
	}
	_ = os.Chtimes(c.path(key, ".entry"), time.Time{}, time.Now()) // marks it as used, where that is allowed
	return parts[3], nil
}

// put stores content under key, or says why it could not. The title is for List.
func (c *Cache) put(key Key, title string, content []byte) error {
	if err := os.MkdirAll(c.dir, 0o755); err != nil {
		return err
	}
	defer c.budget.spend(len(content))
	return store.WriteFile(c.path(key, ".entry"), func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "%s\n%s\n%s\n", cacheVersion, strings.ReplaceAll(title, "\n", " "), checksum(key, content))
		if err == nil {
			_, err = w.Write(content)
		}
		return err
	})
}

// MapData has this process keep large data sets in the cache, unpacked: see package mapped.
func (c *Cache) MapData() {
	code := func() string { return fingerprint.Library.Sum("dataset") }
	mapped.Use(&mapped.Folder{Dir: c.dir, Code: code, Write: func(path string, content ...[]byte) error {
		defer c.budget.spend(len(content[0]))
		return store.WriteFile(path, func(w io.Writer) error {
			_, err := io.Copy(w, io.MultiReader(lo.Map(content, func(b []byte, _ int) io.Reader { return bytes.NewReader(b) })...))
			return err
		})
	}})
}

// remove removes the entry under key, and the inner cache of that key.
func (c *Cache) remove(key Key) {
	if c.holds(key) { // what cannot be removed costs space and nothing else
		_ = os.Remove(c.path(key, ".entry"))
		_ = os.RemoveAll(c.path(key, ".parts"))
	}
}

// inner returns a cache for the parts of the computation that key names.
func (c *Cache) inner(key Key) *Cache {
	if !c.holds(key) {
		return nil
	}
	return &Cache{c.path(key, ".parts"), c.budget}
}

// lock waits until no one else computes key, and calls waiting if that is not at once.
// It only saves work: where files cannot be locked, both compute the same result.
func (c *Cache) lock(ctx context.Context, key Key, waiting func()) (unlock func()) {
	if !c.holds(key) {
		return func() {}
	}
	lock := flock.New(c.path(key, ".lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		waiting()
		locked, _ = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	return func() {
		if locked {
			_ = os.Remove(lock.Path())
		}
		_ = lock.Close()
	}
}

// Entry describes one stored result or checkpoint.
type Entry struct {
	Title    string
	Bytes    int64
	Modified time.Time // when it was last written or read
}

// ours matches the names that the cache makes. BOLTZLAB_CACHE may name a folder that holds other things too.
var ours = regexp.MustCompile(`^\.?[0-9a-f]{32}\.(parts|lock|data\d*|entry(\d*|\.\d+\.tmp))$`)

func (c *Cache) files() ([]fs.DirEntry, error) {
	if c == nil {
		return nil, nil
	}
	all, err := os.ReadDir(c.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return slices.DeleteFunc(all, func(f fs.DirEntry) bool { return !ours.MatchString(f.Name()) }), err
}

// List returns the entries, the longest unused first.
func (c *Cache) List() ([]Entry, error) {
	files, err := c.allFiles()
	var entries []Entry
	for _, f := range files {
		if filepath.Ext(f.path) == ".entry" {
			entries = append(entries, Entry{readTitle(f.path), f.Size(), f.ModTime()})
		} else if filepath.Ext(f.path) == mapped.Ending && f.Size() > 1<<20 {
			entries = append(entries, Entry{"unpacked data", f.Size(), f.ModTime()})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return a.Modified.Compare(b.Modified) })
	return entries, err
}

func readTitle(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return "(unreadable)"
	}
	defer func() { _ = file.Close() }()
	if lines := bufio.NewScanner(file); lines.Scan() && lines.Text() == cacheVersion && lines.Scan() {
		return lines.Text()
	}
	return "(damaged)"
}

// Clear removes every entry and checkpoint, and nothing else in the folder.
func (c *Cache) Clear() error {
	files, err := c.files()
	for _, f := range files {
		err = errors.Join(err, os.RemoveAll(filepath.Join(c.dir, f.Name())))
	}
	return err
}
