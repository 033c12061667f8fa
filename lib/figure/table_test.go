package figure

import (
	"encoding/csv"
	"io"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
)

func ExampleTable() {
	t := Table{Title: "Errors", Header: []string{"Model", "Error %"}, Links: map[string]string{"RBM": "my notes.md"}}
	t.Add("RBM", PlusMinus(2.456, 0.012, 2))
	t.Add("DBN", math.NaN())
	_ = t.WriteMarkdown(os.Stdout)
	// Output:
	// **Errors**
	//
	// | Model | Error % |
	// | :-- | --: |
	// | [RBM](my%20notes.md) | 2.46 ± 0.01 |
	// | DBN | – |
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var b strings.Builder
	if err := write(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestCellsStayText(t *testing.T) {
	const hostile = "<b>a|b</b>\n$x$ [l](u) \\input{f} 5% a_b&c"
	table := Table{Title: hostile, Header: []string{hostile}, Rows: [][]string{{hostile}}, Note: hostile}

	markdown := written(t, table.WriteMarkdown)
	for _, markup := range []string{"<b>", "a|b", "$", "[l]", `\i`} {
		if strings.Contains(markdown, markup) {
			t.Errorf("%q survives in Markdown:\n%s", markup, markdown)
		}
	}
	want := `\textless{}b\textgreater{}a\textbar{}b\textless{}/b\textgreater{} \$x\$ {[}l{]}(u) \textbackslash{}input\{f\} 5\% a\_b\&c`
	if latex := written(t, table.WriteLaTeX); strings.Count(latex, want) != 4 {
		t.Errorf("want the escaped text four times in:\n%s", latex)
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	table := Table{Header: []string{"=1+1", "@a", "\t+b", "-2+3", "-inf", "-2.5", "a,\"b\""}}
	got, err := csv.NewReader(strings.NewReader(written(t, table.WriteCSV))).Read()
	if want := []string{"'=1+1", "'@a", "'\t+b", "'-2+3", "'-inf", "-2.5", "a,\"b\""}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestRaggedTableIsRefused(t *testing.T) {
	err := Table{Header: []string{"a", "b"}, Rows: [][]string{{"1"}}}.WriteLaTeX(io.Discard)
	if err == nil || !strings.Contains(err.Error(), "1 cells under 2 headings") {
		t.Errorf("got %v", err)
	}
}
