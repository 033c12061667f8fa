package load

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/maruel/natural"
	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// readArrayFile reads an IDX or .npy file, with the labels beside it.
func (r *reader) readArrayFile(src *source) ([]*part, error) {
	data := r.fileArray(src, src.name())
	if data.problem == nil && isLabelName(data.name) && !isDataName(data.name) && data.isVector() {
		return nil, errors.New("it holds labels only; give the file of images, and the labels beside it will be found")
	}
	labels, err := r.labelsFor(data, r.labelFilesBeside(src.path), false)
	if err != nil {
		return nil, err
	}
	p, err := r.readArray(data, labels)
	return []*part{p}, err
}

// fileArray opens a file that holds one array. If the file is broken, the array says so when it is used.
func (r *reader) fileArray(src *source, name string) (a *array) {
	err := src.problem
	switch {
	case err != nil:
	case src.format == formatIDX:
		a, err = r.parseIDX(src)
	case src.format == formatNPY:
		a, err = r.parseNPY(src)
	default:
		a, err = r.onlyArray(src)
	}
	if err != nil {
		a = &array{problem: err}
	}
	a.name, a.turned = name, isEMNIST(src)
	return a
}

// onlyArray returns the array of a MAT or .npz file that has just one.
func (r *reader) onlyArray(src *source) (_ *array, err error) {
	var arrays []*array
	if src.format == formatMAT {
		arrays, err = r.listMAT(src)
	} else if files, _ := r.members(src); len(files) == 1 && files[0].format == formatNPY {
		return r.parseNPY(files[0])
	}
	if len(arrays) != 1 {
		return nil, cmp.Or(err, fmt.Errorf("expected a file with one array, found %s with another number", src.format))
	}
	return arrays[0], nil
}

// fileArrays opens several, leaving out NAME.gz where NAME is there too.
func (r *reader) fileArrays(files []*source) []*array {
	return convert(lo.UniqBy(files, func(f *source) string { return strings.TrimSuffix(f.path, ".gz") }), func(f *source) *array { return r.fileArray(f, f.within()) })
}

// labelFilesBeside opens the files whose name is that of path but for a word
// such as "labels" in place of one such as "images".
func (r *reader) labelFilesBeside(path string) []*array {
	dir, own := filepath.Split(path)
	entries, _ := os.ReadDir(cmp.Or(dir, ".")) // a folder that cannot be listed offers no labels
	var files []*source
	for _, e := range entries {
		if name := e.Name(); name == own || e.IsDir() || isHidden(name) || !isLabelName(name) || family(name) != family(own) || r.inArchive {
			continue
		}
		if f := r.openFile(dir + e.Name()); f.problem != nil && oneOf(filepath.Ext(f.path), ".npy", ".gz", "") || oneOf(f.format, formatIDX, formatNPY) {
			files = append(files, f)
		} else if r.Label == "" {
			r.notef("%v lies beside the data but was not read; {Label} with its path reads it.", f)
		}
	}
	return r.fileArrays(files)
}

// readArrays finds the examples and labels of each split among named arrays.
func (r *reader) readArrays(arrays []*array) ([]*part, error) {
	if isTFD(arrays) && r.Array == "" {
		return r.readTFD(arrays)
	}
	if classes := filter(arrays, func(a *array) bool { return classPattern.MatchString(a.name) }); len(classes) > 1 && r.Array == "" {
		return r.readClasses(classes, lo.Without(arrays, classes...))
	}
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
	r.noteUnused(unused)
	return parts, nil
}

func (r *reader) noteUnused(arrays []*array) {
	slices.SortStableFunc(arrays, func(a, b *array) int { return int(splitOf(b.name) - splitOf(a.name)) }) // a long list is cut
	if len(arrays) > 0 {
		r.notef("Not used: %s; {Array} and {Label} choose among the arrays.", list(arrays))
	}
}

var classPattern = regexp.MustCompile(`(?i)^(?:train|valid|test|digit|class)_?(\d+)$`)

