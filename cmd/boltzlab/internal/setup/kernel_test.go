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

func TestCompilerErrorsGetAHint(t *testing.T) {
	compiler := filepath.Join(t.TempDir(), "go")
	write(t, compiler, "#!/bin/sh\necho \"$SAYS\" >&2\nexit 3\n")
	for says, hint := range map[string]string{
		"./main.go:9:2: undefined: nb":            "Hint: run the set-up cell",
		"./main.go:9:2: undefined: trained":       "Hint: run the cell that declares",
		"./main.go:9:2: declared and not used: x": "",
	} {
		cmd := exec.Command("sh", "-c", goShim, "go", "build", "-o", "x")
		cmd.Env = append(cmd.Environ(), "BOLTZLAB_GO="+compiler, "SAYS="+says)
		out, _ := cmd.CombinedOutput() // its status is checked below
		rest, kept := strings.CutPrefix(string(out), says+"\n")
		if !kept || !strings.HasPrefix(rest, hint) || (hint == "") != (rest == "") || cmd.ProcessState.ExitCode() != 3 {
			t.Errorf("for %q the cell shows %q and %v; want the hint %q and status 3", says, out, cmd.ProcessState, hint)
		}
	}
}

func TestLeftoverGOROOTIsIgnored(t *testing.T) {
	old := t.TempDir()
	t.Setenv("GOROOT", old)
	b := newBench(t)
	var err error
	if b.Go, err = findGo(t.Context(), b.Library.Dir); err != nil || b.Go.Root == old {
		t.Fatalf("found %+v (%v)", b.Go, err)
	}
	if err := b.goCommand(t.Context(), b.Library.Dir, "list", "fmt"); err != nil {
		t.Error(err)
	}
}
