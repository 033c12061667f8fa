package load

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// readArrayFile reads an IDX, NumPy or MAT file.
func (r *reader) readArrayFile(src *source) ([]*part, error) {
	arrays, err := r.listArrays(src)
	if err != nil {
		return nil, err
	}
	if src.format == formatNPZ || src.format == formatMAT {
		if isTFD(arrays) && r.Array == "" {
			return r.readTFD(arrays)
		}
		return r.readArrays(arrays)
	}
	data := arrays[0]
	if isLabelName(data.name) && !isDataName(data.name) && data.isVector() {
		return nil, errors.New("it holds labels only; give the file of images, and the labels beside it will be found")
	}
	labels, err := r.labelsFor(data, r.labelFilesBeside(src.path), false)
	if err != nil {
		return nil, err
	}
	p, err := r.readArray(data, labels)
	return []*part{p}, err
}

func (r *reader) listArrays(src *source) ([]*array, error) {
	var a *array
	var err error
	switch src.format {
	case formatNPZ:
		return r.listNPZ(src)
	case formatMAT:
		return r.listMAT(src)
	case formatIDX:
		a, err = r.parseIDX(src.stream())
	case formatNPY:
		a, err = r.parseNPY(src.stream())
	default:
		err = fmt.Errorf("expected an IDX or .npy file, found %s", src.format)
	}
	if err != nil {
		return nil, err
	}
	a.name, a.turned = filepath.Base(src.path), isEMNIST(src)
	return []*array{a}, nil
}

// fileArray opens a file that holds one array. If the file is broken, the array
// says so when it is used.
func (r *reader) fileArray(path string) *array {
	var arrays []*array
	src, err := r.openFile(path)
	if err == nil {
		arrays, err = r.listArrays(src)
	}
	if err == nil && len(arrays) != 1 {
		err = fmt.Errorf("it holds %d arrays, not one", len(arrays))
	}
	if err != nil {
		return &array{name: filepath.Base(path), problem: err}
	}
	arrays[0].nameErrors(filepath.Base(path))
	return arrays[0]
}

// labelFilesBeside opens the files whose name is that of path but for a word
// such as "labels" in place of one such as "images".
func (r *reader) labelFilesBeside(path string) []*array {
	dir, own := filepath.Dir(path), filepath.Base(path)
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed offers no labels
	var names []string
	for _, e := range entries {
		name := e.Name()
		if name != own && !e.IsDir() && !isHidden(name) && isLabelName(name) && family(name) == family(own) {
			names = append(names, name)
		}
	}
	var arrays []*array
	for _, name := range withoutPackedCopies(names) {
		path := filepath.Join(dir, name)
		if oneOf(identify(path, nil).format, formatIDX, formatNPY) {
			arrays = append(arrays, r.fileArray(path))
		} else if r.Label == "" {
			r.notef("%s lies beside the data but was not read: labels for an array must be an IDX or .npy file.", quote(name))
		}
	}
	return arrays
}

// withoutPackedCopies drops NAME.gz where NAME is there too.
func withoutPackedCopies(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		plain, packed := strings.CutSuffix(name, ".gz")
		return packed && slices.Contains(names, plain)
	})
}

// readArrays finds the examples and labels of each split among named arrays.
func (r *reader) readArrays(arrays []*array) ([]*part, error) {
	chosen, err := r.chooseData(arrays)
	if err != nil {
		return nil, err
	}
	classes, unused := classNames(arrays)
	var parts []*part
	for i, data := range chosen {
		labels, err := r.labelsFor(data, arrays, i > 0)
		if err != nil {
			return nil, err
		}
		p, err := r.readArray(data, labels)
		if err != nil {
			return nil, err
		}
		p.split, p.classes = splitOf(data.name), classes
		parts = append(parts, p)
		unused = filter(unused, func(a *array) bool { return a != data && a != labels })
	}
	if len(unused) > 0 {
		r.notef("Not used: %s; --array and --label choose among the arrays.", list(unused))
	}
	return parts, nil
}

// chooseData returns the array of examples for each split that has one.
func (r *reader) chooseData(arrays []*array) ([]*array, error) {
	r.uses("array")
	if r.Array != "" {
		if a := find(arrays, r.Array); a != nil {
			return []*array{a}, nil
		}
		return nil, fmt.Errorf("--array is %q, but the arrays are %s", r.Array, list(arrays))
	}
	candidates := filter(arrays, func(a *array) bool {
		return a.text == nil && a.name != r.Label && (a.read != nil || isDataName(a.name))
	})
	candidates = prefer(candidates, func(a *array) bool {
		return !isLabelName(a.name) || isDataName(a.name) && !a.isVector() && len(a.dims) > 2
	})
	candidates = prefer(candidates, func(a *array) bool { return !a.isVector() || a.problem != nil })
	candidates = prefer(candidates, func(a *array) bool { return isDataName(a.name) })
	var chosen []*array
	for _, s := range []split{train, valid, test} {
		group := filter(candidates, func(a *array) bool { return max(splitOf(a.name), train) == s })
		group = prefer(group, func(a *array) bool { return splitOf(a.name) == s })
		if len(group) > 1 {
			return nil, fmt.Errorf("several arrays could hold the examples: %s; choose one with --array", list(group))
		}
		chosen = append(chosen, group...)
	}
	switch {
	case len(chosen) > 0:
		return chosen, nil
	case len(arrays) == 0:
		return nil, errors.New("it holds no arrays")
	}
	_, err := arrays[0].values()
	if err == nil {
		return nil, fmt.Errorf("--label is %q, which leaves no array for the examples", r.Label)
	}
	return nil, fmt.Errorf("it holds no array of real numbers: %w", err)
}

