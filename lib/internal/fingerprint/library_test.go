package fingerprint

import (
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"
)

func TestLayoutAndCommentsChangeNoSum(t *testing.T) {
	const plain = "package p\nfunc f(a, b int) int { return g(a, b) }\n"
	for text, same := range map[string]bool{
		"// Package p.\npackage p\n\n/* f */\nfunc f(a, b int) int {\n\treturn g( // why\n\t\ta,\n\t\tb,\n\t)\n}": true,
		strings.ReplaceAll(plain, "\n", "\r\n"):          true,
		"//go:generate x\n" + plain:                      true,
		"//go:build arm64\n" + plain:                     false,
		strings.Replace(plain, "g(a, b)", "g(b, a)", 1):  false,
		strings.Replace(plain, "g(a, b)", "g(a); b", 1):  false,
		strings.Replace(plain, "return g", "returng", 1): false,
	} {
		if got := sumOfTokens([]byte(text)) == sumOfTokens([]byte(plain)); got != same {
			t.Errorf("%q: the same sum is %v", text, got)
		}
	}
}

func TestModulesCountOnlyWherePackagesCompute(t *testing.T) {
	source := &fstest.MapFile{Data: []byte("package p\nimport \"example.com/module\"\n")}
	defer func(linked func() []*debug.Module) { dependencies = linked }(dependencies)
	sum := func(unit, version string) string {
		dependencies = func() []*debug.Module { return []*debug.Module{{Path: "example.com/module", Version: version}} }
		return NewTree(fstest.MapFS{unit + "/p.go": source}).Sum(unit)
	}
	for unit, counts := range map[string]bool{"rbm": true, "load": false} {
		if changed := sum(unit, "v1.0.0") != sum(unit, "v1.1.0"); changed != counts {
			t.Errorf("a new version of a module changed the sum of %s: %v", unit, changed)
		}
	}
}
