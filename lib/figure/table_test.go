package figure

import (
	"encoding/csv"
	"io"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func ExampleTable() {
	t := Table{Title: "Errors", Header: []string{"Model", "Error %"}}
	t.Add("RBM", plusMinus(2.456, 0.012, 2))
	t.Add("DBN", math.NaN())
	_ = Look{}.Write(os.Stdout, ".md", t)
	// Output:
	// **Errors**
	//
	// | Model | Error % |
	// | :-- | --: |
	// | RBM | 2.46 ± 0.01 |
	// | DBN | – |
}

func written(t *testing.T, ending string, e Exhibit) string {
	t.Helper()
	var b strings.Builder
	if err := (Look{}).Write(&b, ending, e); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestCellsStayText(t *testing.T) {
	const hostile = "<b>a|b</b>\n$x$ [l](u) \\input{f} 5% a_b&c"
	table := Table{Title: hostile, Header: []string{hostile}, Rows: [][]string{{hostile}}, Note: hostile}

	markdown := written(t, ".md", table)
	for _, markup := range []string{"<b>", "a|b", "$", "[l]", `\i`} {
		if strings.Contains(markdown, markup) {
			t.Errorf("%q survives in Markdown:\n%s", markup, markdown)
		}
	}
	want := `\textless{}b\textgreater{}a\textbar{}b\textless{}/b\textgreater{} \$x\$ {[}l{]}(u) \textbackslash{}input\{f\} 5\% a\_b\&c`
	if latex := written(t, ".tex", table); strings.Count(latex, want) != 4 {
		t.Errorf("want the escaped text four times in:\n%s", latex)
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	table := Table{Header: []string{"=1+1", "@a", "\t+b", "-2+3", "-inf", "-2.5", "a,\"b\""}}
	got, err := csv.NewReader(strings.NewReader(written(t, ".csv", table))).Read()
	if want := []string{"'=1+1", "'@a", "'\t+b", "'-2+3", "'-inf", "-2.5", "a,\"b\""}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestRaggedTableIsRefused(t *testing.T) {
	err := Look{}.Write(io.Discard, ".tex", Table{Header: []string{"a", "b"}, Rows: [][]string{{"1"}}})
	if err == nil || !strings.Contains(err.Error(), "1 cells under 2 headings") {
		t.Errorf("got %v", err)
	}
}

func TestCSVHoldsNumbersAndEveryRepeat(t *testing.T) {
	table := Table{Header: []string{"model", "nats", "share"}}
	table.Add("a", Repeats{[]float64{-40, -48}, 1}, 0.12345)
	table.Add("b", Repeats{[]float64{3}, 1}, math.NaN())
	slices.Reverse(table.Rows)
	want := "model,nats,nats: sd,nats: repeat 1,nats: repeat 2,share\nb,3,,3,,\na,-44,5.6568542,-40,-48,0.12345\n"
	if got := written(t, ".csv", table); got != want || table.Rows[1][1] != "-44.0 ± 5.7" {
		t.Errorf("the rows %q became\n%s", table.Rows, got)
	}
}
