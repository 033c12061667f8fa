package load

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

func npz(arrays files) string {
	return zipOf(lo.MapKeys(arrays, func(_, name string) string { return name + ".npy" }))
}

func matElement(kind uint32, data string) string {
	return pack(binary.LittleEndian, kind, uint32(len(data))) + data + strings.Repeat("\x00", -len(data)&7)
}

func matVariable(name string, class uint32, content string, dims ...int32) string {
	return matElement(miMatrix, matElement(6, pack(binary.LittleEndian, class, uint32(0)))+
		matElement(5, pack(binary.LittleEndian, dims))+matElement(1, name)+content)
}

func matBytes(name string, values []byte, dims ...int32) string {
	return matVariable(name, mxDouble, matElement(2, string(values)), dims...)
}

func matCompressed(variable string) string {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	_, _ = w.Write([]byte(variable))
	_ = w.Close()
	return pack(binary.LittleEndian, uint32(miCompressed), uint32(out.Len())) + out.String()
}

func mat(variables ...string) string {
	return "MATLAB 5.0 MAT-file" + strings.Repeat(" ", 105) + "\x00\x01IM" + strings.Join(variables, "")
}

var (
	idxImages = idx(8, greys(), count, 8, 8)
	idxLabels = idx(8, as[uint8](digits), count)
	npyImages = npy("|u1", "12, 8, 8", false, greys())
	npyLabels = npy("<i8", "12,", false, as[int64](digits))
	matImages = matBytes("X", reordered(func(i, y, x int) int { return y + 8*x + pixels*i }), 8, 8, count)
	matLabels = matBytes("y", as[uint8](digits), 1, count)
	matStruct = matVariable("s", mxStruct, matElement(5, "\x02\x00\x00\x00")+matElement(1, "X\x00y\x00")+
		matBytes("", greys(), pixels, count)+matBytes("", as[uint8](digits), count, 1), 1, 1)
)

func TestSavedFormsOfOneArray(t *testing.T) {
	firstFastest := reordered(func(i, y, x int) int { return i + count*(y+8*x) })
	var colour, withLabel []byte
	for k, v := range greys() {
		colour, withLabel = append(colour, v, v, v), append(withLabel, v)
		if k%pixels == pixels-1 {
			withLabel = append(withLabel, byte(digits[k/pixels]))
		}
	}
	hot := make([]float32, count*10)
	for i, label := range digits {
		hot[10*i+label] = 1
	}
	for name, content := range map[string]string{
		"IDX gzipped":       gzipped(idxImages),
		"IDX int16":         idx(0x0b, as[int16](greys()), count, 8, 8),
		"IDX int32":         idx(0x0c, as[int32](greys()), count, pixels),
		"IDX float32":       idx(0x0d, as[float32](greys()), count, 8, 8),
		"IDX float64":       idx(0x0e, convert(greys(), func(v byte) float64 { return float64(v) / 255 }), count, 8, 8),
		"IDX signed":        idx(0x09, convert(greys(), func(v byte) int8 { return int8(int(v) - 128) }), count, 8, 8),
		"npy":               npyImages,
		"npy big-endian":    npy(">u2", "12, 64", false, as[uint16](greys())),
		"npy Fortran":       npy("<f8", "12, 8, 8", true, as[float64](firstFastest)),
		"npy Python 2":      npy("|u1", "12L, 8L, 8L", false, greys()),
		"npy channel first": npy("|u1", "12, 1, 8, 8", false, greys()),
		"npy colour":        npy("|u1", "12, 8, 8, 3", false, colour),
		"MAT H×W×N":         mat(matImages),
		"MAT N×H×W":         mat(matBytes("a", firstFastest, count, 8, 8)),
	} {
		t.Run(name, func(t *testing.T) { wantImages(t, open(t, save(t, content), Options{}).Train, nil) })
	}
	for name, content := range map[string]string{
		"npy with label column": npy("|u1", "12, 65", false, withLabel),
		"npz unnamed":           npz(files{"arr_0": npyImages, "arr_1": npyLabels}),
		"npz one-hot":           npz(files{"X": npyImages, "Y": npy("<f4", "12, 10", false, hot)}),
		"npz with extras":       npz(files{"data": npyImages, "target": npyLabels, "mean": npy("|u1", "2, 2", false, []byte{1, 2, 3, 4}), "meta": npy("|O", "", false, []byte{})}),
		"npz gzipped":           gzipped(npz(files{"images": npyImages, "labels": npyLabels})),
		"MAT compressed":        mat(matCompressed(matImages), matCompressed(matLabels)),
		"MAT in columns":        mat(matBytes("data", greys(), pixels, count), matLabels),
		"MAT struct":            mat(matStruct),
	} {
		t.Run(name, func(t *testing.T) { wantImages(t, open(t, save(t, content), Options{}).Train, digits) })
	}
}

