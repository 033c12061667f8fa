package load

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/samber/lo"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

func series(n int, format string, from int) string {
	return strings.Join(convert(lo.Range(n), func(j int) string { return fmt.Sprintf(format, j+from) }), ",")
}

// rows writes the images by a pattern in which P stands for the pixels, L for
// the label, I for the row's number and H for a one-hot label.
func rows(pattern string, cell func(int) string) string {
	if cell == nil {
		cell = strconv.Itoa
	}
	var text strings.Builder
	for i, label := range digits {
		values := convert(lo.Range(pixels), func(j int) string { return cell(grey(i, j)) })
		hot := slices.Repeat([]string{"0"}, 10)
		hot[label] = "1"
		text.WriteString(strings.NewReplacer("P", strings.Join(values, ","), "Q", strings.Join(values, " "),
			"L", strconv.Itoa(label), "I", strconv.Itoa(i), "H", strings.Join(hot, ",")).Replace(pattern) + "\n")
	}
	return text.String()
}

var (
	names = series(pixels, "pixel%d", 0)
	clean = "label," + names + "\n" + rows("L,P", nil)
)

func TestSavedFormsOfOneTable(t *testing.T) {
	swap := strings.ReplaceAll
	fraction := func(v int) string { return fmt.Sprintf("%.5f", float64(v)/255) }
	exponent := func(v int) string { return fmt.Sprintf("%.18e", float64(v)) }
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, bom).NewEncoder().String(swap(swap(clean, ",", "\t"), "\n", "\r\n"))
		return text
	}
	blank := strings.Repeat(",", pixels) + "\n"
	for name, text := range map[string]string{
		"clean":                 clean,
		"gzipped":               gzipped(clean),
		"no final newline":      strings.TrimSpace(clean),
		"Windows":               "\ufeff" + swap(clean, "\n", "\r\n") + "\x1a",
		"Python csv on Windows": swap(clean, "\n", "\r\r\n"),
		"old Mac":               swap(clean, "\n", "\r"),
		"UTF-16":                utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16, big-endian":    utf16(unicode.BigEndian, unicode.UseBOM),
		"sep line":              "sep=;\n" + swap(clean, ",", ";"),
		"pipes":                 swap(clean, ",", " | "),
		"space after comma":     swap(clean, ",", ", "),
		"trailing commas":       swap(clean, "\n", ",,\n"),
		"trailing in rows only": "label," + names + "\n" + rows("L,P,", nil),
		"starts in B3":          "," + blank + "," + blank + ",label," + names + "\n" + rows(",L,P", nil),
		"decimal commas":        swap(swap("label,"+names+"\n"+rows("L,P", fraction), ",", ";"), ".", ","),
		"quoted decimal commas": "label," + names + "\n" + rows("L,P", func(v int) string { return `"` + swap(fraction(v), ".", ",") + `"` }),
		"percentages":           "label," + names + "\n" + rows("L,P", func(v int) string { return fmt.Sprintf("%.3f%%", float64(v)/2.55) }),
		"titles":                "\xdcbung 3, 12\" disks\nExported,2024\n\n" + clean,
		"padded title":          "Digits" + blank + blank + clean + blank + "Source: scans" + blank,
		"row of units":          "label," + names + "\n-" + strings.Repeat(",grey", pixels) + "\n" + rows("L,P", nil),
		"totals":                clean + "Total," + series(pixels, "%d", 500) + "\n",
		"comments":              "# made in 2024\n" + clean + "# end\n",
		"label last":            names + ",class\n" + rows("P,L", nil),
		"label as float":        "label," + names + "\n" + rows("L.0,P", nil),
		"oddly named label":     "Ziffer," + names + "\n" + rows("L,P", nil),
		"no header":             rows("L,P", nil),
		"no header, label last": rows("P,L", nil),
		"no header, index":      rows("I,L,P", nil),
		"one-hot, named":        names + "," + series(10, "label_%d", 0) + "\n" + rows("P,H", nil),
		"one-hot, no header":    rows("P,H", nil),
		"pandas index":          ",label," + names + "\n" + rows("I,L,P", nil),
		"pandas index twice":    ",Unnamed: 0,label," + names + "\n" + rows("I,I,L,P", nil),
		"pandas numbers":        series(pixels+1, "%d", 0) + "\n" + rows("L,P", nil),
		"pandas numbers, index": "," + series(pixels, "%d", 0) + ",label\n" + rows("I,P,L", nil),
		"pandas concat":         "0," + series(pixels, "%d", 0) + "\n" + rows("L,P", nil),
		"pandas lists":          "image,label\n" + rows(`"[P]",L`, nil),
		"pandas arrays":         "image,label\n" + rows(`"[Q]",L`, func(v int) string { return fmt.Sprintf("%3d\n", v) }),
		"R write.csv":           `"",` + series(pixels+1, `"V%d"`, 1) + "\n" + rows(`"I",P,L`, nil),
		"R write.table":         swap(`"label",`+series(pixels, `"p%d"`, 1)+"\n"+rows(`"I",L,P`, nil), ",", " "),
		"numpy.savetxt":         swap(rows("L,P", exponent), ",", " "),
		"savetxt with header":   "# label," + names + "\n" + rows("L,P", exponent),
		"MATLAB -ascii":         swap(rows(",L,P", exponent), ",", "   "),
		"remarks":               "label," + names + ",remarks\n" + rows("L,P,checked", nil),
		"file names":            "source,label," + names + "\n" + rows("scan-I.png,L,P", nil),
		"pixels in one column":  "emotion,pixels\n" + rows("L,Q", nil),
	} {
		t.Run(name, func(t *testing.T) { wantImages(t, open(t, save(t, text), Options{}).Train, digits) })
	}
	for name, text := range map[string]string{
		"unlabelled":                names + "\n" + rows("P", nil),
		"unlabelled, no header":     rows("P", nil),
		"unlabelled, pandas":        "," + series(pixels, "%d", 0) + "\n" + rows("I,P", nil),
		"unlabelled, with ids":      "ImageId," + names + "\n" + rows("10I,P", nil),
		"unlabelled, empty labels":  "label," + names + "\n" + rows(",P", nil),
		"unlabelled, real a target": "target," + names + "\n" + rows("L.5,P", nil),
	} {
		t.Run(name, func(t *testing.T) { wantImages(t, open(t, save(t, text), Options{}).Train, nil) })
	}
}

