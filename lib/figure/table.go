package figure

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"net/url"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/boltzlab/boltzlab/lib/internal/escape"
)

// A Table is rows of text under a header. Whatever a cell holds stays text in
// every format: it cannot become HTML, LaTeX or a spreadsheet formula.
type Table struct {
	Title  string
	Header []string
	Rows   [][]string
	Note   string // in small print below
	// Links maps the text of a cell to the relative path that it links to in Markdown.
	Links map[string]string
}

// missing stands for a value that does not exist.
const missing = "–"

// Add appends a row. Floats get two decimals, and NaN becomes a dash; for
// another form pass a string. Anything else is written as by fmt.Sprint.
func (t *Table) Add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		switch v := cell.(type) {
		case float64:
			row[i] = PlusMinus(v, math.NaN(), 2)
		case float32:
			row[i] = PlusMinus(float64(v), math.NaN(), 2)
		default:
			row[i] = fmt.Sprint(v)
		}
	}
	t.Rows = append(t.Rows, row)
}

// PlusMinus writes "mean ± spread" with the given number of decimals. A spread
// that is NaN is left out, and a mean that is NaN becomes a dash.
func PlusMinus(mean, spread float64, decimals int) string {
	switch {
	case math.IsNaN(mean):
		return missing
	case math.IsNaN(spread):
		return fmt.Sprintf("%.*f", decimals, mean)
	}
	return fmt.Sprintf("%.*f ± %.*f", decimals, mean, decimals, spread)
}

func (t Table) validate() error {
	if len(t.Header) == 0 {
		return errors.New("the table has no columns: set Header")
	}
	for i, row := range t.Rows {
		if len(row) != len(t.Header) {
			return fmt.Errorf("row %d of table %q has %d cells under %d headings: give one cell a column", i+1, t.Title, len(row), len(t.Header))
		}
	}
	return nil
}

// write sends what render builds to w, if the table is valid.
func (t Table) write(w io.Writer, render func(*strings.Builder)) error {
	if err := t.validate(); err != nil {
		return fmt.Errorf("figure: %w", err)
	}
	var b strings.Builder
	render(&b)
	_, err := io.WriteString(w, b.String())
	return err
}

func each(cells []string, f func(string) string) []string {
	out := make([]string, len(cells))
	for i, cell := range cells {
		out[i] = f(cell)
	}
	return out
}

// alignments gives right for each column whose cells start with numbers, and left for the others.
func (t Table) alignments(left, right string) []string {
	out := make([]string, len(t.Header))
	for j := range out {
		numbers, sentences := 0, false
		for _, row := range t.Rows {
			first, _, _ := strings.Cut(strings.ReplaceAll(row[j], ",", ""), " ")
			if _, err := strconv.ParseFloat(strings.TrimRight(first, "%×"), 64); err == nil && len(row[j]) < 24 || row[j] == missing {
				numbers++
			}
			sentences = sentences || len(row[j]) > 60
		}
		if out[j] = left; 2*numbers > len(t.Rows) && !sentences {
			out[j] = right
		}
	}
	return out
}

// WriteMarkdown renders the table as GitHub's and Jupyter's Markdown.
func (t Table) WriteMarkdown(w io.Writer) error {
	cell := func(s string) string {
		if path, ok := t.Links[s]; ok {
			return fmt.Sprintf("[%s](%s)", escape.Markdown(s), (&url.URL{Path: path}).String())
		}
		return escape.Markdown(s)
	}
	return t.write(w, func(b *strings.Builder) {
		line := func(cells []string) { fmt.Fprintf(b, "| %s |\n", strings.Join(cells, " | ")) }
		if t.Title != "" {
			fmt.Fprintf(b, "**%s**\n\n", escape.Markdown(t.Title))
		}
		line(each(t.Header, escape.Markdown))
		line(t.alignments(":--", "--:"))
		for _, row := range t.Rows {
			line(each(row, cell))
		}
		if t.Note != "" {
			fmt.Fprintf(b, "\n<small>%s</small>\n", escape.Markdown(t.Note))
		}
	})
}

// WriteText renders the table in aligned columns, for a terminal.
func (t Table) WriteText(w io.Writer) error {
	return t.write(w, func(b *strings.Builder) {
		if t.Title != "" {
			fmt.Fprintln(b, escape.Line(t.Title))
		}
		columns := tabwriter.NewWriter(b, 0, 0, 2, ' ', 0)
		for _, row := range append([][]string{t.Header}, t.Rows...) {
			_, _ = fmt.Fprintln(columns, strings.Join(each(row, escape.Line), "\t"))
		}
		_ = columns.Flush() // a strings.Builder cannot fail
		if t.Note != "" {
			fmt.Fprintln(b, escape.Line(t.Note))
		}
	})
}

// WriteCSV renders the header and the rows. Text that a spreadsheet would run
// as a formula gets a leading apostrophe.
func (t Table) WriteCSV(w io.Writer) error {
	return t.write(w, func(b *strings.Builder) {
		records := [][]string{each(t.Header, escape.Spreadsheet)}
		for _, row := range t.Rows {
			records = append(records, each(row, escape.Spreadsheet))
		}
		_ = csv.NewWriter(b).WriteAll(records) // a strings.Builder cannot fail
	})
}

// WriteLaTeX renders a table environment that needs no package.
func (t Table) WriteLaTeX(w io.Writer) error {
	return t.write(w, func(b *strings.Builder) {
		line := func(cells []string) { fmt.Fprintf(b, "%s \\\\\n", strings.Join(each(cells, escape.LaTeX), " & ")) }
		b.WriteString("\\begin{table}\n\\centering\n")
		if t.Title != "" {
			fmt.Fprintf(b, "\\caption{%s}\n", escape.LaTeX(t.Title))
		}
		fmt.Fprintf(b, "\\begin{tabular}{%s}\n\\hline\n", strings.Join(t.alignments("l", "r"), ""))
		line(t.Header)
		b.WriteString("\\hline\n")
		for _, row := range t.Rows {
			line(row)
		}
		b.WriteString("\\hline\n\\end{tabular}\n")
		if t.Note != "" {
			fmt.Fprintf(b, "\\par\\smallskip{\\footnotesize %s}\n", escape.LaTeX(t.Note))
		}
		b.WriteString("\\end{table}\n")
	})
}
