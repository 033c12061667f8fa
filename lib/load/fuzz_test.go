package load

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
)

// fuzz checks that no content makes a reader panic, and that whatever it
// accepts is a well-formed data set.
func fuzz(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		r, err := newReader(Options{MaxGiB: 0.01})
		if err != nil {
			t.Fatal(err)
		}
		parts, err := r.readFile(newSource("file", int64(len(content)), inMemory([]byte(content))))
		if err != nil {
			return
		}
		data, err := r.assemble("file", parts)
		if err != nil {
			return
		}
		set := data.Train
		area := set.Shape.Height * set.Shape.Width
		if len(set.X.Data) == 0 || len(set.X.Data) != set.X.Rows*set.X.Cols || area != 0 && area != set.X.Cols || set.Labels != nil && len(set.Labels) != set.X.Rows {
			t.Fatalf("sizes disagree:\n%v", data.Facts())
		}
		for _, v := range set.X.Data {
			if !(v >= 0 && v <= 1) {
				t.Fatalf("value %g", v)
			}
		}
		for _, label := range set.Labels {
			if label < -1 || label >= len(set.Classes) {
				t.Fatalf("label %d of %d classes", label, len(set.Classes))
			}
		}
		if strings.ContainsAny(fmt.Sprint(data.Facts(), data.Notes), "\x1b\r") {
			t.Fatalf("control characters reach the terminal: %q %q", data.Facts(), data.Notes)
		}
	})
}

var (
	smallValues = []byte{0, 1, 2, 3, 200, 5}
	smallNPY    = npy("|u1", "2, 1, 3", false, smallValues)
	smallMAT    = matBytes("images", smallValues, 3, 1, 2)
)

func FuzzIDX(f *testing.F) {
	fuzz(f, idx(8, smallValues, 2, 3), gzipped(idx(0x0d, as[float32](smallValues), 1, 2, 3)))
}

func FuzzCSV(f *testing.F) {
	fuzz(f, "label,a,b\ncat,1,2\ndog,3,4.5\n", "Title\n\n;a;b\n0;1,5;2\n1;1.000,5;3%\nTotal;1;2\n", "sep=|\n0|1|2\n.5|.1|7\n",
		"emotion,pixels,Usage\n0,1 2 3 4,Training\n1,\"[5, 6, 7, 8]\",PublicTest\n", "# a y_1 y_2\n1e3 0 1\n2 1 0\n", "\xff\xfe1\x00\t\x002\x00")
}

func FuzzNumPy(f *testing.F) {
	fuzz(f, smallNPY, npy(">f2", "3,", true, smallValues), npz(files{"x": smallNPY, "y": npy("<U1", "2,", false, []rune("ab"))}))
}

func FuzzMAT(f *testing.F) {
	labels := matBytes("labs_ex", []byte{1, 2, 3}, 3, 1)
	text := matVariable("", mxChar, matElement(miUTF8, "a"), 1, 1)
	fuzz(f, mat(matCompressed(smallMAT)), mat(smallMAT, labels, matBytes("folds", []byte{1, 0, 3, 2, 0, 1}, 3, 2)),
		mat(matSparse("X", [][]byte{{0, 1}, {2, 0}})), mat(matVariable("c", mxCell, matTable("", [][]byte{{1, 2}, {3, 4}}), 1, 1)),
		mat(matBytes("train0", smallValues, 2, 3), matBytes("test1", smallValues, 2, 3)),
		mat(smallMAT, matVariable("y", mxCell, text+text, 2, 1)),
		mat(matVariable("s", mxStruct, matElement(5, "\x02\x00\x00\x00")+matElement(1, "X\x00")+smallMAT, 1, 1)))
}

func FuzzImage(f *testing.F) {
	fuzz(f, "P2 2 1 9 3 4", "P5\n#\n1 2 300\n\x00\x01\x01\x00", "P6 1 1 255 abc", dot(3), jpegOf(image.NewGray(image.Rect(0, 0, 2, 1)), 6))
}

func FuzzOrientation(f *testing.F) {
	f.Add([]byte("\xff\xd8\xff\xe1\x00\x1eExif\x00\x00" + exif(6)))
	f.Add([]byte("\x89PNG\r\n\x1a\n" + pngChunk("eXIf"+exif(3))))
	f.Fuzz(func(t *testing.T, file []byte) {
		if o := exifOrientation(file); o < 1 || o > 8 {
			t.Fatalf("orientation %d", o)
		}
	})
}

func FuzzLIBSVM(f *testing.F) {
	fuzz(f, "+1 1:0.5 3:2\n-1\n", "2 qid:1 0:1 7:1e3 # why\n", "0110\n1001\n")
}

func FuzzArchive(f *testing.F) {
	folder := files{"a/1.pgm": "P2 2 1 9 3 4", "b/1.pgm": "P2 2 1 9 1 4"}
	fuzz(f, zipOf(folder), tarOf(folder), tarOf(files{"train.csv": "1,2\n3,4.5\n", "x.npz": npz(files{"x": smallNPY})}))
}

func FuzzLabelFile(f *testing.F) {
	f.Add("label\ncat\ndog\n")
	f.Add(",0\n0;1\n1\t2\n")
	f.Fuzz(func(t *testing.T, content string) {
		r, _ := newReader(Options{})
		labels, err := r.textLabels(newSource("y", int64(len(content)), inMemory([]byte(content))), nil)
		if err == nil && slices.Contains(labels, "") {
			t.Fatalf("an empty label among %q", labels)
		}
	})
}
