package load

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An entry is a file found under the folder given to Open.
type entry struct {
	path    string
	folders []string // between that folder and the file
	format  string   // "" if it is nothing we read
	problem error
}

func (e entry) String() string {
	return quote(filepath.Join(append(slices.Clone(e.folders), filepath.Base(e.path))...))
}

// readFolder reads a folder of images, of IDX or .npy files, or of one file for each split.
func (r *reader) readFolder(dir string) ([]*part, error) {
	entries, err := walk(dir, nil, nil)
	if err != nil {
		return nil, err
	}
	images := filter(entries, func(e entry) bool { return e.format == formatImage })
	files := filter(entries, func(e entry) bool { return e.format != "" && e.format != formatImage })
	files = prefer(files, func(e entry) bool { return len(e.folders) == 0 })
	var parts []*part
	switch {
	case len(images) > 0 && (len(images) > len(files) || !slices.ContainsFunc(files, func(e entry) bool { return e.format != formatCSV || splitOf(filepath.Base(e.path)) == train })):
		if others := filter(entries, func(e entry) bool { return e.format != formatImage }); len(others) > 0 {
			r.notef("Skipped, as they are not images: %s.", list(others))
		}
		return r.readImages(dir, images)
	case slices.ContainsFunc(files, holdsOneArray):
		parts, err = r.readArrayFolder(filter(files, holdsOneArray))
	case len(files) > 0:
		return r.readSplitFiles(dir, files)
	case len(entries) > 0 && entries[0].problem != nil:
		return nil, entries[0].problem
	default:
		err = errors.New("the folder holds no images or data files")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return parts, nil
}

func holdsOneArray(e entry) bool { return e.format == formatIDX || e.format == formatNPY }

// walk lists the visible files under dir in natural order. It follows links,
// except those back to a folder in above.
func walk(dir string, folders []string, above []os.FileInfo) ([]entry, error) {
	here, err := os.Stat(dir)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(above, func(info os.FileInfo) bool { return os.SameFile(info, here) }) {
		return nil, nil
	}
	listing, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(listing, func(a, b os.DirEntry) int { return compareNaturally(a.Name(), b.Name()) })
	var entries []entry
	for _, item := range listing {
		if isHidden(item.Name()) {
			continue
		}
		path := filepath.Join(dir, item.Name())
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			entries = append(entries, identify(path, folders))
			continue
		}
		below, err := walk(path, append(slices.Clone(folders), item.Name()), append(above, here))
		if err != nil {
			return nil, err
		}
		entries = append(entries, below...)
	}
	return entries, nil
}

// identify tells a file's format by content. One that is broken but named as an
// image or an array still counts as such, so that it is reported and not skipped.
func identify(path string, folders []string) entry {
	e := entry{path: path, folders: folders}
	e.problem = withFile(path, func(src *source) error {
		e.format = src.format
		return nil
	})
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".gz")
	switch ext := filepath.Ext(name); {
	case e.format == formatImage:
	case oneOf(ext, ".png", ".jpg", ".jpeg", ".pgm", ".ppm", ".pbm", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".heic", ".avif"):
		e.format = formatImage
		if e.problem == nil {
			e.problem = fmt.Errorf("%s: it is not a PNG, JPEG, BMP or PGM image; convert or remove it", path)
		}
	case e.problem != nil && (ext == ".npy" || idxPattern.MatchString(name)):
		e.format = formatIDX
	case e.format == formatCSV && !oneOf(ext, ".csv", ".tsv") && splitOf(name) == unmarked, e.format == formatNPZ && ext != ".npz":
		e.format = "" // a README, a licence or the archive that the folder came from
	}
	return e
}

// withFile opens a file only for as long as use takes, since a folder may hold
// more files than a process can have open.
func withFile(path string, use func(*source) error) error {
	brief := &reader{}
	defer brief.close()
	src, err := brief.openFile(path)
	if err != nil {
		return err
	}
	if err := use(src); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (r *reader) readArrayFolder(files []entry) ([]*part, error) {
	if len(files) > 100 {
		return nil, fmt.Errorf("it holds %d array files; if each is one example, stack them into one array with numpy.stack", len(files))
	}
	r.format = files[0].format
	var paths []string
	for _, e := range files {
		paths = append(paths, e.path)
	}
	paths = withoutPackedCopies(paths)
	var arrays []*array
	for _, e := range filter(files, func(e entry) bool { return slices.Contains(paths, e.path) }) {
		a := r.fileArray(e.path)
		a.name = strings.Join(append(slices.Clone(e.folders), a.name), "/")
		arrays = append(arrays, a)
	}
	return r.readArrays(arrays)
}

// readSplitFiles reads a folder with one data file, or with one for each split
// such as train.csv and test.csv.
func (r *reader) readSplitFiles(dir string, files []entry) ([]*part, error) {
	named := func(e entry) split { return splitOf(filepath.Base(e.path)) }
	chosen := prefer(files, func(e entry) bool { return named(e) != unmarked })
	var parts []*part
	for i, e := range chosen {
		if slices.ContainsFunc(chosen[i+1:], func(other entry) bool { return named(other) == named(e) }) {
			return nil, fmt.Errorf("%s: several files could hold the data: %s; give the path of one", dir, list(chosen))
		}
	}
	for _, e := range chosen {
		src, err := r.openFile(e.path)
		if err != nil {
			return nil, err
		}
		found, err := r.readFile(src)
		if err != nil {
			return nil, err
		}
		if len(chosen) > 1 {
			if len(found) > 1 || r.tfd != nil {
				return nil, fmt.Errorf("%s: %v has splits of its own; give the path of one file", dir, e)
			}
			found[0].split = named(e)
		}
		parts = append(parts, found...)
	}
	r.notef("From the folder were read: %s.", list(chosen))
	return parts, nil
}
