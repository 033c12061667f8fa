package load

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// The tests save one small data set in many forms: twelve 8×8 images with labels.
const (
	count  = 12
	pixels = 64
)

var digits = []int{3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 0}

func grey(i, j int) int {
	if j == 0 || j == pixels-1 {
		return 0 // the corners are background
	}
	return (37*i + 11*j*j + 5*j) % 256
}

func greys() []byte {
	var all []byte
	for k := range count * pixels {
		all = append(all, byte(grey(k/pixels, k%pixels)))
	}
	return all
}

// files maps paths inside a folder to their content.
type files map[string]string

func (f files) save(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// save writes a file whose name says nothing of its format.
func save(t testing.TB, content string) string {
	t.Helper()
	return filepath.Join(files{"file": content}.save(t), "file")
}

func open(t *testing.T, path string, opts Options) *Data {
	t.Helper()
	data, err := Open(path, opts)
	if err != nil {
		t.Fatal(err)
	}
	data.UseFlags()
	return data
}

func wantError(t *testing.T, path string, opts Options, pieces ...string) {
	t.Helper()
	data, err := Open(path, opts)
	if err == nil {
		t.Fatalf("no error; read\n%v", data.Facts())
	}
	for _, piece := range pieces {
		if !strings.Contains(WithFlags(err), piece) {
			t.Errorf("error %q lacks %q", err, piece)
		}
	}
}

func wantNote(t *testing.T, data *Data, piece string) {
	t.Helper()
	if !strings.Contains(strings.Join(data.Notes, "\n"), piece) {
		t.Errorf("notes %q lack %q", data.Notes, piece)
	}
}

func wantValues(t *testing.T, got []float32, want ...float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d values, want %d", len(got), len(want))
	}
	for i := range got {
		if !(math.Abs(float64(got[i])-want[i]) < 1e-4) {
			t.Fatalf("value %d is %g, want %g", i, got[i], want[i])
		}
	}
}

// wantImages checks that set is the twelve images, with the given labels.
func wantImages(t *testing.T, set *dataset.Set, labels []int) {
	t.Helper()
	if set.Shape != (dataset.Shape{Height: 8, Width: 8}) {
		t.Fatalf("shape %v with %d features, want 8×8", set.Shape, set.X.Cols)
	}
	wantValues(t, set.X.Data, convert(greys(), func(b byte) float64 { return float64(b) / 255 })...)
	if !slices.Equal(set.Labels, labels) {
		t.Errorf("labels %v, want %v", set.Labels, labels)
	}
}

func as[T int8 | uint8 | int16 | uint16 | int32 | int64 | float32 | float64, S byte | int](values []S) []T {
	return convert(values, func(v S) T { return T(v) })
}

func pack(order binary.ByteOrder, values ...any) string {
	var out []byte
	for _, v := range values {
		var err error
		if out, err = binary.Append(out, order, v); err != nil {
			panic(err)
		}
	}
	return string(out)
}

func gzipped(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return out.String()
}

func idx(code byte, values any, dims ...uint32) string {
	return pack(binary.BigEndian, []byte{0, 0, code, byte(len(dims))}, dims, values)
}

func npy(descr, shape string, fortran bool, values any) string {
	var order binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		order = binary.BigEndian
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", descr, map[bool]string{true: "True", false: "False"}[fortran], shape)
	return "\x93NUMPY\x01\x00" + pack(binary.LittleEndian, uint16(len(header))) + header + pack(order, values)
}

// reordered returns the twelve images with the value for (example, row, column)
// at the position that place gives.
func reordered(place func(i, y, x int) int) []byte {
	out := make([]byte, count*pixels)
	for k, v := range greys() {
		out[place(k/pixels, k%pixels/8, k%8)] = v
	}
	return out
}

func TestAProgramIsAdvisedInGoAndACommandInFlags(t *testing.T) {
	path := filepath.Join(t.TempDir(), "{Label x} --shape.csv") // a user's text is no option
	if err := os.WriteFile(path, []byte("a,price\n1,$2\n3,$4\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	_, err := Open(path, Options{})
	for text, want := range map[string]string{err.Error(): `with Ignore: []string{"price"}, make`, WithFlags(err): `with --ignore "price", make`} {
		if !strings.Contains(text, want) || !strings.HasPrefix(text, path) {
			t.Errorf("got %s, want %s", text, want)
		}
	}
}
