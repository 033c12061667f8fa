package coding

import (
	"cmp"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// ResizeAll brings splits that were taken through c to the size that was asked for, and notes that in c.
func (k Coder) ResizeAll(c *dataset.Coding, splits []Split) error {
	for _, s := range splits {
		if err := k.resize(s.Set); err != nil {
			return err
		}
	}
	if k.Resize.Width > 0 {
		c.Source.Resized, c.Shape, c.Columns, c.Kinds = cmp.Or(c.Source.Resized, c.Shape), k.Resize, nil, nil
		setRange(c, c.Low[0], c.High[0], splits[0].X.Cols)
	}
	return nil
}

// ResizeOne returns one image at another size.
func (k Coder) ResizeOne(pixels []float32, from, to dataset.Shape) []float32 {
	k.noteResized(from)
	resized := make([]float32, to.Height*to.Width)
	resample(resized, to, pixels, from)
	return resized
}

// resize applies the Resize option, leaving the set's old matrix as it was.
func (k Coder) resize(set *dataset.Set) error {
	if k.Resize.Width == 0 || set.Shape == k.Resize {
		return nil
	}
	if set.Shape.Width == 0 {
		return advice.Errorf("{Resize} needs a layout; give the present one with {Shape HxW} or {Shape signal}")
	}
	cols := k.Resize.Height * k.Resize.Width
	if err := k.Room(set.Len(), cols); err != nil {
		return err
	}
	x := matrix.New(set.Len(), cols)
	for i := range x.Rows {
		resample(x.Row(i), k.Resize, set.X.Row(i), set.Shape)
	}
	k.noteResized(set.Shape)
	set.X, set.Shape = x, k.Resize
	return nil
}

func (k Coder) noteResized(from dataset.Shape) {
	k.Note("Images were resized to %d×%d by averaging over areas.", k.Resize.Height, k.Resize.Width)
	if stretch := float64(from.Height*k.Resize.Width) / float64(from.Width*k.Resize.Height); stretch < 0.95 || stretch > 1.05 {
		k.Note("Resizing changed the proportions of images; nothing was cropped.")
	}
}

// resample gives each new pixel the mean of the area that it covers in src.
// That keeps an image's mean and range, and does not alias when shrinking.
func resample(dst []float32, to dataset.Shape, src []float32, from dataset.Shape) {
	// Measured in 1/to.Width of an old pixel, old pixel j starts at j·to.Width
	// and new pixel x at x·from.Width; rows likewise.
	overlap := func(old, oldSize, next, nextSize int) float64 {
		return float64(min((old+1)*oldSize, (next+1)*nextSize) - max(old*oldSize, next*nextSize))
	}
	for y := range to.Height {
		for x := range to.Width {
			var sum float64
			for i := y * from.Height / to.Height; i*to.Height < (y+1)*from.Height; i++ {
				tall := overlap(i, to.Height, y, from.Height)
				for j := x * from.Width / to.Width; j*to.Width < (x+1)*from.Width; j++ {
					sum += tall * overlap(j, to.Width, x, from.Width) * float64(src[i*from.Width+j])
				}
			}
			dst[y*to.Width+x] = float32(sum / float64(from.Height*from.Width))
		}
	}
}
