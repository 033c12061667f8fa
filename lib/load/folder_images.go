package load

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// readImages reads images laid out as [SPLIT/][CLASS/]NAME.
func (r *reader) readImages(images []*source) ([]*part, error) {
	r.format = formatImage
	groups, err := groupBySplit(unwrap(images))
	if err != nil {
		return nil, err
	}
	stack := &imageStack{reader: r, total: len(images)}
	var parts []*part
	for s, group := range groups {
		if len(group) == 0 {
			continue
		}
		p := &part{file: group[0].name(), split: split(s), labels: r.folderLabels(group)}
		if p.x, err = stack.read(group); err != nil {
			return nil, err
		}
		parts = append(parts, p)
	}
	for _, p := range parts {
		p.shape, p.white = stack.shape, stack.white
	}
	return parts, nil
}

// unwrap passes through folders that hold everything, as unpacking an archive
// leaves them.
func unwrap(images []*source) []*source {
	for len(images[0].folders) > 0 {
		top := images[0].folders[0]
		if slices.ContainsFunc(images, func(e *source) bool { return len(e.folders) == 0 || e.folders[0] != top }) {
			break
		}
		for i := range images {
			images[i].folders = images[i].folders[1:]
		}
	}
	return images
}

// groupBySplit sorts images by a top folder such as train or test.
func groupBySplit(images []*source) (groups [test + 1][]*source, err error) {
	for _, e := range images {
		var s split
		if len(e.folders) > 0 {
			s = splitOf(e.folders[0])
		}
		groups[s] = append(groups[s], e)
	}
	// Without a folder for testing or validation, "train" may be a class of vehicles.
	if len(groups[train]) == 0 || len(groups[valid])+len(groups[test]) == 0 && !slices.ContainsFunc(groups[train], func(e *source) bool { return len(e.folders) > 1 }) {
		return [test + 1][]*source{unmarked: images}, nil
	}
	if others := groups[unmarked]; len(others) > 0 {
		return groups, fmt.Errorf("it has folders for training and other splits, but %s lie(s) in none of them; move them, or give the training folder itself", list(others))
	}
	for _, group := range groups {
		for i := range group {
			group[i].folders = group[i].folders[1:]
		}
	}
	return groups, nil
}

// folderLabels names each image's class after its top folder.
func (r *reader) folderLabels(images []*source) []string {
	if !slices.ContainsFunc(images, func(e *source) bool { return len(e.folders) > 0 }) {
		return nil
	}
	r.notef("Labels are the names of the subfolders; {Label none} leaves them out.")
	labels := make([]string, len(images))
	for i, e := range images {
		if len(e.folders) > 0 && !oneOf(strings.ToLower(e.folders[0]), "unlabelled", "unlabeled") {
			labels[i] = cleanText(e.folders[0])
		}
		if len(e.folders) > 1 {
			r.notef("Images in deeper folders count towards the class of the top one.")
		}
	}
	return labels
}

// An imageStack decodes images into rows of one size.
type imageStack struct {
	*reader
	total int
	first string // the first image, which sets the size
	shape dataset.Shape
	white float32
}

func (s *imageStack) read(images []*source) (x *matrix.Matrix, err error) {
	for i, src := range images {
		pixels, err := s.decode(src)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", printable(src.path), err)
		}
		if x == nil {
			x = matrix.New(len(images), len(pixels))
		}
		copy(x.Row(i), pixels)
	}
	return x, nil
}

func (s *imageStack) decode(src *source) ([]float32, error) {
	pic, err := s.decodePicture(src)
	if err != nil {
		return nil, err
	}
	shape := pic.shape
	if s.Resize != "" {
		if shape = s.resize; s.Transpose || s.model.Source.Transposed == "pictures" { // they are turned later
			shape.Height, shape.Width = shape.Width, shape.Height
		} else {
			s.source.Resized = cmp.Or(s.source.Resized, pic.shape)
		}
	}
	if s.first == "" {
		s.first, s.shape = printable(src.path), shape
		if err := s.checkValues(s.total, shape.Height*shape.Width); err != nil {
			return nil, advice.Errorf("%w, or shrink the images with {Resize HxW}", err)
		}
	}
	s.white = max(s.white, pic.white)
	if shape != s.shape {
		return nil, advice.Errorf("it is %d×%d but %s is %d×%d; give {Resize HxW}, such as {Resize %[4]dx%[5]d}, to bring all images to one size",
			shape.Height, shape.Width, s.first, s.shape.Height, s.shape.Width)
	}
	if shape == pic.shape {
		return pic.pixels, nil
	}
	return s.coder().ResizeOne(pic.pixels, pic.shape, shape), nil
}