func TestTextLabelsInArrays(t *testing.T) {
	cell := func(text string) string {
		return matVariable("", mxChar, matElement(miUTF8, text), 1, int32(len([]rune(text))))
	}
	values := matBytes("X", []byte{1, 2, 3, 4, 5, 6}, 2, 3)
	for name, content := range map[string]string{
		"npz":       npz(files{"X": npy("|u1", "2, 1", false, []byte{1, 2}), "y": npy("<U3", "2,", false, []rune("öx\x00cat"))}),
		"MAT cells": mat(values, matVariable("labels", mxCell, cell("öx")+cell("cat"), 2, 1)),
		"MAT chars": mat(values, matVariable("labels", mxChar, matElement(miUTF8, "öcxa t"), 2, 3)),
	} {
		set := open(t, save(t, content), Options{}).Train
		if !slices.Equal(set.Labels, []int{1, 0}) || !slices.Equal(set.Classes, []string{"cat", "öx"}) {
			t.Errorf("%s: labels %v of %q", name, set.Labels, set.Classes)
		}
	}
}

func TestLabelsBesideImages(t *testing.T) {
	wrong := idx(8, make([]byte, count), count)
	turned := idx(8, reordered(func(i, y, x int) int { return pixels*i + 8*x + y }), count, 8, 8)
	for images, folder := range map[string]files{
		"train-images-idx3-ubyte.gz": {"train-images-idx3-ubyte.gz": gzipped(idxImages), "train-labels-idx1-ubyte": idxLabels,
			"train-labels-idx1-ubyte.gz": gzipped(idxLabels), "t10k-images-idx3-ubyte": idxImages, "t10k-labels-idx1-ubyte": wrong},
		"emnist-digits-train-images-idx3-ubyte": {"emnist-digits-train-images-idx3-ubyte": turned, "emnist-digits-train-labels-idx1-ubyte": idxLabels},
		"X_train.npy":                           {"X_train.npy": npyImages, "y_train.npy": npyLabels, "y_test.npy": npyImages, "labels_train.txt": "zero", "README": "12 digits"},
	} {
		dir := folder.save(t)
		wantImages(t, open(t, filepath.Join(dir, images), Options{}).Train, digits)
		whole := open(t, dir, Options{})
		wantImages(t, whole.Train, digits)
		if _, ok := folder["t10k-images-idx3-ubyte"]; ok {
			wantImages(t, whole.Test, make([]int, count))
		}
	}
	wantImages(t, open(t, save(t, idxImages), Options{Label: save(t, npyLabels)}).Train, digits)
	dir := files{"images.idx": idxImages, "labels.idx": idx(8, []byte{1, 2, 3}, 3)}.save(t)
	wantError(t, filepath.Join(dir, "images.idx"), Options{}, "12 examples", "3 labels")
	wantError(t, filepath.Join(dir, "labels.idx"), Options{}, "labels only")
}

func TestBrokenOrAmbiguousArrays(t *testing.T) {
	damagedGzip := []byte(gzipped(idxImages))
	damagedGzip[len(damagedGzip)-6]++ // the checksum
	for content, piece := range map[string]string{
		"":                               "empty",
		"<!DOCTYPE html><p>404":          "HTML page",
		"\x80\x04\x95":                   "pickle",
		"\x01\x02\x03\x04":               "unknown format",
		idxImages[:700]:                  "700 bytes, not 784",
		idxImages + "x":                  "longer",
		gzipped(idxImages + "x"):         "longer",
		gzipped(idxImages)[:200]:         "cut short",
		string(damagedGzip):              "checksum",
		mat(matImages)[:300]:             "shorter",
		mat(matBytes("a", nil, 9, 9)):    "needs 81 values",
		idx(8, []byte{}, 0, 8, 8):        "no examples",
		npy("<c8", "1,", false, 1i):      "c8",
		npy("|O", "2,", false, []byte{}): "pickled",
		npy("<f8", "2, 1", false, []float64{1, math.Inf(1)}):            "value 1 of example 2",
		npy("|u1", "8, 8, 12", false, greys()):                          "--examples",
		npz(files{"a": npyImages, "b": npyImages}):                      "--array",
		npz(files{"x": npyImages, "y": npyLabels, "labels": npyLabels}): "--label",
	} {
		path := save(t, content)
		wantError(t, path, Options{}, path, piece)
	}
}

func TestFalseHeadersAllocateNothing(t *testing.T) {
	const huge = 1 << 30
	for name, content := range map[string]string{
		"IDX":            idx(8, greys(), huge/pixels, 8, 8),
		"IDX overflow":   idx(8, greys(), math.MaxUint32, math.MaxUint32, math.MaxUint32),
		"IDX gzipped":    gzipped(idx(8, greys(), huge/pixels, 8, 8)),
		"npy":            npy("<f4", "1000000, 256", false, greys()),
		"npy header":     "\x93NUMPY\x02\x00\xff\xff\xff\x7f{",
		"npz":            npz(files{"x": npy("<f4", "1000000, 256", false, greys())}),
		"MAT":            mat(pack(binary.LittleEndian, uint32(miMatrix), uint32(huge))),
		"MAT compressed": mat(matCompressed(pack(binary.LittleEndian, uint32(miMatrix), uint32(huge)))),
		"PGM":            "P5 30000 30000 255\nabc",
		"PNG":            pngClaiming(15000, 15000),
	} {
		path := save(t, content)
		if used := allocated(func() { wantError(t, path, Options{}, "header") }); used > 2<<20 {
			t.Errorf("%s: allocated %d bytes", name, used)
		}
	}
}

