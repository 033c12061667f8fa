package sampling

import (
	"errors"
	"fmt"
	"math"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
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
	across, down := smoother(w, sigma), smoother(h, sigma)
	for i := range out.Rows {
		copy(out.Row(i), matrix.Mul(down, matrix.MulT(&matrix.Matrix{Rows: h, Cols: w, Data: x.Row(i)}, across)).Data)
	}
	return out, nil
}

// smoother returns the n×n matrix whose row i is a Gaussian centred on i that sums to 1.
func smoother(n int, sigma float64) *matrix.Matrix {
	m := matrix.New(n, n)
	for i := range m.Data {
		if z := float64(i/n-i%n) / sigma; math.Abs(z) < 6 { // further out, weights would be slow subnormals
			m.Data[i] = float32(math.Exp(-z * z / 2))
		}
	}
	return m.Over(matrix.Column(m.RowSums()))
}
