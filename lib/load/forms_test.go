package load

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/samber/lo"
	"pgregory.net/rapid"
)

// These are the forms in which other projects keep data for the same models.

func zipOf(content files) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(content)) {
		entry, _ := w.Create(name)
		_, _ = entry.Write([]byte(content[name]))
	}
	_ = w.Close()
	return out.String()
}

func tarOf(content files) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(content)) {
		_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content[name])), Mode: 0o644})
		_, _ = w.Write([]byte(content[name]))
	}
	_ = w.Close()
	return out.String()
}

// byColumn lists a table as MATLAB stores it.
func byColumn(table [][]byte) (values []byte) {
	for j := range table[0] {
		values = append(values, convert(table, func(row []byte) byte { return row[j] })...)
	}
	return values
}

func matSparse(name string, table [][]byte) string {
	var rows []int32
	var values []float64
	starts := []int32{0}
	for k, v := range byColumn(table) {
		if v != 0 {
			rows, values = append(rows, int32(k%len(table))), append(values, float64(v))
		}
		if (k+1)%len(table) == 0 {
			starts = append(starts, int32(len(rows)))
		}
	}
	le := binary.LittleEndian
	return matVariable(name, mxSparse, matElement(5, pack(le, rows))+matElement(5, pack(le, starts))+matElement(9, pack(le, values)), int32(len(table)), int32(len(table[0])))
}

func matTable(name string, table [][]byte) string {
	return matBytes(name, byColumn(table), int32(len(table)), int32(len(table[0])))
}

func lines[T any](rows []T, line func(i int, row T) string) (text string) {
	for i, row := range rows {
		text += line(i, row) + "\n"
	}
	return text
}

func spaced(row []byte) string { return strings.Trim(fmt.Sprintf("%d", row), "[]") }

// Any labelled table of bytes reads back as itself from every form.
func TestFormsRoundTrip(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		h, w := rapid.IntRange(2, 4).Draw(rt, "height"), rapid.IntRange(2, 4).Draw(rt, "width")
		value := rapid.OneOf(rapid.Just[byte](0), rapid.Byte())
		table := rapid.SliceOfN(rapid.SliceOfN(value, h*w, h*w), 4, 4).Draw(rt, "table")
		table[0][0] = 255
		labels := []int{0, 0, 1, 1}
		labelFile := save(t, lines(labels, func(_, label int) string { return strconv.Itoa(label) }))
		folder, cells := files{}, ""
		for i, row := range table {
			folder[fmt.Sprintf("set/%d/%d.pgm", labels[i], 8+i%2*2)] = fmt.Sprintf("P5 %d %d 255\n%s", w, h, row)
			cells += matTable("", slices.Collect(slices.Chunk(row, w)))
		}
		for name, c := range map[string]struct{ content, label string }{
			"spaces":        {lines(table, func(i int, row []byte) string { return fmt.Sprint(labels[i], " ", spaced(row)) }), first},
			"labels apart":  {lines(table, func(_ int, row []byte) string { return spaced(row) }), labelFile},
			"zip":           {zipOf(folder), ""},
			"tar":           {gzipped(tarOf(folder)), ""},
			"sparse":        {mat(matSparse("X", table)), labelFile},
			"cells":         {mat(matVariable("dat", mxCell, cells, 1, 4)), labelFile},
			"cells, 2 axes": {mat(matVariable("dat", mxCell, cells, 2, 2), matBytes("classlabels", []byte{0, 1}, 1, 2)), ""},
			"classes":       {mat(matTable("train1", table[2:]), matTable("train0", table[:2])), ""},
			"class axis":    {mat(matBytes("data", slices.Concat(table...), int32(h*w), 2, 2)), last},
			"batches":       {mat(matBytes("batchdata", slices.Concat(byColumn(table[:2]), byColumn(table[2:])), 2, int32(h*w), 2)), labelFile},
			"LIBSVM": {lines(table, func(i int, row []byte) string {
				pairs := convert(filter(lo.Range(h*w), func(j int) bool { return row[j] != 0 }), func(j int) string { return fmt.Sprintf(" %d:%d", j+1, row[j]) })
				return fmt.Sprint(labels[i], strings.Join(pairs, ""))
			}), ""},
		} {
			opts := Options{Shape: fmt.Sprint(h, "x", w), Scale: "0:255", Label: c.label}
			if oneOf(name, "sparse", "classes") {
				opts.Examples = first
			} else if oneOf(name, "spaces", "labels apart") {
				opts.Header = "no"
			} else if name == "LIBSVM" {
				opts.Base = "1"
			}
			data, err := Open(save(t, c.content), opts)
			if err != nil {
				rt.Fatalf("%s: %v", name, err)
			}
			got := convert(data.Train.X.Data, func(v float32) byte { return byte(255*v + 0.5) })
			if !slices.Equal(got, slices.Concat(table...)) || !slices.Equal(data.Train.Labels, labels) {
				rt.Fatalf("%s: read %v with labels %v", name, got, data.Train.Labels)
			}
		}
	})
}

