package load

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
)

// viewOf decides what each axis of a means. labels is the number of labels, or
// 0 if there are none. The shape is zero for flat rows.
func (r *reader) viewOf(a *array, labels int) (view, dataset.Shape, error) {
	dims, strides := slices.Clone(a.dims), a.strides()
	switch {
	case len(dims) == 0 || product(dims) == 0:
		return view{}, dataset.Shape{}, fmt.Errorf("array %v holds no examples", a)
	case len(dims) == 1 && labels <= 1:
		r.notef("Array %v has one axis, so it was read as a single example.", a)
		dims, strides = []int{1, dims[0]}, []int{0, 1}
	case len(dims) == 1:
		dims, strides = []int{dims[0], 1}, []int{1, 0}
	}
	take := func(axis int) (dim, stride int) {
		dim, stride = dims[axis], strides[axis]
		dims, strides = slices.Delete(dims, axis, axis+1), slices.Delete(strides, axis, axis+1)
		return dim, stride
	}
	v, area := view{height: 1, channels: 1, groups: 1}, r.area()
	switch pixels := slices.Index(dims, area); {
	case a.cells:
		v.groups, v.groupStride = take(3)
		v.examples, v.stride = take(2)
	case len(dims) == 3 && pixels >= 0 && !slices.Contains(dims, 1) && (product(dims) != area*area || a.matlab && r.model.Low == nil): // 16×4×4 is 16 images
		v.width, v.columnStride = take(pixels)
		v.examples, v.stride = take(0)
		v.groups, v.groupStride = take(0)
		r.notef("Array %v was read as %d batches or classes of %d examples; {Label last} makes the former the labels, and {Label first} the latter.", a, v.groups, v.examples)
		return v, dataset.Shape{}, nil
	default:
		axis, err := r.exampleAxis(a, dims, labels)
		if err != nil {
			return view{}, dataset.Shape{}, err
		}
		r.source.Examples = lo.Ternary(axis == 0, first, last)
		v.examples, v.stride = take(axis)
	}
	if long, ok := lo.Find(a.dims, looksLikePixels); ok && a.matlab && len(a.dims) == 3 && r.Examples == "" && labels != v.examples && slices.Min(dims) > 1 && slices.Max(dims) > 8*slices.Min(dims) {
		return view{}, dataset.Shape{}, advice.Errorf("array %v could hold batches or classes of rows of %d values, or very narrow images; give {Shape %[3]dx%[3]d} for the first, or {Examples first} or last for the second", a, long, side(long))
	}
	switch {
	case len(dims) == 3 && isChannels(dims[2]):
		v.channels, v.next = take(2)
	case len(dims) == 3 && isChannels(dims[0]):
		v.channels, v.next = take(0)
	case len(dims) > 2:
		return view{}, dataset.Shape{}, fmt.Errorf("array %v is not a stack of images: it needs the axes N×H×W, and at most one more of 1, 3 or 4 colour channels", a)
	}
	if v.channels == 4 {
		r.notef("The fourth channel of array %v was taken for opacity and left out.", a)
	}
	if v.channels > 1 {
		r.notef(colourNote)
	}
	if len(dims) == 1 {
		v.width, v.columnStride = take(0)
		return v, dataset.Shape{}, nil
	}
	if dims[1] == 1 { // N×L×1 is a signal too
		slices.Reverse(dims)
		slices.Reverse(strides)
	}
	v.height, v.rowStride = take(0)
	v.width, v.columnStride = take(0)
	if v.width == 3 && v.height > 3 && v.channels == 1 {
		r.notef("Array %v was read as %d images that are 3 pixels wide; if it is one colour picture, give it a leading axis of length 1.", a, v.examples)
	}
	return v, dataset.Shape{Height: v.height, Width: v.width}, nil
}

const colourNote = "Colour became grey, as 0.299 R + 0.587 G + 0.114 B."

// area is the number of values in an example, where an option or a model gives it, and else 0.
func (r *reader) area() int { return cmp.Or(r.shape.Height*r.shape.Width, r.fileWidth()) }

func isChannels(n int) bool { return n == 1 || n == 3 || n == 4 }

// exampleAxis returns the axis that counts examples: the first, as in NumPy, or
// the last, as is common in MATLAB.
func (r *reader) exampleAxis(a *array, dims []int, labels int) (int, error) {
	r.uses("examples")
	end := len(dims) - 1
	area := r.area()
	switch {
	case r.Examples == last:
		return end, nil
	case r.Examples == first, r.Shape == field, labels == dims[0] && labels != dims[end]:
		return 0, nil
	case labels == dims[end] && labels != dims[0], area == product(dims[:end]) && area != product(dims[1:]) && (end < 3 || dims[0] > 1): // 1×H×W×3 is in colour
		return end, nil
	case area == product(dims[1:]) && area != product(dims[:end]), r.model.Source.Examples == first:
		return 0, nil
	case r.model.Source.Examples == last:
		return end, nil
	}
	likelyLast, doubtful := guessAxis(dims, a.matlab)
	if doubtful {
		return 0, advice.Errorf("array %v could hold %d examples along its first axis or %d along its last; say which with {Examples first} or {Examples last}",
			a, dims[0], dims[end])
	}
	if likelyLast {
		r.notef("The last axis was taken to count the examples; {Examples first} reads it the other way.")
		return end, nil
	}
	if a.matlab {
		r.notef("The first axis was taken to count the examples; {Examples last} reads it the other way.")
	}
	return 0, nil
}

func guessAxis(d []int, matlab bool) (likelyLast, doubtful bool) {
	switch len(d) {
	case 2:
		return false, matlab && looksLikePixels(d[0]) && !looksLikePixels(d[1])
	case 3:
		squareFirst := d[0] == d[1] && d[1] != d[2] && d[0] > 1
		if matlab {
			return squareFirst || d[1] != d[2] && d[2] > d[0], false
		}
		return false, squareFirst
	case 4:
		return isChannels(d[2]) && !isChannels(d[1]) && (!isChannels(d[3]) || matlab && d[0] == d[1]), false
	}
	return false, false
}

// looksLikePixels reports whether n is more likely the area of a square image
// than a number of examples.
func looksLikePixels(n int) bool { return n >= 256 && n%100 != 0 && side(n) > 0 }
