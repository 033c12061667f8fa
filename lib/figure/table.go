package figure

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/internal/escape"
)

// A Table is rows of text under a header. Whatever a cell holds stays text in
// every format: it cannot become HTML, LaTeX or a spreadsheet formula.
type Table struct {
	Title  string
	Header []string
	Rows   [][]string
	Note   string // in small print below

	numbers map[[3]string][]float64 // behind a cell, by its row's first cell, its heading and its text
}

// Repeats are the values of one cell, one for each seed or fold. A table shows their mean ± their standard deviation.
type Repeats struct {
	Values   []float64
	Decimals int
}

// missing stands for a value that does not exist.
const missing = "–"

// Add appends a row. Floats get two decimals, and NaN becomes a dash; for another form pass a string or
// [Repeats]. Anything else is written as by fmt.Sprint. A CSV file gets the floats and the repeats in full.
func (t *Table) Add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		if v := reflect.ValueOf(cell); v.CanFloat() {
			cell = Repeats{[]float64{v.Float()}, 2}
		}
		if r, ok := cell.(Repeats); ok {
			mean, spread := stat.MeanStdDev(r.Values, nil)
			row[i] = plusMinus(mean, spread, r.Decimals)
			t.numbers = lo.Assign(t.numbers, map[[3]string][]float64{{row[0], lo.NthOrEmpty(t.Header, i), row[i]}: r.Values})
		} else {
			row[i] = fmt.Sprint(cell)
		}
	}
	t.Rows = append(t.Rows, row)
}

// plusMinus writes "mean ± spread" with the given number of decimals. A spread
// that is NaN is left out, and a mean that is NaN becomes a dash.
func plusMinus(mean, spread float64, decimals int) string {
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

// built returns a function that writes what render builds.
func built(render func(*strings.Builder)) func(io.Writer) error {
	return func(w io.Writer) error {
		var b strings.Builder
		render(&b)
		_, err := io.WriteString(w, b.String())
		return err
	}
}

func each(cells []string, f func(string) string) []string {
	return lo.Map(cells, func(cell string, _ int) string { return f(cell) })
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

// markdown renders the table for GitHub and Jupyter.
func (t Table) markdown(b *strings.Builder) {
	line := func(cells []string) { fmt.Fprintf(b, "| %s |\n", strings.Join(cells, " | ")) }
	if t.Title != "" {
		fmt.Fprintf(b, "**%s**\n\n", escape.Markdown(t.Title))
	}
	line(each(t.Header, escape.Markdown))
	line(t.alignments(":--", "--:"))
	for _, row := range t.Rows {
		line(each(row, escape.Markdown))
	}
	if t.Note != "" {
		fmt.Fprintf(b, "\n<small>%s</small>\n", escape.Markdown(t.Note))
	}
}

// plain renders the table in aligned columns, for a terminal.
func (t Table) plain(b *strings.Builder) {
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
}

// writeCSV writes numbers as numbers. A column with repeats becomes their mean, their standard deviation, and a
// column for each. Text that a spreadsheet would run as a formula gets a leading apostrophe.
func (t Table) writeCSV(w io.Writer) error {
	records := make([][]string, len(t.Rows)+1)
	for j, heading := range t.Header {
		values := lo.Map(t.Rows, func(row []string, _ int) []float64 { return t.numbers[[3]string{row[0], heading, row[j]}] })
		headings, repeats := []string{heading}, len(lo.MaxBy(values, func(a, b []float64) bool { return len(a) > len(b) }))
		if repeats > 1 {
			headings = append([]string{heading, heading + ": sd"}, lo.Times(repeats, func(i int) string { return fmt.Sprint(heading, ": repeat ", i+1) })...)
		}
		records[0] = append(records[0], each(headings, escape.Spreadsheet)...)
		for i, row := range t.Rows {
			mean, spread := stat.MeanStdDev(values[i], nil)
			cells := make([]string, len(headings))
			copy(cells, lo.Map(append([]float64{mean, spread}, values[i]...), func(v float64, _ int) string {
				return lo.Ternary(finite(v), strconv.FormatFloat(v, 'g', 8, 64), "")
			}))
			if values[i] == nil && row[j] != missing {
				cells[0] = escape.Spreadsheet(row[j])
			}
			records[i+1] = append(records[i+1], cells...)
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// latex renders a table environment that needs no package.
func (t Table) latex(b *strings.Builder) {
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
}