// A table of zeros and ones is all features, however it is written.
func TestBinaryTablesRoundTrip(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		width := rapid.IntRange(8, 130).Draw(rt, "width")
		table := rapid.SliceOfN(rapid.SliceOfN(rapid.ByteMax(1), width, width), 2, 12).Draw(rt, "table")
		between := rapid.SampledFrom([]string{"", " ", ","}).Draw(rt, "separator")
		set := open(t, save(t, lines(table, func(_ int, row []byte) string { return strings.ReplaceAll(spaced(row), " ", between) })), Options{}).Train
		if !slices.Equal(set.X.Data, as[float32](slices.Concat(table...))) || set.Labels != nil {
			rt.Fatalf("read %v with labels %v", set.X.Data, set.Labels)
		}
	})
}

func TestLabelFiles(t *testing.T) {
	column := lines(digits, func(_, label int) string { return strconv.Itoa(label) })
	for name, content := range map[string]string{
		"plain": column, "Windows": "\ufeff" + strings.ReplaceAll(column, "\n", "\r\n\r\n"), "heading": "My digits\nZiffer\n" + column,
		"one line": strings.ReplaceAll(column, "\n", " "), "padded": strings.ReplaceAll(column, "\n", ";;\n"), "npy": npyLabels, "MAT": mat(matLabels),
		"pandas": ",0\n" + lines(digits, func(i, label int) string { return fmt.Sprint(i, ",", label) }),
		"Kaggle": "ImageId,Label\n" + lines(digits, func(i, label int) string { return fmt.Sprint(i+1, ",", label) }),
	} {
		t.Run(name, func(t *testing.T) {
			for _, examples := range []string{rows("P", nil), npyImages} {
				wantImages(t, open(t, save(t, examples), Options{Label: save(t, content)}).Train, digits)
			}
		})
	}
	wantError(t, save(t, rows("P", nil)), Options{Label: save(t, "1\n2\n")}, "12 examples", "2 labels")
	wantError(t, save(t, rows("P", nil)), Options{Label: save(t, rows("H", nil))}, "several values")
	wantError(t, save(t, rows("P", nil)), Options{Label: "y.txt"}, "y.txt", "no such file")
}

func TestOptionThatCannotApplyIsAnError(t *testing.T) {
	wantError(t, save(t, rows(`"[P]"`, nil)), Options{Label: first}, "--label")
	wantError(t, save(t, "0110\n1001\n"), Options{Label: last}, "--label")
	wantError(t, save(t, "1 1:2 2:3\n"), Options{Ignore: []string{"1"}}, "--ignore does not apply")
	wantError(t, save(t, npyImages), Options{Label: first}, "--label does not apply")
}

func TestStrayValueIsNamed(t *testing.T) {
	table := func(stray string) string {
		return strings.Replace(rows("P", func(v int) string { return strconv.Itoa(300 + v) }), ",353,", ","+stray+",", 1)
	}
	for _, stray := range []string{"-9999", "2.5e+06"} {
		wantError(t, save(t, table(stray)), Options{}, "value "+stray+" in example 2, feature 2", "300 to 555")
		wantNote(t, open(t, save(t, table(stray)), Options{Scale: "minmax"}), stray)
		wantNote(t, open(t, save(t, table(stray)), Options{Scale: "300:555"}), "1 of the 768")
	}
	open(t, save(t, table("600")), Options{})
	ages := "age,height\n" + lines(lo.Range(20), func(i, _ int) string { return fmt.Sprint(20+i, ".5,", 150+i) }) + "30,-999\n"
	wantNote(t, open(t, save(t, ages), Options{}), "-999 in example 21, feature 2")
}

func TestSmootherOrderIsPointedOut(t *testing.T) {
	mnist := open(t, "mnist", Options{Resize: "28x20"}).Test.Head(20)
	path := save(t, npy("<f4", "20, 560", false, mnist.X.Data))
	for opts, hinted := range map[*Options]bool{{Shape: "28x20"}: false, {Shape: "20x28"}: true, {Shape: "28x20", Transpose: true}: true, {Shape: "20x28", Transpose: true}: false} {
		if notes := strings.Join(open(t, path, *opts).Notes, " "); strings.Contains(notes, "--transpose") != hinted {
			t.Errorf("%+v: notes %q", *opts, notes)
		}
	}
}

func TestNoSplitIsDroppedInSilence(t *testing.T) {
	one := [][]byte{{1, 2, 3}, {4, 5, 200}}
	for _, variables := range [][]string{{"train0", "train1", "test0"}, {"traindata", "testdata"}} {
		if data := open(t, save(t, mat(convert(variables, func(name string) string { return matTable(name, one) })...)), Options{}); data.Test == nil {
			t.Errorf("%v: no test split in\n%v", variables, data.Facts())
		}
	}
	wantNote(t, open(t, save(t, mat(matTable("X", one), matTable("held_out", one))), Options{}), "held_out")
	wantNote(t, open(t, files{"train.csv": clean, "more/test.csv": clean}.save(t), Options{}), "more/test.csv")
	wantError(t, save(t, mat(matBytes("batchdata", make([]byte, 5*784*4), 5, 784, 4))), Options{}, "--shape 28x28")
}

func TestFilesListsWhatWasRead(t *testing.T) {
	dir := files{"x.npy": npyImages, "y.npy": npyLabels, "README": "hi"}.save(t)
	want := []string{filepath.Join(dir, "x.npy"), filepath.Join(dir, "y.npy")}
	for _, path := range []string{dir, want[0]} {
		if got := open(t, path, Options{}).Files; !slices.Equal(got, want) {
			t.Errorf("%s: files %q", path, got)
		}
	}
}
