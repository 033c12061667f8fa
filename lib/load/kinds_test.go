package load

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

// plots has a category, a two-level column, a count and a measurement, with a gap in each.
func plots() string {
	lines := []string{"soil,wet,trees,ph"}
	for i := range 30 {
		cells := []string{[]string{"clay", "loam", "sand"}[i%3], []string{"no", "yes"}[i/2%2], fmt.Sprint(i * 7 % 23), fmt.Sprint(5.25 + float64(i%11)/4)}
		if i >= 4 && i < 8 {
			cells[i-4] = ""
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return strings.Join(lines, "\n") + "\n"
}

func cellsOf(d *Data) [][]string {
	return d.Train.Coding.Cells(d.Train.Coding.DecodeSamples(d.Train.X))
}

func TestATableComesBackAsItWasHoweverItWasSaved(t *testing.T) {
	clean := plots()
	want := lo.Map(strings.Fields(clean)[1:], func(line string, _ int) []string { return strings.Split(line, ",") })
	gapsAs := func(mark string) string {
		return strings.NewReplacer("\n,", "\n"+mark+",", ",,", ","+mark+",", ",\n", ","+mark+"\n").Replace(clean)
	}
	for name, content := range map[string]string{
		"clean": clean, "NA": gapsAs("NA"), "?": gapsAs("?"), "NaN": gapsAs("nan"),
		"semicolons":       strings.NewReplacer(",", ";", ".", ",").Replace(clean),
		"title and footer": "Plots of 2024,,,\n,,,\n" + clean + ",,,\nSource: our survey,,,\n",
		"letter case":      strings.Replace(strings.Replace(clean, "loam", "Loam", 1), "yes", " YES ", 1),
		"no header":        strings.SplitN(clean, "\n", 2)[1],
	} {
		d := open(t, save(t, content), Options{Label: "none"})
		kinds := []dataset.Kind{dataset.Categorical, dataset.TwoLevel, dataset.Whole, dataset.Real}
		if got := cellsOf(d); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(d.Train.Coding.Kinds, kinds) || d.Train.X.Cols != 6 {
			t.Errorf("%s: read %v as %q", name, d.Train.Coding.Kinds, got)
		}
		wantNote(t, d, "4 of the 120 training cells are unknown")
	}
}

func TestAnOptionOverrulesAKind(t *testing.T) {
	path := save(t, plots())
	if d := open(t, path, Options{Kind: []string{"TREES=categorical"}}); d.Train.Coding.Column("trees").Kind != dataset.Categorical {
		t.Errorf("read %v", d.Facts())
	}
	wantError(t, path, Options{Kind: []string{"soil=two-level"}}, `"soil"`, "3 different values")
	wantError(t, path, Options{Kind: []string{"soil=real"}}, "line 2", `"clay"`)
	wantError(t, path, Options{Kind: []string{"height=real"}}, "height")
	wantError(t, path, Options{Kind: []string{"ph=fuzzy"}}, "--kind")

	ratings := save(t, "a,b,c\n"+strings.Repeat("1,3,5\n2,,4\n5,1,3\n", 8))
	if d := open(t, ratings, Options{}); d.Train.X.Cols != 13 {
		t.Errorf("ratings were read as %v", d.Facts())
	}
	if d := open(t, ratings, Options{Kind: []string{"real"}}); d.Train.X.Cols != 3 {
		t.Errorf("ratings as numbers were read as %v", d.Facts())
	}
}

func TestLaterRowsFollowTheLevelsOfTheTrainingFile(t *testing.T) {
	coding := *open(t, save(t, plots()), Options{}).Train.Coding
	later, err := OpenFor(coding, save(t, "ph,WET,soil,trees\n6,yes,Sand,\n"), Options{})
	if err != nil || !reflect.DeepEqual(cellsOf(later), [][]string{{"sand", "yes", "", "6"}}) {
		t.Fatalf("got %v and %v", later, err)
	}
	if _, err := OpenFor(coding, save(t, "soil,wet,trees,ph\npeat,no,1,6\n"), Options{}); err == nil || !strings.Contains(err.Error(), `"peat" in column "soil"`) {
		t.Errorf("a new level: %v", err)
	}
}

func TestAlignedSequencesAreATableOfCategories(t *testing.T) {
	const clean = ">a first\nMK-W\n>b\nMRXW\n>c\nAKLW\n"
	want := [][]string{{"M", "K", "-", "W"}, {"M", "R", "", "W"}, {"A", "K", "L", "W"}}
	for name, content := range map[string]string{
		"clean": clean, "wrapped": ">a\r\nMK\r\n.W\r\n\r\n>b\r\nMRX\r\nW\r\n>c\r\nAKLW", "lower case": strings.ToLower(clean),
		"insertions": strings.Replace(clean, "AK", "AggK", 1), "gzipped": gzipped(clean),
	} {
		if got := cellsOf(open(t, save(t, content), Options{})); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: read %q", name, got)
		}
	}
	wantError(t, save(t, clean+">d\nMK\n"), Options{}, `sequence 4 ("d") has 2 sites`, "align")
}
