package load

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

// BenchmarkOpen reads MNIST's training images, once and ten times over, from each
// format. B/op counts every allocation, so it bounds the peak from above.
func BenchmarkOpen(b *testing.B) {
	mnist, err := dataset.MNIST()
	if err != nil {
		b.Fatal(err)
	}
	raw := convert(mnist.Train.X.Data, func(v float32) byte { return byte(255*v + 0.5) })
	var text []byte
	for i, v := range raw {
		text = append(strconv.AppendInt(text, int64(v), 10), ',')
		if i%784 == 783 {
			text[len(text)-1] = '\n'
		}
	}
	for _, times := range []int{1, 10} {
		n := 60000 * times
		variable := matVariable("x", 9, pack(binary.LittleEndian, uint32(2), uint32(784*n)), 28, 28, int32(n))
		for _, format := range []struct {
			name, header string
			body         []byte
		}{
			{"IDX", idx(8, []byte{}, uint32(n), 28, 28), raw},
			{"npy", npy("|u1", fmt.Sprint(n, ", 28, 28"), false, []byte{}), raw},
			{"MAT", mat(pack(binary.LittleEndian, uint32(miMatrix), uint32(len(variable)-8+784*n)) + variable[8:]), raw},
			{"CSV", series(784, "pixel%d", 0) + "\n", text},
		} {
			b.Run(fmt.Sprintf("%s/rows=%d", format.name, n), func(b *testing.B) {
				path := saveRepeated(b, format.header, format.body, times)
				b.ReportAllocs()
				for b.Loop() {
					if data, err := Open(path, Options{}); err != nil || data.Train.Len() != n {
						b.Fatal(data, err)
					}
				}
			})
		}
	}
}

func saveRepeated(b *testing.B, header string, body []byte, times int) string {
	b.Helper()
	file, err := os.Create(filepath.Join(b.TempDir(), "file"))
	if err != nil {
		b.Fatal(err)
	}
	out := bufio.NewWriter(file) // it keeps the first error for Flush
	_, _ = out.WriteString(header)
	for range times {
		_, _ = out.Write(body)
	}
	if err := errors.Join(out.Flush(), file.Close()); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}