func TestJoinedFilesKeepEveryRow(t *testing.T) {
	data := open(t, save(t, clean+"\ufeff"+clean), Options{})
	wantImages(t, data.Train.Slice(count, data.Train.Len()), digits)
	wantNote(t, data, "line(s) 14")
}

func TestBrokenOrAmbiguousText(t *testing.T) {
	for name, c := range map[string]struct {
		text   string
		pieces []string
	}{
		"short row":           {"a,b,c\n1.5,2,3\n4,5\n6,7,8\n", []string{"line 3", "few", "2", "3"}},
		"short first row":     {"1.5,2\n4,5,6\n6,7,8\n", []string{"line 1", "few"}},
		"short last row":      {"a,b,c\n1.5,2,3\n6,7,8\n4", []string{"line 4", "few"}},
		"long row":            {"a,b,c\n1.5,2,3\n4,5,6,7\n6,7,8\n", []string{"line 3", "many"}},
		"infinity":            {"a,b\n1,2\n3,inf\n", []string{"line 3", "finite"}},
		"hexadecimal":         {"a,b\n1.5,2\n3,4\n3,0x1p4\n", []string{"line 4", "0x1p4"}},
		"text amid rows":      {"a,b\n1,2\noops\n3,4\n", []string{"line 3"}},
		"formula error":       {"a,b\n#DIV/0!,2\n3,4\n5,6\n", []string{"line 2", "#DIV/0!"}},
		"last formula error":  {"a,b\n3,4\n5,6\n#REF!,#REF!\n", []string{"line 4", "#REF!"}},
		"open quote":          {"a,label\n1,cat\n2,\"dog\n3,cat\n", []string{"line 3", "quotation"}},
		"two marks":           {"a;b\n1,5;2\n2.5;3\n", []string{"line 3", "decimal mark"}},
		"thousands":           {"a;b\n1,500;2\n2,250;3\n", []string{"1,500", "--decimal"}},
		"two label columns":   {"label,class,a\n1,2,3\n4,5,6\n", []string{`"label", "class"`, "--label"}},
		"prices":              {"a,price\n1,$2.50\n2,$3.10\n", []string{"$2.50", "--ignore"}},
		"header or values":    {"0,1,2\n7,9,4\n8,3,6\n", []string{"line 1", "--header"}},
		"years":               {"town,2019,2020,2021\nUlm,5,6,9\nUlm,7,3,4\n", []string{"line 1", "--header"}},
		"commas for both":     {"a,b,c\n1,5,2,25,3,5\n4,5,6,75,7,5\n", []string{"3 names", "6 cells", "decimal commas"}},
		"wavelengths":         {"400,410,420,430,440,450,460,470\n.1,.3,.2,.5,.4,.1,.2,.3\n", []string{"--header"}},
		"label at each end":   {strings.ReplaceAll(rows("L,P-L", nil), ",0-", ","), []string{"--label first"}},
		"label or feature":    {"5.1,3.5,0\n4.9,3.1,1\n6.2,2.2,1\n5.5,2.5,2\n", []string{"--label last"}},
		"index or label":      {rows("I,P", nil), []string{"--ignore 1", "--label 1"}},
		"unknown split":       {"a,split\n1,train\n2,other\n", []string{"line 3", "other"}},
		"Windows-1252 label":  {"label,a\ncaf\xe9,1\ntea,2\n", []string{"caf", "UTF-8"}},
		"Windows-1252 space":  {"a;b\n1;2\n3;4\n1\xa0000;2\n", []string{"line 4", "UTF-8"}},
		"UTF-16 with no mark": {"1\x00,\x002\x00", []string{"UTF-8"}},
		"short row of bits":   {"0110\n1001\n011\n1111\n", []string{"line 3", "3 values"}},
		"header only":         {"a,b,c\n", []string{"no rows of numbers"}},
	} {
		t.Run(name, func(t *testing.T) {
			path := save(t, c.text)
			wantError(t, path, Options{}, append(c.pieces, path)...)
		})
	}
}

