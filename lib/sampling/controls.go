package sampling

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/pairwise"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Independent is the control for perfect mixing: at each step every chain
// shows one of Images, drawn afresh with replacement.
type Independent struct{ Images *matrix.Matrix }

// Start returns one chain for each row of x, whose values it ignores.
func (s Independent) Start(x *matrix.Matrix, seed uint64) (Chain, error) {
	if s.Images == nil || s.Images.Rows == 0 {
		return nil, errors.New("sampling.Independent has no images to draw from: set Images")
	}
	u := make([]float32, x.Rows)
	return &control{key: kernel.Key(seed), frame: matrix.New(x.Rows, s.Images.Cols), draw: func(frame *matrix.Matrix, key kernel.Key) {
		key.Uniform(u)
		for c := range frame.Rows {
			copy(frame.Row(c), s.Images.Row(int(float64(u[c])*float64(s.Images.Rows))))
		}
	}}, nil
}

// Frozen is the control for no mixing: every frame is the starting image plus
// fresh Gaussian noise of deviation Noise, clipped to [0, 1]. Any change of
// class that it shows is the classifier's doing.
type Frozen struct{ Noise float64 }

// Start returns one chain for each row of x.
func (s Frozen) Start(x *matrix.Matrix, seed uint64) (Chain, error) {
	if err := checkDeviation("Frozen.Noise", s.Noise); err != nil {
		return nil, err
	}
	start, eps := x.Clone(), make([]float32, x.Cols)
	return &control{key: kernel.Key(seed), frame: x.Clone(), draw: func(frame *matrix.Matrix, key kernel.Key) {
		copy(frame.Data, start.Data)
		addNoise(frame, s.Noise, key, eps)
		for i, v := range frame.Data {
			frame.Data[i] = min(max(v, 0), 1)
		}
	}}, nil
}

// control is a chain with no memory: each frame depends on the step alone.
type control struct {
	key   kernel.Key
	step  int
	frame *matrix.Matrix
	draw  func(frame *matrix.Matrix, key kernel.Key)
}

func (c *control) Next() *matrix.Matrix {
	c.draw(c.frame, c.key.At(c.step))
	c.step++
	return c.frame
}

// Blur smooths each image with a Gaussian of deviation sigma, in pixels. At the
// border the weights that fall inside the image are rescaled to sum to 1.
// Blurred images are worse samples than real ones, yet a Parzen estimate prefers them.
func Blur(x *matrix.Matrix, shape dataset.Shape, sigma float64) (*matrix.Matrix, error) {
	if err := checkDeviation("blur", sigma); err != nil {
		return nil, err
	}
	h, w := shape.Height, shape.Width
	if h < 1 || h*w != x.Cols {
		return nil, fmt.Errorf("cannot blur rows of %d values as %d×%d images: give their height and width", x.Cols, h, w)
	}
	out := x.Clone()
	if sigma == 0 {
		return out, nil
	}
	// The Gaussian separates: smooth the rows, then the columns.
	across, down, half := smoother(w, sigma), smoother(h, sigma), matrix.New(h, w)
	for i := range out.Rows {
		image := kernel.Of(matrix.Matrix{Rows: h, Cols: w, Data: out.Row(i)})
		kernel.Gemm(kernel.Of(*half), 1, image, across.T(), 0)
		kernel.Gemm(image, 1, down, kernel.Of(*half), 0)
	}
	return out, nil
}

// smoother returns the n×n matrix whose row i is a Gaussian centred on i that sums to 1.
func smoother(n int, sigma float64) kernel.Mat {
	m := matrix.New(n, n)
	for i := range n {
		var sum float32
		for j := range n {
			if z := float64(i-j) / sigma; math.Abs(z) < 6 { // further out, weights would be slow subnormals
				m.Set(i, j, float32(math.Exp(-z*z/2)))
				sum += m.At(i, j)
			}
		}
		kernel.Scale(m.Row(i), 1/sum)
	}
	return kernel.Of(*m)
}

// KMeans moves each centre to the mean of the rows of x that are nearest to it:
// one round of Lloyd's algorithm. A centre that attracts no row stays. Start
// from some rows of x and repeat. The centres are averages that nobody would
// take for samples, yet a Parzen estimate prefers them to real images.
func KMeans(ctx context.Context, x, centres *matrix.Matrix) (*matrix.Matrix, error) {
	if centres.Rows == 0 || centres.Cols != x.Cols {
		return nil, fmt.Errorf("%d centres of %d values do not suit images of %d: start from some of the images", centres.Rows, centres.Cols, x.Cols)
	}
	const block = 2016 // short enough to heed an interrupt
	owner := make([]int, x.Rows)
	for from := 0; from < x.Rows; from += block {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		pairwise.Closeness(x.Slice(from, min(from+block, x.Rows)), centres, func(i int, s []float32) {
			_, owner[from+i] = pairwise.Max(s)
		})
	}
	means, count := centres.Clone(), make([]float32, centres.Rows)
	for i, j := range owner {
		count[j]++
		kernel.Axpby(means.Row(j), 1/count[j], x.Row(i), 1-1/count[j])
	}
	return means, nil
}
