// Package store reads and writes model files, and describes the models in them.
package store

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// WriteFile replaces the file at path with what write produces, all at once: a failure or a crash leaves the old
// file as it was. Like an ordinary write, it follows a symbolic link, refuses a read-only file, keeps
// the permissions of one that it replaces, and gives a new one those of the umask.
func WriteFile(path string, write func(io.Writer) error) error {
	target, err := targetOf(path)
	if err != nil {
		return err
	}
	err = replace(target, func(file io.Writer) error {
		out := bufio.NewWriter(file)
		if err := write(out); err != nil {
			return err
		}
		return out.Flush()
	})
	if failed, ok := errors.AsType[*fs.PathError](err); ok { // it names the temporary file
		err = failed.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// CheckWritable returns the error that WriteFile would meet at path. Call it before long work.
// It also removes what a killed process left of its own attempt to write there.
func CheckWritable(path string) error {
	onlyTrying := errors.New("only trying")
	if err := WriteFile(path, func(io.Writer) error { return onlyTrying }); !errors.Is(err, onlyTrying) {
		return err
	}
	dir, name := filepath.Split(followLinks(path))
	beside, _ := os.ReadDir(filepath.Clean(dir))
	for _, file := range beside {
		digits, ours := strings.CutPrefix(file.Name(), "."+name)
		if info, err := file.Info(); err == nil && ours && tempSuffix.MatchString(digits) && time.Since(info.ModTime()) > longestWrite {
			_ = os.Remove(filepath.Join(dir, file.Name())) // if it stays, it costs space and nothing else
		}
	}
	return nil
}

// The temporary file for NAME is .NAME followed by a long random number.
var tempSuffix = regexp.MustCompile(`^\d{15,19}$`)

const longestWrite = 10 * time.Minute

// targetOf returns the file that path leads to, unless that cannot be replaced.
func targetOf(path string) (string, error) {
	if path == "" {
		return "", errors.New("the name of the file to write is empty")
	}
	target := followLinks(path)
	old, err := os.Stat(target)
	switch _, noFolder := os.Stat(filepath.Dir(target)); {
	case errors.Is(noFolder, fs.ErrNotExist):
		return "", fmt.Errorf("cannot write %s: the folder %s does not exist; create it first", path, filepath.Dir(target))
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	case err == nil && !old.Mode().IsRegular():
		return "", fmt.Errorf("cannot write %s: it is a folder or a device; name a file", path)
	case err == nil && old.Mode()&0o222 == 0:
		return "", fmt.Errorf("cannot write %s: it is read-only; name another file, or allow writing with chmod u+w", path)
	}
	return target, nil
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