// readClasses reads arrays such as train0, train1, … and test0, test1, …, which each hold one class.
func (r *reader) readClasses(arrays, unused []*array) (parts []*part, err error) {
	slices.SortFunc(arrays, func(a, b *array) int { return natural.Compare(a.name, b.name) })
	for _, group := range lo.PartitionBy(arrays, func(a *array) split { return max(splitOf(a.name), train) }) {
		whole, pieces := &part{}, []*matrix.Matrix{}
		for _, a := range group {
			p, _, err := r.examplesOf(a, 0)
			if err != nil {
				return nil, err
			}
			if len(pieces) > 0 && (p.x.Cols != whole.x.Cols || p.shape != whole.shape) {
				return nil, advice.Errorf("%v and %v hold examples of different sizes; give {Examples}, or choose one with {Array}", group[0], a)
			}
			p.labels = append(whole.labels, slices.Repeat(classPattern.FindStringSubmatch(a.name)[1:], p.x.Rows)...)
			whole, pieces = p, append(pieces, p.x)
		}
		whole.x, whole.split = matrix.Stack(pieces...), splitOf(group[0].name)
		parts = append(parts, whole)
	}
	r.notef("The arrays %s each hold one class, and the numbers in their names are the labels; {Label none} leaves those out.", list(arrays))
	r.noteUnused(unused)
	return parts, nil
}

// chooseData returns the array of examples for each split that has one.
func (r *reader) chooseData(arrays []*array) ([]*array, error) {
	r.uses("array")
	if r.source.Array = cmp.Or(r.Array, r.model.Source.Array); r.source.Array != "" && find(arrays, r.source.Array) != nil {
		return []*array{find(arrays, r.source.Array)}, nil
	}
	if r.Array != "" {
		return nil, advice.Errorf("{Array} is %q, but the arrays are %s", r.Array, list(arrays))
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
			return nil, advice.Errorf("several arrays could hold the examples: %s; choose one with {Array}", list(group))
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
		return nil, advice.Errorf("{Label} is %q, which leaves no array for the examples", r.Label)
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
		if a := r.labelFile(data.dims...); a != nil {
			return a, nil
		}
		return nil, advice.Errorf("{Label} is %q, which is neither a file nor one of the arrays (%s)", r.Label, list(append(others, data)))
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
	return nil, advice.Errorf("several arrays could hold the labels: %s; choose one with {Label}, or give {Label none}", list(found))
}

// readArray makes a part from an array of examples and its labels, if any.
func (r *reader) readArray(data, labels *array) (_ *part, err error) {
	var texts []string
	if labels != nil {
		if texts, err = r.arrayLabels(labels, data); err != nil {
			return nil, advice.Errorf("%w; {Label none} reads the examples without labels", err)
		}
	}
	p, v, err := r.examplesOf(data, len(texts))
	if err != nil {
		return nil, err
	}
	if v.groups > 1 && labels == nil && oneOf(r.Label, first, last) {
		r.uses("label")
		texts = lo.Times(lo.Ternary(r.Label == first, v.examples, v.groups), strconv.Itoa)
	}
	switch p.labels = texts; {
	case labels == nil && texts == nil:
		if p.shape.Width == 0 && r.Label != none && v.groups == 1 {
			err = r.labelsFromColumn(p, false)
		}
	case len(texts) == v.len():
		r.notef("Examples are from %v and labels from %v.", data, cmp.Or(labels, data))
	case v.groups > 1 && len(texts) == v.groups && r.Label != first:
		p.labels = lo.Times(v.len(), func(i int) string { return texts[i/v.examples] })
	case v.groups > 1 && len(texts) == v.examples:
		p.labels = slices.Repeat(texts, v.groups)
	default:
		err = advice.Errorf("%v has %d examples but %v has %d labels; choose others with {Label}, or give {Label none}", data, v.len(), labels, len(texts))
	}
	return p, err
}

// examplesOf makes a part without labels. Their number, or 0, helps to tell the axes apart.
func (r *reader) examplesOf(a *array, labels int) (p *part, v view, err error) {
	if p = (&part{file: a.name, fractions: a.fractions, turned: a.turned}); a.read == nil {
		_, err = a.values()
	} else if v, p.shape, err = r.viewOf(a, labels); err == nil {
		p.x, err = r.gather(a, v, nil)
	}
	if err == nil && p.shape.Width == 0 && a.matlab && side(p.x.Cols) >= smallestSide && !r.Transpose {
		r.notef("Pixels were read row by row, but MATLAB's reshape stores them column by column. Look with `inspect --out FILE.png`, and if they lie on their side, give {Transpose}.")
	}
	return p, v, err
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
	a, _ := lo.Find(arrays, func(a *array) bool { return a.name == name })
	return a
}
