//go:build endtoend

package endtoend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/cmd/boltzlab/internal/setup"
)

const module = "github.com/boltzlab/boltzlab"

// What TestMain leaves for the tests. The repository and the source they came from are gone.
var (
	launcherPath string // from go install
	importerPath string // testdata/importer, built in a module of its own
)

func TestMain(m *testing.M) {
	scratch, err := os.MkdirTemp("", "boltzlab-endtoend-")
	if err != nil {
		log.Fatal(err)
	}
	if err = install(scratch); err == nil {
		m.Run()
	}
	if err = errors.Join(err, os.RemoveAll(scratch)); err != nil {
		log.Fatal(err)
	}
}

// install publishes the working tree as a git repository, and builds both programs from its URL.
func install(scratch string) error {
	bench, err := setup.Open(context.Background(), io.Discard)
	if err != nil {
		return err
	}
	if _, err := bench.Prepare(context.Background(), setup.Needs{Jupyter: true}); err != nil {
		return err
	}
	source, bin := filepath.Join(scratch, "source"), filepath.Join(scratch, "bin")
	launcherPath, importerPath = filepath.Join(bin, "boltzlab"), filepath.Join(bin, "importer")
	importer := filepath.Join(source, "importer")
	if err := errors.Join(publish(bench.Library.Dir, source), os.CopyFS(importer, os.DirFS("testdata/importer"))); err != nil {
		return err
	}
	downloads, err := output(".", nil, "go", "env", "GOMODCACHE")
	if err != nil {
		return err
	}
	// Nothing here uses the network: git finds the repository, and Go the other modules, on disk.
	env := []string{
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + source + "/repository.insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
		"GOPRIVATE=" + module, "GOPROXY=file://" + downloads + "/cache/download", "GOSUMDB=off", "GOWORK=off",
		"GOMODCACHE=" + source + "/modules", "GOBIN=" + bin, "GOFLAGS=-trimpath -modcacherw -buildvcs=false", "CGO_ENABLED=0",
	}
	err = script(importer, env,
		"go install "+module+"/cmd/boltzlab@latest",
		"go mod init example.com/importer", "go get .", "go install .")
	return errors.Join(err, os.RemoveAll(source), borrowTools(bench.Home, filepath.Join(scratch, "home")))
}

// publish commits the files of checkout that git does not ignore to source/repository.
func publish(checkout, source string) error {
	repository := filepath.Join(source, "repository")
	if err := os.MkdirAll(repository, 0o755); err != nil {
		return err
	}
	if err := script(repository, nil, "git init -q"); err != nil {
		return err
	}
	return script(checkout, []string{"GIT_DIR=" + repository + "/.git", "GIT_WORK_TREE=" + checkout},
		"git add -A", "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm test", "git tag v0.1.0")
}

// borrowTools gives the tests a private folder with the installed tools in it, and no library.
func borrowTools(from, home string) error {
	if err := os.Mkdir(home, 0o755); err != nil {
		return err
	}
	for _, pattern := range []string{"jupyter-*", "gonb-*", "goimports-*", "gopls-*"} {
		names, err := fs.Glob(os.DirFS(from), pattern)
		for _, name := range names {
			err = errors.Join(err, os.Symlink(filepath.Join(from, name), filepath.Join(home, name)))
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(os.Setenv("BOLTZLAB_HOME", home), os.Setenv("GOPROXY", "off"), os.Setenv("BOLTZLAB_PRESET", "quick"))
}

func script(dir string, env []string, lines ...string) error {
	for _, line := range lines {
		if _, err := output(dir, env, strings.Fields(line)...); err != nil {
			return err
		}
	}
	return nil
}

func output(dir string, env []string, args ...string) (string, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out)), nil
}
