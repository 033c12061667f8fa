//go:build unix

package store

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error { _, err := io.WriteString(w, s); return err }
}

func TestWritesBehaveAsOrdinaryOnes(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	check := func(err error, content string, mode os.FileMode) {
		t.Helper()
		got, _ := os.ReadFile("file")
		if info, _ := os.Lstat("file"); err != nil || string(got) != content || info.Mode() != mode {
			t.Fatalf("the file holds %q with mode %v (%v), want %q with %v", got, info.Mode(), err, content, mode)
		}
	}
	_ = os.Symlink("file", "link")
	check(WriteFile("link", text("new")), "new", 0o640)
	_ = os.Chmod("file", 0o600)
	check(WriteFile("link", text("again")), "again", 0o600)
	_ = os.Chmod("file", 0o400)
	if err := WriteFile("file", text("no")); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("over a read-only file: %v", err)
	}
	check(nil, "again", 0o400)
}

func TestOnlyAbandonedTemporaryFilesAreRemoved(t *testing.T) {
	t.Chdir(t.TempDir())
	const number = "1234567890123456789"
	leave(".out"+number, time.Hour)
	leave(".other"+number, time.Hour)
	leave(".out2024", time.Hour)
	err := WriteFile("out", func(io.Writer) error { return CheckWritable("out") })
	if left, _ := filepath.Glob("*"); err != nil || strings.Join(left, " ") != ".other"+number+" .out2024 out" {
		t.Errorf("left %q (%v)", left, err)
	}
}

func leave(path string, age time.Duration) {
	_ = os.WriteFile(path, nil, 0o600)
	_ = os.Chtimes(path, time.Time{}, time.Now().Add(-age))
}

// Where locks are mandatory, as on SMB mounts, a lock on the temporary file would stop the write itself.
func TestAFileIsNotLockedWhileItIsWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	err := WriteFile("out", func(io.Writer) error {
		temps, _ := filepath.Glob("*")
		lock := flock.New(temps[0])
		defer lock.Close()
		if free, err := lock.TryLock(); !free {
			t.Errorf("%s is locked (%v)", temps[0], err)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestDamagedWeightsAndImpossibleMetadataAreRefused(t *testing.T) {
	var file bytes.Buffer
	_ = version1().write(&file)
	flipped := bytes.Clone(file.Bytes())
	flipped[len(flipped)-3] ^= 1
	for want, content := range map[string][]byte{
		"checksum":       flipped,
		"binarize is -3": bytes.Replace(file.Bytes(), []byte(`"binarize":"30"`), []byte(`"binarize":"-3"`), 1),
		"data_low":       bytes.Replace(file.Bytes(), []byte(`[0,-1,0]`), []byte(`[0,99,0]`), 1),
	} {
		if _, err := ReadModel(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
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
