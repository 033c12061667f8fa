package runner

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boltzlab/boltzlab/lib/store"
)

//go:embed index.html.tmpl
var indexText string

var indexPage = template.Must(template.New("index").Funcs(template.FuncMap{"link": link}).Parse(indexText))

// link escapes a path, in which a # or a ? is part of the name.
func link(path string) string { return (&url.URL{Path: path}).EscapedPath() }

type indexEntry struct {
	Name, Title string
	Complete    bool
}

// An export is one figure or table, in each of its formats.
type export struct {
	Name    string // path under the output folder, without extension
	Label   string
	Formats []string
}

func writeIndex(dir string) error {
	page := struct {
		Notebooks, Solutions []indexEntry
		Figures, Tables      []export
	}{entries(dir, "."), entries(dir, solutions), exports(dir, "figures"), exports(dir, "tables")}
	return store.WriteFile(filepath.Join(dir, "index.html"), func(w io.Writer) error { return indexPage.Execute(w, page) })
}

// entries describes the executed notebooks in a folder: those that have a page beside them.
func entries(dir, folder string) []indexEntry {
	var list []indexEntry
	for _, path := range notebooksIn(filepath.Join(dir, folder)) {
		if _, err := os.Stat(strings.TrimSuffix(path, extension) + ".html"); err != nil {
			continue
		}
		d, err := readDocument(path)
		list = append(list, indexEntry{filepath.Join(folder, stem(path)), cmp.Or(d.title(), stem(path)), err == nil && d.complete()})
	}
	return list
}

func exports(dir, folder string) []export {
	var list []export
	files, _ := os.ReadDir(filepath.Join(dir, folder)) // absent until a notebook exports something
	for _, file := range files {
		ext := filepath.Ext(file.Name())
		if ext == "" || strings.HasPrefix(file.Name(), ".") {
			continue
		}
		label := strings.TrimSuffix(file.Name(), ext)
		i := slices.IndexFunc(list, func(e export) bool { return e.Label == label })
		if i < 0 {
			i, list = len(list), append(list, export{Name: folder + "/" + label, Label: label})
		}
		list[i].Formats = append(list[i].Formats, ext[1:])
	}
	return list
}