func TestOptionsSettleText(t *testing.T) {
	for name, c := range map[string]struct {
		text   string
		opts   Options
		want   []float64
		labels []int
	}{
		"decimal comma":   {"a;b\n1,500;2\n", Options{Decimal: ","}, []float64{1.5, 2}, nil},
		"thousands":       {"a;b\n1,500;2\n", Options{Decimal: "."}, []float64{1500, 2}, nil},
		"mark seen later": {"a;b\n1.500;2\n1 250,5;−0,5\n", Options{}, []float64{1500, 2, 1250.5, -0.5}, nil},
		"truth":           {"a,b\nTRUE,False\n", Options{}, []float64{1, 0}, nil},
		"header":          {"0,1,2\n7,9,4\n", Options{Header: "yes"}, []float64{7, 9, 4}, nil},
		"no header":       {"0,1,2\n7,9,4\n", Options{Header: "no"}, []float64{0, 1, 2, 7, 9, 4}, nil},
		"skip":            {"1,2,3\n4,5\n", Options{Skip: 1}, []float64{4, 5}, nil},
		"separator":       {"4:5\n", Options{Separator: ":"}, []float64{4, 5}, nil},
		"label by name":   {"a,b,c\n1,2,3\n", Options{Label: "B"}, []float64{1, 3}, []int{2}},
		"label by number": {"5,2,3\n", Options{Label: "3", Ignore: []string{"1"}}, []float64{2}, []int{3}},
		"label first":     {",a,b\n0,7,3\n", Options{Label: "first"}, []float64{3}, []int{7}},
		"no labels":       {"label,b\n1,2\n", Options{Ignore: []string{"label"}}, []float64{2}, nil},
		"coordinates":     {"x,y\n1,2\n", Options{}, []float64{1, 2}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			c.opts.Scale = "-2048:2048"
			data := open(t, save(t, c.text), c.opts)
			wantValues(t, convert(data.Train.X.Data, func(v float32) float32 { return v*4096 - 2048 }), c.want...)
			if !slices.Equal(data.Train.Labels, c.labels) {
				t.Errorf("labels %v, want %v", data.Train.Labels, c.labels)
			}
		})
	}
}

