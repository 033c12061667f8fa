package notebook

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"gonum.org/v1/plot"

	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/internal/escape"
	"github.com/boltzlab/boltzlab/lib/paper"
	"github.com/boltzlab/boltzlab/lib/store"
)

// shown is something that the cell has displayed.
type shown struct {
	title   string
	exhibit figure.Exhibit
}

// Show displays a table, an animation, or figures side by side, under a title and above a note of what they were made
// from. A figure is one of package figure or a *plot.Plot of gonum. In place of a title, give the id of one of
// [paper.Figures], perhaps with ": " and more words after it.
//
// If BOLTZLAB_OUT names a folder, it also writes files there that are named after the title:
// figures/NAME.png and .pdf, figures/NAME.gif, or tables/NAME.csv and .tex.
func (s *Session) Show(title string, exhibits ...any) {
	heading := title
	id, more, _ := strings.Cut(title, ": ")
	if f, found := lo.Find(paper.Figures(), func(f paper.Item) bool { return strings.HasPrefix(id, f.ID) }); found {
		heading = strings.TrimSuffix(f.Text+"; "+more, "; ")
	}
	s.screen.show(s.keep(title, together(heading, exhibits)))
}

// together makes one exhibit of Show's arguments.
func together(title string, exhibits []any) figure.Exhibit {
	panels := figure.Panels{Title: title}
	for _, e := range exhibits {
		if p, ok := e.(*plot.Plot); ok {
			e = figure.Gonum{Plot: p}
		} else if v := reflect.ValueOf(e); v.Kind() == reflect.Pointer && !v.IsNil() {
			e = v.Elem().Interface()
		}
		switch e := e.(type) {
		case figure.Figure:
			panels.Add(e)
			continue
		case figure.Table:
			if e.Title = cmp.Or(title, e.Title); len(exhibits) == 1 {
				return e
			}
		case figure.Animation:
			if e.Title = cmp.Or(title, e.Title); len(exhibits) == 1 {
				return e
			}
		}
		Check(fmt.Errorf("%q cannot show a %T: give figures or gonum plots, or else one table or one animation", title, e))
	}
	return panels
}

// Save writes a file: a figure as .pdf, .png or .svg, a table as .csv or .tex, an animation as .gif. With only a path,
// that is what the cell showed last. After the path, give the title of anything else that it showed, or what Show takes.
func (s *Session) Save(path string, what ...any) {
	title, named := lo.FirstOrEmpty(what).(string)
	s.mu.Lock()
	earlier, _, found := lo.FindLastIndexOf(s.shown, func(e shown) bool { return !named || e.title == title })
	titles := lo.Uniq(lo.Map(s.shown, func(e shown, _ int) string { return e.title }))
	s.mu.Unlock()
	if len(what) > 0 && !named {
		earlier.exhibit = together("", what)
	} else if !found {
		Check(fmt.Errorf("this cell has shown %q, so there is no such thing to save: put Save after Show, in the same cell", titles))
	}
	writeFile(path, s.render(filepath.Ext(path), earlier.exhibit))
	s.Say("Saved as %s.", path)
}

// keep remembers an exhibit for Save, exports it, and returns it for the screen.
func (s *Session) keep(title string, e figure.Exhibit) output {
	o := s.output(title, e)
	s.mu.Lock()
	s.shown = append(s.shown, shown{title, e})
	s.mu.Unlock()
	export := func(folder, ending string, content []byte) {
		if err := os.MkdirAll(filepath.Join(s.out, folder), 0o755); err != nil {
			Check(fmt.Errorf("%w; point BOLTZLAB_OUT at a folder that you can write to", err))
		}
		writeFile(filepath.Join(s.out, folder, fmt.Sprintf("%.100s", cmp.Or(slug(title), "untitled"))+ending), content)
	}
	switch {
	case s.out == "":
	case o.png == nil:
		export("tables", ".csv", s.render(".csv", e))
		export("tables", ".tex", s.render(".tex", e))
	case o.gif != nil:
		export("figures", ".png", o.png)
		export("figures", ".gif", o.gif)
	default:
		export("figures", ".png", o.png)
		export("figures", ".pdf", s.render(".pdf", e))
	}
	return o
}

var notInNames = regexp.MustCompile(`[^\pL\pN]+`)

func slug(text string) string {
	return strings.Trim(notInNames.ReplaceAllString(strings.ToLower(text), "-"), "-")
}

func writeFile(path string, content []byte) {
	Check(store.WriteFile(path, func(w io.Writer) error { return lo.T2(w.Write(content)).B }))
}

// output returns an exhibit in the forms that a screen takes.
func (s *Session) output(title string, e figure.Exhibit) output {
	o := output{text: fmt.Sprintf("[figure: %s]", escape.Line(title))}
	switch e := e.(type) {
	case figure.Table:
		o.text, o.markdown = string(s.render(".txt", e)), string(s.render(".md", e))
	case figure.Animation: // with a film strip, for viewers that show no HTML
		o.png, o.gif = s.render(".png", e), s.render(".gif", e)
	default:
		o.png = s.render(".png", e)
	}
	return o
}

// render returns an exhibit as a file with that ending.
func (s *Session) render(ending string, e figure.Exhibit) []byte {
	if s.stamped {
		e = s.stamp(ending, e)
	}
	var file bytes.Buffer
	s.mu.Lock()
	defer s.mu.Unlock()
	Check(s.look.Write(&file, ending, e))
	return file.Bytes()
}

// stamp adds the preset to an exhibit's small print.
func (s *Session) stamp(ending string, e figure.Exhibit) figure.Exhibit {
	stamped := func(note string) string { return strings.TrimSpace(fmt.Sprintf("%s Preset: %s.", note, s.preset)) }
	switch f := e.(type) {
	case figure.Table:
		if f.Note = stamped(f.Note); strings.EqualFold(ending, ".csv") { // which has no place for a note
			f.Header = append(slices.Clip(f.Header), "preset")
			f.Rows = lo.Map(f.Rows, func(row []string, _ int) []string { return append(slices.Clip(row), string(s.preset)) })
		}
		return f
	case figure.Animation:
		f.Note = stamped(f.Note)
		return f
	case figure.Panels:
		f.Note = stamped(f.Note)
		return f
	case figure.Figure:
		return figure.Panels{Figures: []figure.Figure{f}, Note: stamped("")}
	}
	return e
}