func TestLimitOnUnpackedSize(t *testing.T) {
	zeros := make([]byte, 16<<20)
	for name, content := range map[string]string{
		"IDX": gzipped(idx(8, zeros, 1<<18, 8, 8)),
		"npz": npz(files{"x": npy("|u1", "262144, 8, 8", false, zeros)}),
		"MAT": mat(matCompressed(matBytes("x", zeros, 1<<18, 8, 8))),
		"CSV": gzipped(strings.Repeat("0,0,0,0\n", 2<<20)),
	} {
		path := save(t, content)
		if used := allocated(func() { wantError(t, path, Options{MaxGiB: 0.01}, "limit of 0.01 GiB", "--max-gib") }); used > 2<<20 {
			t.Errorf("%s: allocated %d bytes", name, used)
		}
	}
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestHalfFloats(t *testing.T) {
	data := open(t, save(t, npy("<f2", "1, 3", false, []uint16{0x3c00, 0xc100, 0})), Options{Scale: "-5:5"})
	wantValues(t, data.Train.X.Data, .6, .25, .5)
}

func TestShapeOptions(t *testing.T) {
	flat := save(t, npy("|u1", "1, 6", false, []byte{0, 1, 2, 3, 4, 5}))
	images := save(t, npy("|u1", "1, 2, 3", false, []byte{0, 1, 2, 3, 4, 5}))
	for _, c := range []struct {
		path  string
		opts  Options
		shape dataset.Shape
		want  []float64
	}{
		{flat, Options{}, dataset.Shape{}, []float64{0, .2, .4, .6, .8, 1}},
		{flat, Options{Shape: "signal", Resize: "1x2"}, dataset.Shape{Height: 1, Width: 2}, []float64{.2, .8}},
		{flat, Options{Shape: "2x3", Transpose: true}, dataset.Shape{Height: 2, Width: 3}, []float64{0, .4, .8, .2, .6, 1}},
		{flat, Options{Examples: "last"}, dataset.Shape{}, []float64{0, .2, .4, .6, .8, 1}},
		{images, Options{Transpose: true}, dataset.Shape{Height: 3, Width: 2}, []float64{0, .6, .2, .8, .4, 1}},
		{images, Options{Resize: "1x2"}, dataset.Shape{Height: 1, Width: 2}, []float64{1.1 / 3, 1.9 / 3}},
	} {
		c.opts.Scale = "0:5"
		set := open(t, c.path, c.opts).Train
		if set.Shape != c.shape {
			t.Errorf("%+v: shape %v, want %v", c.opts, set.Shape, c.shape)
		}
		wantValues(t, set.X.Data, c.want...)
	}
	wantError(t, flat, Options{Shape: "2x2"}, "needs 4", "are 6")
	wantError(t, flat, Options{Shape: "big"}, "--shape", "big")
	wantError(t, flat, Options{Scale: "5:1"}, "--scale")
	wantError(t, flat, Options{Resize: "2x2"}, "--shape")
	wantError(t, flat, Options{Fold: 2}, "--fold does not apply")
}

func TestSplitsAreScaledAlike(t *testing.T) {
	signals := func(values ...float32) string { return npy("<f4", "1, 1, 3", false, values) }
	data := open(t, save(t, npz(files{"x_train": signals(-10, 0, 30), "x_test": signals(0, 10, 40)})), Options{})
	wantValues(t, data.Train.X.Data, 0, .25, 1)
	wantValues(t, data.Test.X.Data, .25, .5, 1.25)
	wantValues(t, append(data.Low, data.High...), -10, -10, -10, 30, 30, 30)
	wantNote(t, data, "outside the range")

	wantError(t, save(t, npz(files{"x_train": signals(0, 9, 255), "x_test": signals(0, .5, 1)})), Options{}, "one unit")
	wantError(t, save(t, npz(files{"x_train": signals(0, .5, 1), "x_test": signals(0, 9, 255)})), Options{}, "one unit")

	data = open(t, files{"train.csv": "kg,cm,class\n50,150,b\n90,200,c\n", "test.csv": "kg,cm,class\n60,160,a\n", "sample_submission.csv": "id,y\n1,0\n"}.save(t), Options{})
	wantValues(t, data.Test.X.Data, .25, .2)
	if !slices.Equal(data.Train.Labels, []int{1, 2}) || !slices.Equal(data.Test.Labels, []int{0}) {
		t.Errorf("labels %v and %v are not numbered alike", data.Train.Labels, data.Test.Labels)
	}
}
