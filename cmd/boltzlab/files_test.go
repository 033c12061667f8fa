package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/export"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// A member of an archive is a name and a content, which for a link is "-> TARGET".
type member [2]string

func grey(level int) string { return fmt.Sprintf("P2 2 1 255 %d 255\n", level) }

func writeArchives(members ...member) {
	var zipped, tarred bytes.Buffer
	z, t := zip.NewWriter(&zipped), tar.NewWriter(&tarred)
	for _, m := range members {
		header := &zip.FileHeader{Name: m[0], NonUTF8: true}
		content, link := strings.CutPrefix(m[1], "-> ")
		if link {
			header.SetMode(fs.ModeSymlink)
			must(0, t.WriteHeader(&tar.Header{Name: m[0], Typeflag: tar.TypeSymlink, Linkname: content}))
		} else {
			must(0, t.WriteHeader(&tar.Header{Name: m[0], Size: int64(len(content))}))
			must(t.Write([]byte(content)))
		}
		must(must(z.CreateHeader(header)).Write([]byte(content)))
	}
	_, _ = z.Close(), t.Close()
	writeFile("a.zip", zipped.String())
	writeFile("a.tar", tarred.String())
}

func TestAnArchiveReadsAsItsUnpackedFolder(t *testing.T) {
	stackShell(t)
	writeArchives(
		member{"BMX/a/1.pgm", grey(9)}, member{"BMX/a/1.pgm", grey(51)}, member{"BMX/b/2.pgm", "-> ../a/1.pgm"}, member{"BMX/b/3.pgm", grey(102)},
		member{"BMX/.venv/python", "-> /usr/bin/python"}, member{"BMX/mean.npy", string(must(os.ReadFile("bars.npy")))})
	for _, path := range []string{"a.zip", "a.tar"} {
		set := must(load.Open(path, load.Options{})).Train
		if !slices.Equal(set.X.Data, []float32{0.2, 1, 0.2, 1, 0.4, 1}) || !slices.Equal(set.Labels, []int{0, 1, 1}) {
			t.Errorf("%s: read %v with the labels %v", path, set.X.Data, set.Labels)
		}
	}
	writeArchives(member{"Hund/1.pgm", grey(1)}, member{"V\x94gel/1.pgm", grey(2)})
	if classes := must(load.Open("a.zip", load.Options{})).Train.Classes; !slices.Equal(classes, []string{"Hund", "Vögel"}) {
		t.Errorf("the classes are %q", classes)
	}
	writeArchives(member{"a/1.pgm", grey(1)}, member{"b/1.pgm", "-> ../../elsewhere.pgm"})
	fails(t, "inspect a.zip", `"b/1.pgm" is a link`)
	fails(t, "inspect a.tar", `"b/1.pgm" is a link`)
}

func TestLIBSVMFeaturesStandWhereTheyBelong(t *testing.T) {
	stackShell(t)
	must(0, os.Mkdir("splits", 0o755))
	writeFile("splits/train.svm", "0 0:1 3:1\n1 1:1 2:1\n")
	writeFile("splits/test.svm", "1.000000e+00 1:1 2:1\n")
	writeFile("said.svm", "# Column indices are zero-based\n1 1:1 2:1\n")
	writeFile("unsaid.svm", "1 1:1 3:1\n")
	succeed(t, "train rbm splits --hidden 2 --epochs 1 --out m.safetensors")
	coding := must(rbm.Load("m.safetensors")).Origin.Coding
	for name, set := range map[string]*dataset.Set{
		"a test split": must(load.Open("splits", load.Options{})).Test,
		"a heading":    must(load.Open("said.svm", load.Options{Shape: "2x2"})).Train,
		"the option":   must(load.Open("splits/test.svm", load.Options{Shape: "2x2", Base: "0"})).Train,
		"a model":      must(load.OpenFor(coding, "splits/test.svm", load.Options{})).Train,
	} {
		if !slices.Equal(set.X.Data, []float32{0, 1, 1, 0}) {
			t.Errorf("by %s: read %v", name, set.X.Data)
		}
	}
	fails(t, "inspect unsaid.svm --shape 2x2", "--base 0 or --base 1")
}

func TestEmptyLabelsAreUnlabelled(t *testing.T) {
	stackShell(t)
	must(0, export.Array("tall.npy", matrix.NewRandom(1).Uniform(4, 2).Data, 4, 2))
	must(0, export.Array("near.npy", matrix.NewRandom(1).Uniform(4, 3).Data, 4, 3))
	for _, text := range []string{"id,label\n0,1\n1,\n2,0\n3,1\n", "label;id;note;\n1;1;a;\n;2;b;\n0;3;c;\n1;4;d;\n", ",0\n0,1\n1,\n2,0\n3,1\n", "1\n\n0\n1\n", "label\n1\nNA\n\n0\n1\n\n", "0\n1.0\n\"\"\n0.0\n1.0\n"} {
		writeFile("labels.txt", text)
		if got := must(load.Open("tall.npy", load.Options{Label: "labels.txt"})).Train.Labels; !slices.Equal(got, []int{1, -1, 0, 1}) {
			t.Errorf("%q: the labels are %v", text, got)
		}
	}
	writeFile("labels.txt", "1\n\n0\n1\n")
	fails(t, "inspect near.npy --label labels.txt", "blank lines")
}

func TestFilesThatAreNoTableOfExamplesAreExplained(t *testing.T) {
	stackShell(t)
	writeFile("ratings.csv", "userId,movie_id,rating\n1,7,5\n1,8,3\n2,7,4\n2,9,1\n")
	fails(t, "inspect ratings.csv", "pivot")
	writeTable("packed.csv", "", 5, 32, func(i, j int) float64 { return float64(i * j) })
	fails(t, "inspect packed.csv --label none --shape 16x16", "256 packed bits")
}

func TestOneGridGetsItsVariogramAndNoVerdict(t *testing.T) {
	stackShell(t)
	writeTable("grid.csv", "", 64, 64, func(i, j int) float64 { return 0.5 + float64(3*i-2*j) }) // a tilted plane
	fails(t, "locality grid.csv --header no", "--shape field")
	succeed(t, "locality grid.csv --header no --shape field --out v.csv")
	for d, row := range readCSV("v.csv")[1:] {
		down, across := must(strconv.ParseFloat(row[1], 64)), must(strconv.ParseFloat(row[2], 64))
		if math.Abs(down-float64(9*d*d)) > 0.01 || math.Abs(across-float64(4*d*d)) > 0.01 {
			t.Errorf("at distance %d the variogram is %g down and %g across", d, down, across)
		}
	}
	writeTable("wide.csv", "", 6, 9, func(i, j int) float64 { return 0.5 + float64(3*i-2*j) })
	if said := succeed(t, "locality wide.csv --header no --shape field --transpose --out v.csv"); readCSV("v.csv")[2][1][0] != '4' && !strings.HasPrefix(readCSV("v.csv")[2][1], "3.9999") {
		t.Errorf("turned, the plane falls by 2 a row: %s", said)
	}
}

func TestWordsAreOneClassInAnyCaseAndCodesAreNot(t *testing.T) {
	stackShell(t)
	writeFile("t.csv", "x,class\n1.5,tulip\n2,Tulip\n3,tulip.\n4,tulip\n5,Aa\n6,aa\n7,AABB\n8,AaBb\n")
	if got := must(load.Open("t.csv", load.Options{})).Train.Classes; !slices.Equal(got, []string{"AABB", "Aa", "AaBb", "aa", "tulip"}) {
		t.Errorf("the classes are %q", got)
	}
}
