package spatial

import (
	"math"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

// Curve gives means over the unordered pairs of features (i, j) at each
// distance. A feature paired with itself is at distance 0. A mean over no pairs
// is NaN.
type Curve struct {
	Name     string
	Distance []float64
	Pairs    []int
	// Variogram is the mean of var(Xi − Xj). That is 2γ; geostatistics
	// packages report γ.
	Variogram []float64
	// Correlation is the mean of corr(Xi, Xj) over the pairs that have one.
	// A pair with a constant feature has none.
	Correlation []float64
	// CorrelationAsOne counts those pairs as 1, as the paper's Figure 5 does.
	CorrelationAsOne []float64
}

// A binning sorts pairs of pixels by the offset (dy, dx) between them.
//
// The pixel at (y, x) has the code y·(2W−1) + x. The difference of two codes
// then tells their offset, so one look-up finds a pair's bin.
type binning struct {
	name  string
	width int
	step  float64 // the distance from one bin to the next
	bins  int
	binOf []int32 // by the absolute difference of two codes; −1 for no bin
}

func newBinning(name string, shape dataset.Shape, step float64, bin func(dy, dx int) int) binning {
	b := binning{name: name, width: shape.Width, step: step}
	for dy := range shape.Height {
		for dx := 1 - shape.Width; dx < shape.Width; dx++ {
			if dy > 0 || dx >= 0 {
				b.binOf = append(b.binOf, int32(bin(dy, dx)))
				b.bins = max(b.bins, bin(dy, dx)+1)
			}
		}
	}
	return b
}

func (b binning) code(pixel int) int { return pixel/b.width*(2*b.width-1) + pixel%b.width }

// byDistance rounds the Euclidean distance to the nearest integer.
func byDistance(shape dataset.Shape) binning {
	return newBinning("all directions", shape, 1, func(dy, dx int) int {
		return int(math.Round(math.Hypot(float64(dy), float64(dx))))
	})
}

// byDirection keeps the pairs that lie exactly along a row, a column or a diagonal.
func byDirection(shape dataset.Shape) []binning {
	if min(shape.Height, shape.Width) == 1 {
		return nil
	}
	along := func(name string, y, x int) binning {
		return newBinning(name, shape, math.Hypot(float64(y), float64(x)), func(dy, dx int) int {
			if steps := max(dy, dx); dy == steps*y && dx == steps*x {
				return steps
			}
			return -1
		})
	}
	return []binning{along("horizontal", 0, 1), along("vertical", 1, 0), along("falling diagonal", 1, 1), along("rising diagonal", 1, -1)}
}

// sums adds up what the statistics need over the pairs of one bin.
type sums struct {
	pairs, defined         int
	variogram, correlation float64
	absCov, sdProduct      float64
}

// tally sums over every pair that c holds, with feature i standing at pixel[i].
func (c *covariance) tally(b binning, pixel []int) []sums {
	codes := make([]int, len(c.features))
	for j, i := range c.features {
		codes[j] = b.code(pixel[i])
	}
	bins := make([]sums, b.bins)
	for a, row := range c.rows {
		codeA, sdA := codes[a], c.sd[a]
		codes, sd := codes[a:], c.sd[a:]
		for j, cov := range row {
			bin := b.binOf[max(codes[j]-codeA, codeA-codes[j])]
			if bin < 0 {
				continue
			}
			s, product := &bins[bin], sdA*sd[j]
			if j == 0 {
				cov = product // exact, where the float32 product is not
			}
			s.pairs++
			s.variogram += sdA*sdA + sd[j]*sd[j] - 2*cov // var(X−Y) = var X + var Y − 2 cov(X,Y)
			if product > 0 {
				s.defined++
				s.correlation += cov / product
				s.absCov += math.Abs(cov)
				s.sdProduct += product
			}
		}
	}
	return bins
}

func (b binning) curve(bins []sums) Curve {
	c := Curve{Name: b.name}
	for d, s := range bins {
		c.Distance = append(c.Distance, float64(d)*b.step)
		c.Pairs = append(c.Pairs, s.pairs)
		c.Variogram = append(c.Variogram, max(s.variogram, 0)/float64(s.pairs))
		c.Correlation = append(c.Correlation, s.correlation/float64(s.defined))
		c.CorrelationAsOne = append(c.CorrelationAsOne, (s.correlation+float64(s.pairs-s.defined))/float64(s.pairs))
	}
	return c
}
