package load

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/samber/lo"
)

// foreign lists the starts of files that are often mistaken for data we read.
var foreign = []struct {
	start *regexp.Regexp
	what  string
}{
	{regexp.MustCompile(`(?i)^\x{feff}?\s*<(!doctype html|html|head|body|!--)`), "an HTML page, not data; the download probably failed, so fetch the file again"},
	{regexp.MustCompile(`^\x{feff}?\s*<\?xml`), "an XML document; save the table as CSV"},
	{regexp.MustCompile(`^\x{feff}?\s*(\{\s*"|\[\s*[\[{])`), "JSON; save the values as CSV or .npy"},
	{regexp.MustCompile(`^version https://git-lfs`), "a Git LFS pointer, not the data; run git lfs pull"},
	{regexp.MustCompile(`^MATLAB 7\.`), "a MAT file of version 7.3, which is HDF5; in MATLAB, save it again with -v7"},
	{regexp.MustCompile(`^# Created by Octave`), "Octave's text format; save it again with -v7"},
	{regexp.MustCompile(`^.HDF\r\n`), "an HDF5 file; save its arrays with numpy.savez"},
	{regexp.MustCompile(`^(PAR1|ARROW1)`), "a Parquet or Arrow file; save the table as CSV"},
	{regexp.MustCompile(`^(RD[XA][23]\n|X\n\x00\x00)`), "an R data file; save the table with write.csv"},
	{regexp.MustCompile(`^%PDF`), "a PDF document, not data"},
	{regexp.MustCompile(`(?im)^@relation\s`), "an ARFF file; save the table as CSV"},
	{regexp.MustCompile(`^(GIF8[79]a|II\*\x00|MM\x00\*|RIFF(?s:.{1,4})WEBP)`), "a GIF, TIFF or WebP picture; convert it to PNG"},
	{regexp.MustCompile(`^(BZh\d1AY|.7zXZ|7z..'\x1c|Rar!|\(./.)`), "an archive other than zip, tar or gzip; unpack it first"},
}

// sniff tells the format from the first bytes.
func sniff(head []byte) (string, error) {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	if len(head) > 262 && string(head[257:262]) == "ustar" { // a tar starts with a name, which may look like anything
		return formatTar, nil
	}
	if isImage(head) { // early, since a folder may hold very many
		return formatImage, nil
	}
	for _, f := range foreign {
		if f.start.Match(head) {
			return "", errors.New("it is " + f.what)
		}
	}
	switch {
	case len(head) == 0:
		return "", errors.New("the file is empty")
	case starts("\x93NUMPY"):
		return formatNPY, nil
	case starts("PK\x03\x04"), starts("PK\x05\x06"):
		return formatNPZ, nil
	case starts("MATLAB 5.0"), len(head) >= 128 && oneOf(string(head[124:128]), "\x00\x01IM", "\x01\x00MI"):
		return formatMAT, nil
	case isIDX(head):
		return formatIDX, nil
	case starts("\xd0\xcf\x11\xe0"):
		return "", errors.New("it is an Excel workbook or another Office file; save the sheet as CSV")
	case len(head) > 1 && head[0] == 0x80 && head[1] <= 5, bytes.Contains(head[:min(len(head), 64)], []byte("cnumpy.core.multiarray\n")):
		return "", errors.New(pickleAdvice)
	case len(head) > 10 && string(head[4:10]) == "\x00\x00\x00\x00{\"":
		return "", errors.New("it is a safetensors file such as a model, not data; `boltzlab sample` takes models")
	case isMAT4(head):
		return "", errors.New("it is a MAT file of level 4; in MATLAB, save it again with -v7")
	}
	text, _ := io.ReadAll(decoded(bytes.NewReader(head))) // it is in memory
	if !slices.ContainsFunc(text, func(b byte) bool { return b < '\t' }) {
		return lo.If(libsvmLine.Match(text), formatLIBSVM).ElseIf(fastaStart.Match(text), formatFASTA).Else(formatCSV), nil
	}
	return "", fmt.Errorf("unknown format: it starts with % x; if it is text, %s; docs/data.md lists the other formats", head[:min(len(head), 8)], saveAsUTF8)
}

const pickleAdvice = `it is a Python pickle, which can run code when it is opened. If you trust it, convert it in Python:
    import gzip, pickle, numpy as np; raw = open("FILE", "rb").read(); d = pickle.loads(gzip.decompress(raw) if raw[:2] == b"\x1f\x8b" else raw, encoding="latin1")
    np.savez("data.npz", **(f := lambda v, k: {k: v} if not isinstance(v, (dict, tuple)) else {n: a for i, e in (v.items() if isinstance(v, dict) else zip(("train", "valid", "test") if len(v) == 3 else ("train", "test") if isinstance(v[0], tuple) else "xy", v)) for n, a in f(e, f"{k} {i}".strip()).items()})(d, "" if isinstance(d, (dict, tuple)) else "x"))`
