package setup

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/boltzlab/boltzlab/lib/store"
)

// KernelName is the name under which notebooks ask for the Go kernel.
const KernelName = "gonb"

//go:embed go.sh
var goShim string

// A Kernel is a Go kernel whose cells import one copy of the library.
type Kernel struct {
	dir    string // a Jupyter data folder that holds this kernel alone
	home   string
	python string
	spec   []byte // kernel.json
}

// writeKernel registers the kernel in a data folder of its own.
func (b *Bench) writeKernel(completion bool) (Kernel, error) {
	if strings.Contains(b.Library.Dir, ",") {
		return Kernel{}, fmt.Errorf("GoNB cannot use %s because of the comma in its path: move or rename the folder", b.Library.Dir)
	}
	k := Kernel{
		dir:    b.folder(filepath.Join("kernels", "go"), b.Library.Dir, b.Go.Root, strconv.FormatBool(completion)),
		home:   b.Home,
		python: b.jupyter().path(),
	}
	path := []string{filepath.Join(k.dir, "bin")}
	for _, tool := range b.tools(completion) {
		path = append(path, tool.dir)
	}
	env := maps.Clone(buildSettings)
	env["PATH"] = strings.Join(append(path, "${PATH}"), ":")
	env["BOLTZLAB_GO"] = b.Go.program()
	env["BOLTZLAB_DATA"] = filepath.Join(b.Library.Dir, "data")
	env["BOLTZLAB_MODULES"] = strings.Join(modules(b.Library.goMod), "\n")
	argv := []string{
		b.gonb().path(), "-kernel", "{connection_file}", "-go_work", b.Library.Dir, "-raw_error",
		"-logtostderr=false", "-stderrthreshold=FATAL", "-log_file", os.DevNull, // its log repeats what cells show
	}
	var err error
	k.spec, err = json.MarshalIndent(map[string]any{
		"argv":           argv,
		"display_name":   "Go (gonb)",
		"language":       "go",
		"interrupt_mode": "message",
		"env":            env,
	}, "", " ")
	if err != nil {
		return k, err
	}
	return k, errors.Join(
		updateScript(filepath.Join(k.dir, "bin", "go"), goShim),
		update(specPath(k.dir), k.spec),
	)
}

func specPath(dataDir string) string {
	return filepath.Join(dataDir, "kernels", KernelName, "kernel.json")
}

var requireLine = regexp.MustCompile(`(?m)^(?:require)?\s+(\S+\.\S+) v\d`)

// modules lists the library and the modules it requires: what a cell can import without `go get`.
func modules(goMod string) []string {
	paths := []string{libraryModule}
	for _, match := range requireLine.FindAllStringSubmatch(goMod, -1) {
		paths = append(paths, match[1])
	}
	return paths
}

// Register makes the kernel known to the user's own Jupyter, and returns the file it wrote.
// A kernel of the same name that boltzlab did not write is kept beside it.
func (k Kernel) Register() (string, error) {
	dir, err := jupyterDataDir()
	if err != nil {
		return "", err
	}
	path := specPath(dir)
	if old, err := os.ReadFile(path); err == nil && !bytes.Contains(old, []byte("BOLTZLAB_GO")) {
		if err := update(path+".before-boltzlab", old); err != nil {
			return "", err
		}
	}
	return path, update(path, k.spec)
}

// jupyterDataDir follows Jupyter's own rule.
func jupyterDataDir() (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	if runtime.GOOS == "darwin" {
		home, err := os.UserHomeDir()
		return filepath.Join(home, "Library", "Jupyter"), err
	}
	data, err := userDataDir()
	return filepath.Join(data, "jupyter"), err
}

// Python returns a command for the private Python, which sees this kernel and none of the user's
// Jupyter settings or Python packages. When ctx ends, the process gets time to stop its kernels.
func (k Kernel) Python(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, k.python, append([]string{"-I"}, args...)...)
	cmd.Env = append(os.Environ(),
		"JUPYTER_DATA_DIR="+k.dir,
		"JUPYTER_PATH="+k.dir,
		"JUPYTER_CONFIG_DIR="+k.configDir(),
		"JUPYTER_CONFIG_PATH=",
	)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 15 * time.Second
	return cmd
}

// update writes a file atomically, unless it already holds data.
func update(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return store.WriteFile(path, func(w io.Writer) error { _, err := w.Write(data); return err })
}

// updateScript is update for a file that must be executable.
func updateScript(path, text string) error {
	if err := update(path, []byte(text)); err != nil {
		return err
	}
	if _, err := exec.LookPath(path); err == nil {
		return nil // it may be another user's, and then its mode cannot be set
	}
	return os.Chmod(path, 0o755)
}

func (k Kernel) configDir() string { return filepath.Join(k.home, "config") }
