//go:build endtoend

package endtoend

import (
	"bufio"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

const firstNotebook = "00-start-here.ipynb"

func TestAnotherModuleImportsTheLibrary(t *testing.T) {
	out, err := output(t.TempDir(), nil, importerPath)
	if want := "training halved the error: true"; err != nil || out != want {
		t.Errorf("got %q, %v; want %q", out, err, want)
	}
}

func TestInstalledLauncherRunsANotebook(t *testing.T) {
	dir := t.TempDir()
	if _, err := output(dir, []string{"BOLTZLAB_CACHE=cache"}, launcherPath, "run", "0"); err != nil {
		t.Fatal(err)
	}
	for _, pattern := range []string{"out/00-*.ipynb", "out/00-*.html", "out/index.html", "out/results.csv", "out/figures/*.png", "out/figures/*.pdf", "cache/*"} {
		if found, _ := filepath.Glob(filepath.Join(dir, pattern)); len(found) == 0 {
			t.Errorf("nothing matches %s", pattern)
		}
	}
}

func TestInstalledLabKeepsChangesAndWantsItsToken(t *testing.T) {
	dir := t.TempDir()
	address, stop := startLab(t, dir)
	if address.Hostname() != "127.0.0.1" {
		t.Errorf("JupyterLab is at %s, not on loopback", address)
	}
	for query, want := range map[string]int{"": http.StatusForbidden, "token=wrong": http.StatusForbidden, address.RawQuery: http.StatusOK} {
		response, err := http.Get("http://" + address.Host + "/api/contents/" + firstNotebook + "?" + query)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("with the query %q: status %d, want %d", query, response.StatusCode, want)
		}
	}
	stop()

	mine := filepath.Join(dir, "boltzlab-notebooks", firstNotebook)
	if err := os.WriteFile(mine, []byte("my work"), 0o644); err != nil {
		t.Fatal(err)
	}
	startLab(t, dir)
	if got, _ := os.ReadFile(mine); string(got) != "my work" {
		t.Error("a second start overwrote a changed notebook")
	}
}

// startLab runs `boltzlab lab` in dir, on an empty cache, until stop is called or the test ends.
func startLab(t *testing.T, dir string) (address *url.URL, stop func()) {
	t.Helper()
	cmd := exec.Command(launcherPath, "lab", "--no-browser")
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), "BOLTZLAB_CACHE="+t.TempDir()), t.Output()
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Signal(os.Interrupt) // Wait tells if it had already failed
		if err := cmd.Wait(); err != nil {
			t.Errorf("boltzlab lab: %v", err)
		}
	})
	t.Cleanup(stop)
	defer time.AfterFunc(patience, stop).Stop()
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if address, err := url.Parse(strings.TrimSpace(lines.Text())); err == nil && address.Query().Has("token") {
			return address, stop
		}
	}
	t.Fatal("boltzlab lab printed no address")
	return nil, nil
}
