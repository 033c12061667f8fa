package notebook

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/internal/lessons"
	"github.com/boltzlab/boltzlab/lib/paper"
	"github.com/boltzlab/boltzlab/lib/store"
)

// Show displays a table, an animation, or figures side by side, under a title and above a note of the preset and
// of the settings that the cell trained with. It exports them as [Notebook.Show] does, named after the title.
//
// In place of a title, give the id of one of [paper.Figures], perhaps with ": " and more words after it.
func (s *Session) Show(title string, exhibits ...figure.Exhibit) {
	name := fmt.Sprintf("%.100s", slug(title))
	if lessons.Shows(title) {
		s.notes.cautionIfEdited()
	}
	for _, f := range paper.Figures() {
		if id, more, _ := strings.Cut(title, ": "); strings.HasPrefix(id, f.ID) {
			title = strings.TrimSuffix(fmt.Sprintf("Paper %c, %s; %s", f.ID[1], f.Text, more), "; ")
			break
		}
	}
	s.Notebook.Show(name, Must(together(title, exhibits)))
}

func slug(text string) string {
	return strings.Trim(notInNames.ReplaceAllString(strings.ToLower(text), "-"), "-")
}

func together(title string, exhibits []figure.Exhibit) (figure.Exhibit, error) {
	if len(exhibits) == 1 {
		switch e := exhibits[0].(type) {
		case figure.Table:
			e.Title = title
			return e, nil
		case figure.Animation:
			e.Title = title
			return e, nil
		}
	}
	panels := figure.Panels{Title: title}
	for _, e := range exhibits {
		f, ok := e.(figure.Figure)
		if !ok {
			return nil, fmt.Errorf("%q: only figures can stand side by side, so show a table or an animation on its own", title)
		}
		panels.Add(f)
	}
	return panels, nil
}

// Save writes what this cell showed last to a file: a figure as .pdf, .png or .svg, a table as .csv or .tex,
// an animation as .gif. The file appears in JupyterLab's file browser.
func (s *Session) Save(path string) {
	var formats map[string]func(io.Writer) error
	var choice string
	switch e := s.last.(type) {
	case figure.Table:
		choice, formats = ".csv or .tex", map[string]func(io.Writer) error{".csv": e.WriteCSV, ".tex": e.WriteLaTeX}
	case figure.Animation:
		choice, formats = ".gif", map[string]func(io.Writer) error{".gif": e.WriteGIF}
	case figure.Figure:
		choice, formats = ".pdf, .png or .svg", map[string]func(io.Writer) error{
			".pdf": func(w io.Writer) error { return figure.WritePDF(w, e) },
			".png": func(w io.Writer) error { return figure.WritePNG(w, e) },
			".svg": func(w io.Writer) error { return figure.WriteSVG(w, e) },
		}
	default:
		Check(errors.New("this cell has shown nothing to save: put Save after Show, in the same cell"))
	}
	write, ok := formats[strings.ToLower(filepath.Ext(path))]
	if !ok {
		Check(fmt.Errorf("cannot save this as %s: end the name in %s", path, choice))
	}
	Check(store.WriteFile(path, write))
	s.Say("Saved as %s.", path)
}
