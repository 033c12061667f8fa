package load

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/maruel/natural"
	"github.com/samber/lo"
)

// readFolder reads the files of a folder or an archive: images, IDX or .npy files, or one file for each split.
func (r *reader) readFolder(all []*source) ([]*part, error) {
	for _, f := range all {
		f.trustName()
	}
	images := filter(all, func(f *source) bool { return f.format == formatImage })
	data := filter(all, func(f *source) bool { return f.format != "" && f.format != formatImage })
	files := prefer(data, func(f *source) bool { return len(f.folders) == 0 })
	read := r.readSplitFiles
	switch arrays := filter(files, func(f *source) bool { return f.format == formatIDX || f.format == formatNPY }); {
	case len(images) > 0 && (len(images) > len(files) || !slices.ContainsFunc(files, func(f *source) bool { return f.format != formatCSV || splitOf(f.name()) == train })):
		read, files, data = r.readImages, images, all
	case len(arrays) > 0:
		read, files = r.readArrayFolder, arrays
	case len(files) > 0:
		files = prefer(files, func(f *source) bool { return splitOf(f.name()) != unmarked })
	case len(all) > 0 && all[0].problem != nil:
		return nil, fmt.Errorf("%v: %w", all[0], all[0].problem)
	default:
		return nil, errors.New("the folder holds no images or data files")
	}
	if others, _ := lo.Difference(data, files); len(others) > 0 {
		r.notef("Not read: %s.", list(others))
	}
	return read(files)
}

// walk lists the visible files under dir in natural order. It follows links,
// except those back to a folder in above.
func (r *reader) walk(dir string, folders []string, above []os.FileInfo) (files []*source, err error) {
	here, err := os.Stat(dir)
	if err != nil || slices.ContainsFunc(above, func(info os.FileInfo) bool { return os.SameFile(info, here) }) {
		return nil, err
	}
	listing, err := os.ReadDir(dir)
	slices.SortFunc(listing, func(a, b os.DirEntry) int { return natural.Compare(a.Name(), b.Name()) })
	for _, item := range filter(listing, func(item os.DirEntry) bool { return !isHidden(item.Name()) }) {
		path := filepath.Join(dir, item.Name())
		if info, missing := os.Stat(path); missing != nil || !info.IsDir() {
			file := r.openFile(path)
			file.folders, files = folders, append(files, file)
			continue
		}
		below, problem := r.walk(path, append(slices.Clone(folders), item.Name()), append(above, here))
		files, err = append(files, below...), errors.Join(err, problem)
	}
	return files, err
}

// trustName corrects the format of a file in a folder. One that is broken but named as an
// image or an array still counts as such, so that it is reported and not skipped.
func (s *source) trustName() {
	name := strings.TrimSuffix(strings.ToLower(s.name()), ".gz")
	switch ext := filepath.Ext(name); {
	case s.format == formatImage:
	case oneOf(ext, ".png", ".jpg", ".jpeg", ".pgm", ".ppm", ".pbm", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".heic", ".avif"):
		s.format, s.problem = formatImage, cmp.Or(s.problem, errors.New("it is not a PNG, JPEG, BMP or PGM image; convert or remove it"))
	case s.problem != nil && (ext == ".npy" || idxPattern.MatchString(name)):
		s.format = formatIDX
	case s.format == formatCSV && !oneOf(ext, ".csv", ".tsv") && splitOf(name) == unmarked, s.format == formatNPZ && ext != ".npz", s.format == formatTar:
		s.format = "" // a README, a licence or the archive that the folder came from
	}
}

func (r *reader) readArrayFolder(files []*source) ([]*part, error) {
	if len(files) > 100 {
		return nil, fmt.Errorf("it holds %d array files; if each is one example, stack them into one array with numpy.stack", len(files))
	}
	r.format = files[0].format
	return r.readArrays(r.fileArrays(files))
}

// readSplitFiles reads a folder with one data file, or with one for each split
// such as train.csv and test.csv.
func (r *reader) readSplitFiles(files []*source) (parts []*part, err error) {
	if len(lo.UniqBy(files, func(f *source) split { return splitOf(f.name()) })) < len(files) {
		return nil, fmt.Errorf("several files could hold the data: %s; give the path of one", list(files))
	}
	for _, f := range files {
		found, err := r.readFile(f)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%v: %w", f, err)
		case len(files) > 1 && (len(found) > 1 || r.tfd != nil):
			return nil, fmt.Errorf("%v has splits of its own; give the path of one file", f)
		case len(files) > 1:
			found[0].split = splitOf(f.name())
		}
		parts = append(parts, found...)
	}
	r.notef("From the folder were read: %s.", list(files))
	return parts, nil
}
