// Package store keeps things on disk: model files, and the cache of results.
package store

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"

	"github.com/gofrs/flock"
)

// WriteFile replaces the file at path with what write produces, all at once: a failure or a crash leaves the old
// file as it was. Like an ordinary write, it follows a symbolic link, refuses a read-only file, keeps
// the permissions of one that it replaces, and gives a new one those of the umask.
func WriteFile(path string, write func(io.Writer) error) error {
	temp, target, err := createBeside(path)
	if err != nil {
		return err
	}
	lock := flock.New(temp.Name()) // tells others that this one is not abandoned
	defer lock.Close()
	_, _ = lock.TryLock()
	out := bufio.NewWriter(temp)
	if err = write(out); err == nil {
		err = errors.Join(out.Flush(), temp.Sync())
	}
	if err = errors.Join(err, temp.Close()); err == nil {
		err = os.Rename(temp.Name(), target)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// CheckWritable returns the error that WriteFile would meet at path. Call it before long work.
// It also removes what a killed process left of its own attempt to write there.
func CheckWritable(path string) error {
	temp, target, err := createBeside(path)
	if err != nil {
		return err
	}
	if err := errors.Join(temp.Close(), os.Remove(temp.Name())); err != nil {
		return err
	}
	beside, _ := os.ReadDir(filepath.Dir(target))
	for _, file := range beside {
		if match := tempName.FindStringSubmatch(file.Name()); match != nil && match[1] == filepath.Base(target) {
			removeAbandoned(filepath.Join(filepath.Dir(target), file.Name()))
		}
	}
	return nil
}

var tempName = regexp.MustCompile(`^(.*)\.\d{6,}\.tmp$`)

// createBeside opens a temporary file next to the one that path leads to.
func createBeside(path string) (temp *os.File, target string, err error) {
	if path == "" {
		return nil, "", errors.New("the name of the file to write is empty")
	}
	target = followLinks(path)
	old, err := os.Stat(target)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, "", fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	case err == nil && !old.Mode().IsRegular():
		return nil, "", fmt.Errorf("cannot write %s: it is a folder or a device; name a file", path)
	case err == nil && old.Mode()&0o222 == 0:
		return nil, "", fmt.Errorf("cannot write %s: it is read-only; name another file, or allow writing with chmod u+w", path)
	}
	temp, err = os.OpenFile(fmt.Sprintf("%s.%010d.tmp", target, rand.Uint32()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", fmt.Errorf("cannot write %s: the folder %s does not exist; create it first", path, filepath.Dir(target))
	}
	if err != nil {
		return nil, "", fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	if old != nil {
		_ = temp.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	return temp, target, nil
}

// followLinks returns the file that path leads to, which need not exist yet.
func followLinks(path string) string {
	for range 40 { // os.Stat reports a loop
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(next) {
			next = filepath.Join(dir, next)
		}
		path = next
	}
	return path
}

// removeAbandoned removes a file that no living process has locked, and reports whether it did.
func removeAbandoned(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, _ := lock.TryLock()
	return free && os.Remove(path) == nil
}