// labelsFor returns the labels of data, or nil if it has none. The Label option
// names those of the first split; later splits take the like-named array.
func (r *reader) labelsFor(data *array, arrays []*array, later bool) (*array, error) {
	others := filter(arrays, func(a *array) bool { return a != data })
	if r.Label == none || r.labelIsColumn() && find(others, r.Label) == nil {
		return nil, nil
	}
	if r.Label != "" && !later {
		r.uses("label")
		if a := find(others, r.Label); a != nil {
			return a, nil
		}
		if _, err := os.Stat(r.Label); err == nil {
			return r.fileArray(r.Label), nil
		}
		return nil, fmt.Errorf("--label is %q, which is neither a file nor one of the arrays (%s)", r.Label, list(append(others, data)))
	}
	others = filter(others, func(a *array) bool { return splitOf(a.name) == splitOf(data.name) && !isClassList(a, arrays) })
	if r.Label != "" {
		others = filter(others, func(a *array) bool { return withoutSplit(a.name) == withoutSplit(r.Label) })
	}
	fits := func(a *array) bool {
		n := product(a.dims)
		return a.isVector() && n > 1 && len(data.dims) > 0 && (n == data.dims[0] || n == data.dims[len(data.dims)-1])
	}
	found := filter(others, func(a *array) bool { return isLabelName(a.name) })
	if len(found) == 0 {
		found = filter(others, func(a *array) bool { return fits(a) && (r.Label != "" || strings.HasPrefix(a.name, "arr_")) })
	}
	found = prefer(found, func(a *array) bool { return family(a.name) == family(data.name) || a.name == "labs_ex" })
	switch found = prefer(found, fits); len(found) {
	case 0:
		return nil, nil
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("several arrays could hold the labels: %s; choose one with --label, or give --label none", list(found))
}

// readArray makes a part from an array of examples and its labels, if any.
func (r *reader) readArray(data, labels *array) (*part, error) {
	if data.read == nil {
		_, err := data.values()
		return nil, err
	}
	p := &part{file: data.name, bytes: data.bytes, turned: data.turned}
	var err error
	if labels != nil {
		if p.labels, err = r.arrayLabels(labels, data); err != nil {
			return nil, fmt.Errorf("%w; --label none reads the examples without labels", err)
		}
	}
	var v view
	if v, p.shape, err = r.viewOf(data, len(p.labels)); err != nil {
		return nil, err
	}
	if labels != nil && len(p.labels) != v.examples {
		return nil, fmt.Errorf("%v has %d examples but %v has %d labels; choose others with --label, or give --label none", data, v.examples, labels, len(p.labels))
	}
	if p.x, err = r.gather(data, v, nil); err != nil {
		return nil, err
	}
	flat := p.shape.Width == 0
	if flat && data.matlab && side(p.x.Cols) >= smallestSide && !r.Transpose {
		r.notef("Pixels were read row by row. MATLAB's reshape stores them column by column: if the images lie on their side, give --transpose.")
	}
	switch {
	case labels != nil:
		r.notef("Examples are from %v and labels from %v.", data, labels)
	case flat && r.Label != none:
		err = r.labelsFromColumn(p, false)
	}
	return p, err
}

// classNames returns the names of the classes, if an array lists them, and the
// other arrays.
func classNames(arrays []*array) (names []string, rest []*array) {
	for _, a := range arrays {
		if names == nil && isClassList(a, arrays) {
			if names, _ = a.text(); names != nil { // unreadable names are reported as not used
				continue
			}
		}
		rest = append(rest, a)
	}
	return names, rest
}

func isClassList(a *array, arrays []*array) bool {
	return a.text != nil && oneOf(a.name, "classes", "class_names", "label_names", "target_names") &&
		slices.ContainsFunc(arrays, func(b *array) bool { return b.read != nil && isLabelName(b.name) })
}

func find(arrays []*array, name string) *array {
	if i := slices.IndexFunc(arrays, func(a *array) bool { return a.name == name }); i >= 0 {
		return arrays[i]
	}
	return nil
}
