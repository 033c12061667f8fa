package notebook

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/paper"
	"github.com/boltzlab/boltzlab/lib/store"
)

var plainName = regexp.MustCompile(`^[\pL\pN][\pL\pN._-]{0,99}$`)

// Show displays a figure, a table or an animation, stamped with the preset.
//
// If BOLTZLAB_OUT names a folder, it also writes figures/NAME.png and .pdf,
// figures/NAME.gif, or tables/NAME.csv and .tex there. A name that starts with
// the id of one of [paper.Figures] counts as that figure in the scorecard.
func (nb *Notebook) Show(name string, exhibit figure.Exhibit) {
	if !plainName.MatchString(name) {
		Check(fmt.Errorf("%q cannot name a file: use letters, digits, dots and hyphens, as in my-figure", name))
	}
	if v := reflect.ValueOf(exhibit); v.Kind() == reflect.Pointer {
		exhibit = nil
		if !v.IsNil() {
			exhibit = v.Elem().Interface().(figure.Exhibit)
		}
	}
	switch e := exhibit.(type) {
	case figure.Table:
		nb.showTable(name, e)
	case figure.Animation:
		nb.showAnimation(name, e)
	case figure.Figure:
		nb.showFigure(name, e)
	default:
		Check(fmt.Errorf("there is nothing to show as %q: give a figure, a table or an animation", name))
	}
	for _, f := range paper.Figures() {
		if strings.HasPrefix(name, f.ID) {
			nb.save(paper.Record{ID: f.ID})
		}
	}
}

// stamp adds the settings and the preset to a note.
func (nb *Notebook) stamp(note string) string {
	return strings.TrimSpace(fmt.Sprintf("%s Preset: %s.", strings.Join(append([]string{note}, nb.notes.sentences()...), " "), nb.preset))
}

func (nb *Notebook) stamped(f figure.Figure) figure.Figure {
	panels, ok := f.(figure.Panels)
	if !ok {
		panels.Add(f)
	}
	panels.Note = nb.stamp(panels.Note)
	return panels
}

func (nb *Notebook) picture(name string, f figure.Figure) output {
	return output{
		text: fmt.Sprintf("[figure %s, preset %s]", name, nb.preset),
		png:  render(func(w io.Writer) error { return figure.WritePNG(w, nb.stamped(f)) }),
	}
}

func (nb *Notebook) showFigure(name string, f figure.Figure) {
	o := nb.picture(name, f)
	nb.screen.show(o)
	nb.last = nb.stamped(f)
	nb.exportFigure(name, f, o)
}

func (nb *Notebook) exportFigure(name string, f figure.Figure, o output) {
	nb.export("figures", name+".png", bytesOf(o.png))
	nb.export("figures", name+".pdf", func(w io.Writer) error { return figure.WritePDF(w, nb.stamped(f)) })
}

// showAnimation sends a film strip too, for viewers that show no HTML.
func (nb *Notebook) showAnimation(name string, a figure.Animation) {
	o := nb.picture(name, a.Still())
	a.Note = nb.stamp(a.Note)
	nb.last, o.gif = a, render(a.WriteGIF)
	nb.screen.show(o)
	nb.export("figures", name+".gif", bytesOf(o.gif))
	nb.export("figures", name+".png", bytesOf(o.png))
}

func (nb *Notebook) showTable(name string, t figure.Table) {
	t.Note = nb.stamp(t.Note)
	nb.last = t
	nb.screen.show(output{text: string(render(t.WriteText)), markdown: string(render(t.WriteMarkdown))})
	nb.export("tables", name+".tex", t.WriteLaTeX)

	// CSV has no place for a note, so the preset gets a column.
	wide := figure.Table{Header: append(t.Header[:len(t.Header):len(t.Header)], "preset")}
	for _, row := range t.Rows {
		wide.Rows = append(wide.Rows, append(row[:len(row):len(row)], string(nb.preset)))
	}
	nb.export("tables", name+".csv", wide.WriteCSV)
}

func bytesOf(b []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(b)
		return err
	}
}

func (nb *Notebook) export(folder, file string, write func(io.Writer) error) {
	if nb.out == "" {
		return
	}
	dir := filepath.Join(nb.out, folder)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		Check(fmt.Errorf("cannot export %s: %w; point BOLTZLAB_OUT at a folder that you can write to", file, err))
	}
	Check(store.WriteFile(filepath.Join(dir, file), write))
}
