package partition

import (
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

// Tiles cuts an image into a grid of down × across disjoint rectangles, as
// equal as its size allows, listed row by row.
func Tiles(shape dataset.Shape, down, across int) (Partition, error) {
	if err := checkLayout(shape); err != nil {
		return Partition{}, err
	}
	rows, err := Runs(shape.Height, down)
	if err != nil {
		return Partition{}, fmt.Errorf("down the image: %w", err)
	}
	cols, err := Runs(shape.Width, across)
	if err != nil {
		return Partition{}, fmt.Errorf("across the image: %w", err)
	}
	return product(rows, cols), nil
}

// Patches is Windows in two dimensions: rectangles of one size, a stride apart,
// listed row by row. They overlap where the stride is less than the size.
func Patches(shape, size, stride dataset.Shape) (Partition, error) {
	if err := checkLayout(shape); err != nil {
		return Partition{}, err
	}
	rows, err := Windows(shape.Height, size.Height, stride.Height)
	if err != nil {
		return Partition{}, fmt.Errorf("down the image: %w", err)
	}
	cols, err := Windows(shape.Width, size.Width, stride.Width)
	if err != nil {
		return Partition{}, fmt.Errorf("across the image: %w", err)
	}
	return product(rows, cols), nil
}

// product has a block for each block of rows with each block of columns.
func product(rows, cols Partition) Partition {
	p := Partition{N: rows.N * cols.N}
	for _, ys := range rows.Blocks {
		for _, xs := range cols.Blocks {
			block := make([]int, 0, len(ys)*len(xs))
			for _, y := range ys {
				for _, x := range xs {
					block = append(block, y*cols.N+x)
				}
			}
			p.Blocks = append(p.Blocks, block)
		}
	}
	return p
}

// Grow makes the blocks of any partition overlap: each also gets the pixels
// that lie within margin steps up, down, left or right of it.
func (p Partition) Grow(shape dataset.Shape, margin int) (Partition, error) {
	if err := checkLayout(shape); err != nil {
		return Partition{}, err
	}
	if err := p.Validate(); err != nil {
		return Partition{}, err
	}
	if shape.Height*shape.Width != p.N {
		return Partition{}, fmt.Errorf("partition: it cuts %d features, but the shape is %d×%d; give the data's own shape", p.N, shape.Height, shape.Width)
	}
	if margin < 0 {
		return Partition{}, fmt.Errorf("partition: margin is %d; use 0 or more", margin)
	}
	grown := Partition{N: p.N}
	for _, block := range p.Blocks {
		block = slices.Clone(block)
		for range min(margin, shape.Height+shape.Width) {
			block = withNeighbours(block, shape)
		}
		grown.Blocks = append(grown.Blocks, block)
	}
	return grown, nil
}

func withNeighbours(block []int, shape dataset.Shape) []int {
	h, w := shape.Height, shape.Width
	for _, i := range block {
		y, x := i/w, i%w
		block = append(block, max(y-1, 0)*w+x, min(y+1, h-1)*w+x, y*w+max(x-1, 0), y*w+min(x+1, w-1))
	}
	slices.Sort(block)
	return slices.Compact(block)
}

// TileOrder lists the pixels of an image so that every stretch of the list is a
// compact patch. Along(TileOrder(shape), k) therefore gives k tiles of equal
// area for any k, and they nest from one k to the next, which the grids of Tiles
// do not. The list follows a Hilbert curve, stretched to fit the image.
func TileOrder(shape dataset.Shape) []int {
	h, w := max(shape.Height, 0), max(shape.Width, 0)
	side := 1
	for side < max(h, w) {
		side *= 2
	}
	order, along := span(0, h*w), make([]int, h*w)
	if min(h, w) == 1 {
		return order
	}
	for i := range along {
		y, x := i/w, i%w
		along[i] = hilbert(side, (2*x+1)*side/(2*w), (2*y+1)*side/(2*h))
	}
	slices.SortFunc(order, func(i, j int) int { return along[i] - along[j] })
	return order
}

// hilbert says how far (x, y) lies along the Hilbert curve through a square
// whose side is a power of two. The curve visits the four quarters in a U, each
// by a smaller copy of itself; the first and last are mirrored so that they join.
func hilbert(side, x, y int) int {
	if side == 1 {
		return 0
	}
	half := side / 2
	switch quarter := half * half; {
	case x < half && y < half:
		return hilbert(half, y, x)
	case x < half:
		return quarter + hilbert(half, x, y-half)
	case y >= half:
		return 2*quarter + hilbert(half, x-half, y-half)
	default:
		return 3*quarter + hilbert(half, half-1-y, side-1-x)
	}
}

func checkLayout(shape dataset.Shape) error {
	if shape.Height < 1 || shape.Width < 1 {
		return fmt.Errorf("partition: a shape of %d×%d is no layout; give the data a height and a width, or use Runs", shape.Height, shape.Width)
	}
	return nil
}