func TestLabels(t *testing.T) {
	for _, c := range []struct {
		cells, classes []string
		want           []int
	}{
		{[]string{"dog", "café", "", "cafe\u0301", "NA", " dog "}, []string{"café", "dog"}, []int{1, 0, -1, 0, -1, 1}},
		{[]string{"<b>", `"a,b"`, "=1+1", "#1"}, []string{"#1", "<b>", "=1+1", "a,b"}, []int{1, 3, 2, 0}},
		{[]string{"good", "poor", "average"}, []string{"average", "good", "poor"}, []int{1, 2, 0}},
		{[]string{"c10", "c2", "c10"}, []string{"c2", "c10"}, []int{1, 0, 1}},
		{[]string{"2", "-1", "0"}, []string{"0", "1", "2"}, []int{2, -1, 0}},
		{[]string{"1", "-1", "+1"}, []string{"-1", "1"}, []int{1, 0, 1}},
		{[]string{"2024", "1999"}, []string{"1999", "2024"}, []int{1, 0}},
	} {
		set := open(t, save(t, "label,a,b\n"+strings.Join(c.cells, ",0.5,0.25\n")+",0.5,0.25\n"), Options{}).Train
		if !slices.Equal(set.Labels, c.want) || !slices.Equal(set.Classes, c.classes) {
			t.Errorf("%q: labels %v of %q, want %v of %q", c.cells, set.Labels, set.Classes, c.want, c.classes)
		}
	}
}

func TestLikelySlipsInLabelsAreNoted(t *testing.T) {
	wantNote(t, open(t, save(t, "label,a\ncat,.1\nCat.,.2\n"), Options{}), `"Cat.", "cat" differ only`)
	wantNote(t, open(t, save(t, "label,a\n1,.1\n2,.2\n3,.3\nabout 4,.4\n"), Options{}), `not "about 4"`)
}

func TestUsageColumnDividesRows(t *testing.T) {
	data := open(t, save(t, "emotion,pixels,Usage\n"+
		"0,10 0 0 0,PrivateTest\n1,20 0 0 0,Training\n2,30 0 0 0,PublicTest\n3,40 0 0 0,Training\n4,50 0 0 0,PrivateTest\n"),
		Options{Scale: "0:100", Shape: "2x2"})
	for set, labels := range map[*dataset.Set][]int{data.Train: {1, 3}, data.Valid: {2}, data.Test: {0, 4}} {
		if !slices.Equal(set.Labels, labels) {
			t.Fatalf("labels %v, want %v", set.Labels, labels)
		}
		for i, label := range labels {
			wantValues(t, set.X.Row(i), float64(label+1)/10, 0, 0, 0)
		}
	}
}

// Any table of fractions reads back as itself in any dialect.
func TestTablesRoundTrip(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		width := rapid.IntRange(2, 9).Draw(rt, "width")
		table := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(1, 9999), width, width), 1, 6).Draw(rt, "table")
		dialect := rapid.SampledFrom([]string{",.", ";.", ";,", "\t.", "\t,", " .", "|."}).Draw(rt, "dialect")
		lines := []string{strings.ReplaceAll(series(width, "f%d", 1), ",", dialect[:1])}
		var want []float64
		for _, row := range table {
			lines = append(lines, strings.Join(convert(row, func(v int) string { return fmt.Sprintf("0%s%04d", dialect[1:], v) }), dialect[:1]))
			want = append(want, convert(row, func(v int) float64 { return float64(v) / 1e4 })...)
		}
		data := open(t, save(t, strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(rt, "newline"))), Options{})
		wantValues(t, data.Train.X.Data, want...)
	})
}
