package coding

import (
	"errors"
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
)

// Follow takes a split of later data through a model's coding. It returns that coding with the range that this split was read on.
func (k Coder) Follow(model *dataset.Coding, s Split) (c dataset.Coding, err error) {
	const remedy = "give the data and the data flags that it was trained with"
	if err := k.resize(s.Set); err != nil {
		return c, err
	}
	c = *model
	defer bridgeGaps(s.X)()
	switch n := s.X.Cols; {
	case n != len(c.Low):
		return c, fmt.Errorf("it has examples of %d values, but the model takes %d: %s", n, len(c.Low), remedy)
	case c.Shape.Height > 1 && !c.Guessed && s.Shape.Height > 1 && s.Shape != c.Shape:
		return c, fmt.Errorf("it has images of %d×%d, but the model was trained on %d×%d: %s", s.Shape.Height, s.Shape.Width, c.Shape.Height, c.Shape.Width, remedy)
	case k.Low < k.High:
		setRange(&c, k.Low, k.High, n)
		c.Clipped = true
	case c.FullScale():
		white, err := whiteOf(s, c)
		if err != nil {
			return c, advice.Errorf("%w; say which value is white, as in {Scale 0:255}", err)
		}
		setRange(&c, 0, white, n)
	}
	k.encode(s, c)
	if s.Shape, s.Coding = c.Shape, model; c.Binarized {
		s.BinarizeInPlace(c.Threshold)
	}
	return c, nil
}

// whiteOf returns the value in s that is 1 for a model of data at a format's full scale. The same images are saved
// as 0 to 1 by one program and as 0 to 255 by another, so each image must show which. A table keeps the model's scale.
func whiteOf(s Split, c dataset.Coding) (float32, error) {
	own, most := c.High[0], slices.Max(s.X.Data)
	switch {
	case s.White > 0:
		return s.White, nil
	case !c.Images && s.Shape.Height > 1 && otherScale(s.X.Data, c):
		return 0, fmt.Errorf("its values reach %g, and the model's reached %g", most, own)
	case !c.Images:
		return own, nil
	}
	dim, bright := -1, -1 // an image of each scale
	for i := range s.Len() {
		if top, whole := slices.Max(s.X.Row(i)), allWhole(s.X.Row(i)); top > 2 || top > 1 && whole {
			bright = i
		} else if !whole {
			dim = i
		}
	}
	switch {
	case bright >= 0 && dim >= 0:
		return 0, fmt.Errorf("image %d seems to run from 0 to 1, but image %d reaches %g", dim+1, bright+1, slices.Max(s.X.Row(bright)))
	case bright >= 0 && most > max(own, 255):
		return 0, fmt.Errorf("a pixel has the value %g, and those of the model's images reached %g", most, own)
	case bright >= 0 && most <= 255 && own > 255:
		return 0, errors.New("no pixel passes 255, which is white in 8 bits and nearly black in the model's 16")
	case bright >= 0:
		return max(own, 255), nil
	case dim < 0 && most > 0 && own > 1 && !s.Fractions:
		return 0, fmt.Errorf("its pixels are all 0 or 1, which is black and white on one scale and nearly black on the model's, of 0 to %g", own)
	}
	return 1, nil
}

// otherScale reports whether rows that may be images plainly have another white than the model's table had.
func otherScale(values []float32, c dataset.Coding) bool {
	if c.High[0] == 1 {
		return slices.Max(values) == 255 && allWhole(values)
	}
	return slices.Max(values) <= 1 && !allWhole(values) && !slices.Contains(c.Kinds, dataset.Real)
}
