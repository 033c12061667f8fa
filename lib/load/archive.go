package load

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/maruel/natural"
	"github.com/samber/lo"
	"golang.org/x/text/encoding/charmap"
)

// A member of an archive is a file, or a link to another member.
type member struct {
	raw  func() (io.ReadCloser, error)
	link string
}

// members lists the visible files of a zip or tar archive, as they would be once unpacked: in a folder's order,
// with links followed, and with the last of any that share a name. Nothing is written to disk.
func (r *reader) members(src *source) (files []*source, err error) {
	content, err := r.content(src)
	if err != nil {
		return nil, err
	}
	all := map[string]member{}
	if err := lo.Ternary(src.format == formatTar, listTar, listZip)(content, all); err != nil {
		return nil, damaged(err)
	}
	steps := convert(lo.Keys(all), func(name string) []string { return strings.Split(name, "/") })
	slices.SortFunc(steps, func(a, b []string) int {
		return cmp.Or(slices.CompareFunc(a, b, natural.Compare), slices.Compare(a, b))
	})
	for _, steps := range filter(steps, func(steps []string) bool { return !slices.ContainsFunc(steps, isHidden) }) {
		name := path.Join(steps...)
		m := all[name]
		for range 40 { // links may form a loop
			m = lo.Ternary(m.link == "", m, all[m.link])
		}
		if m.raw == nil {
			return nil, fmt.Errorf("%s is a link to a folder or to something outside the archive; pack it with tar -h, or zip without -y", quote(name))
		}
		file := newSource(name, 0, m.raw)
		file.folders, files = steps[:len(steps)-1], append(files, file)
	}
	return files, nil
}

func inArchive(name string) string { return path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:] }

// linkFrom returns a symbolic link. One that leads out of the archive leads to no member.
func linkFrom(name, target string) member {
	return member{link: lo.Ternary(path.IsAbs(target), target, path.Join(path.Dir(name), target))}
}

func listZip(content []byte, all map[string]member) error {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	for i := 0; err == nil && i < len(archive.File); i++ {
		f := archive.File[i]
		name := inArchive(f.Name)
		if !utf8.ValidString(name) { // the format's default for names
			name, err = charmap.CodePage437.NewDecoder().String(name)
		}
		if f.Mode()&fs.ModeSymlink != 0 {
			all[name] = linkFrom(name, string(newSource(name, 0, f.Open).head))
		} else if f.Mode().IsRegular() {
			all[name] = member{raw: f.Open}
		}
	}
	return err
}

func listTar(content []byte, all map[string]member) error {
	in := bytes.NewReader(content)
	for archive := tar.NewReader(in); ; {
		header, err := archive.Next()
		switch rest := content[len(content)-in.Len():]; {
		case err != nil:
			return lo.Ternary(errors.Is(err, io.EOF), nil, err)
		case header.Typeflag == tar.TypeReg && header.Size <= int64(len(rest)):
			all[inArchive(header.Name)] = member{raw: inMemory(rest[:header.Size])}
		case header.Typeflag == tar.TypeLink:
			all[inArchive(header.Name)] = all[inArchive(header.Linkname)]
		case header.Typeflag == tar.TypeSymlink:
			all[inArchive(header.Name)] = linkFrom(inArchive(header.Name), header.Linkname)
		case header.Typeflag == tar.TypeReg, header.Typeflag == tar.TypeGNUSparse:
			return fmt.Errorf("%s is cut short, or packed as a sparse file", quote(header.Name))
		}
	}
}

// readArchive reads a zip of .npy files alone as NumPy's .npz, and any other as a folder.
func (r *reader) readArchive(src *source) ([]*part, error) {
	files, err := r.members(src)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(files, func(f *source) bool { return oneOf(f.path, "xl/workbook.xml", "content.xml") }) {
		return nil, errors.New("it is a spreadsheet's workbook; save the sheet as CSV")
	}
	var arrays []*array
	if src.format == formatNPZ && lo.EveryBy(files, func(f *source) bool { return path.Ext(f.path) == ".npy" }) {
		arrays = convert(files, func(f *source) *array { return r.fileArray(f, strings.TrimSuffix(f.path, ".npy")) })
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
