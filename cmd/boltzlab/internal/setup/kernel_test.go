package setup

import (
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestGoGetRunsOnlyForUnknownModules(t *testing.T) {
	const known = "import (\n\t\"fmt\"\n\t\"math/rand/v2\"\n\tp \"gonum.org/v1/plot\"\n\t\"" + libraryModule + "/lib/rbm\"\n"
	const body = ")\n\nfunc main() { fmt.Println(\"digits.csv\") }\n"
	for _, c := range []struct{ name, code, args, want string }{
		{"known imports", known + body, "get", ""},
		{"no imports", "func main() { println(\"digits.csv\") }\n", "get", ""},
		{"a new module", known + "\t\"example.com/new\"\n" + body, "get", "get"},
		{"asked for by name", known + body, "get example.com/new", "get example.com/new"},
		{"another command", known + body, "build -o x", "build -o x"},
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "main.go"), "package main\n\n"+c.code)
		cmd := exec.Command("sh", append([]string{"-c", goShim, "go"}, strings.Fields(c.args)...)...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), "BOLTZLAB_GO=echo",
			"BOLTZLAB_MODULES="+strings.Join(modules("require gonum.org/v1/plot v0.17.0\n"), "\n"))
		out, err := cmd.CombinedOutput()
		if got := strings.TrimSpace(string(out)); err != nil || got != c.want {
			t.Errorf("%s: go got %q (%v), want %q", c.name, got, err, c.want)
		}
	}
}

func TestEachLibraryHasItsOwnKernel(t *testing.T) {
	b := newBench(t)
	specs := map[string]string{}
	for _, library := range []string{"/one", "/two"} {
		b.Library.Dir = library
		k, err := b.writeKernel(false)
		if err != nil {
			t.Fatal(err)
		}
		specs[library] = specPath(k.dir)
	}
	for library, path := range specs {
		if !strings.Contains(read(t, path), `"`+library+`"`) {
			t.Errorf("%s does not name %s", path, library)
		}
	}
	b.Library.Dir = "/one,two"
	_, err := b.writeKernel(false)
	wantError(t, err, "comma")
}

func TestRegisterKeepsTheUsersKernel(t *testing.T) {
	data := t.TempDir()
	t.Setenv("JUPYTER_DATA_DIR", data)
	write(t, specPath(data), "the user's own")
	k, err := newBench(t).writeKernel(true)
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if _, err := k.Register(); err != nil {
			t.Fatal(err)
		}
	}
	if read(t, specPath(data)) != string(k.spec) || read(t, specPath(data)+".before-boltzlab") != "the user's own" {
		t.Error("want the new kernel, and the old one beside it")
	}
}

func TestBusyPortIsRefused(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	_, err = FreePort(t.Context(), "127.0.0.1", listener.Addr().(*net.TCPAddr).Port)
	wantError(t, err, listener.Addr().String(), "--port")
}
