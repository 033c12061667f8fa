package load

import (
	"errors"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// resizeSet applies the Resize option, leaving the set's old matrix as it was.
func (r *reader) resizeSet(set *dataset.Set) error {
	if r.Resize == "" || set.Shape == r.resize {
		return nil
	}
	if set.Shape.Width == 0 {
		return errors.New("--resize needs a layout; give the present one with --shape HxW or --shape signal")
	}
	cols := r.resize.Height * r.resize.Width
	if err := r.checkValues(set.Len(), cols); err != nil {
		return err
	}
	x := matrix.New(set.Len(), cols)
	for i := range x.Rows {
		resample(x.Row(i), r.resize, set.X.Row(i), set.Shape)
	}
	r.noteResized(set.Shape)
	set.X, set.Shape = x, r.resize
	return nil
}

func (r *reader) noteResized(from dataset.Shape) {
	r.notef("Images were resized to %d×%d by averaging over areas.", r.resize.Height, r.resize.Width)
	if stretch := float64(from.Height*r.resize.Width) / float64(from.Width*r.resize.Height); stretch < 0.95 || stretch > 1.05 {
		r.notef("Resizing changed the proportions of images; nothing was cropped.")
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
