package load

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/maruel/natural"
)

// members lists the visible files of a zip or tar archive, in the order that they would have in a folder.
// Nothing is written to disk.
func (r *reader) members(src *source) (files []*source, err error) {
	content, err := r.content(src)
	if err != nil {
		return nil, err
	}
	add := func(name string, raw func() (io.ReadCloser, error)) {
		steps := strings.Split(path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:], "/")
		if !slices.ContainsFunc(steps, isHidden) {
			file := newSource(path.Join(steps...), 0, raw)
			file.folders, files = steps[:len(steps)-1], append(files, file)
		}
	}
	if src.format == formatTar {
		err = eachInTar(content, add)
	} else {
		err = eachInZip(content, add)
	}
	slices.SortStableFunc(files, func(a, b *source) int {
		return slices.CompareFunc(strings.Split(a.path, "/"), strings.Split(b.path, "/"), natural.Compare)
	})
	return files, damaged(err)
}

func eachInZip(content []byte, add func(string, func() (io.ReadCloser, error))) error {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	for i := 0; err == nil && i < len(archive.File); i++ {
		if f := archive.File[i]; f.Mode().IsRegular() {
			add(f.Name, f.Open)
		}
	}
	return err
}

func eachInTar(content []byte, add func(string, func() (io.ReadCloser, error))) error {
	in := bytes.NewReader(content)
	for archive := tar.NewReader(in); ; {
		header, err := archive.Next()
		switch rest := content[len(content)-in.Len():]; {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case header.Typeflag == tar.TypeReg && header.Size <= int64(len(rest)):
			add(header.Name, inMemory(rest[:header.Size]))
		case header.Typeflag != tar.TypeDir && header.Typeflag != tar.TypeXGlobalHeader:
			return fmt.Errorf("%s is a link or is cut short; pack the folder with tar -h --hard-dereference", quote(header.Name))
		}
	}
}

// readArchive reads an archive with .npy files in it as NumPy's .npz, and any other as a folder.
func (r *reader) readArchive(src *source) ([]*part, error) {
	files, err := r.members(src)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(files, func(f *source) bool { return oneOf(f.path, "xl/workbook.xml", "content.xml") }) {
		return nil, errors.New("it is a spreadsheet's workbook; save the sheet as CSV")
	}
	var arrays []*array
	for _, f := range filter(files, func(f *source) bool { return src.format == formatNPZ && path.Ext(f.path) == ".npy" }) {
		arrays = append(arrays, r.fileArray(f, strings.TrimSuffix(f.path, ".npy")))
	}
	switch {
	case find(arrays, "indptr") != nil && find(arrays, "format") != nil:
		return nil, errors.New("it holds a SciPy sparse matrix; save matrix.toarray() with numpy.save")
	case len(arrays) > 0:
		return r.readArrays(arrays)
	case r.inArchive:
		return nil, errors.New("it is an archive inside another; unpack the outer one")
	}
	r.inArchive = true
	return r.readFolder(files)
}
