package measure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
)

// cutEvenly gives each value the number of its bin, from 0, and says how many bins there are: at most n,
// none empty. Equal values share a bin, so a unit that is nearly always 0 has few.
func cutEvenly(values []float32, n int) (bins []uint8, count int) {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	var edges []float32 // the lowest value of each bin but the first
	for b := 1; b < n; b++ {
		at := b * len(sorted) / n
		for at < len(sorted) && sorted[at] == sorted[0] {
			at++
		}
		if at < len(sorted) {
			edges = append(edges, sorted[at])
		}
	}
	edges = slices.Compact(edges)
	bins = make([]uint8, len(values))
	for i, v := range values {
		for _, edge := range edges {
			if v >= edge {
				bins[i]++
			}
		}
	}
	return bins, len(edges) + 1
}

// A shuffledFactor is a factor, with its levels renumbered to leave no gaps, and shufflings of it.
type shuffledFactor struct {
	real     []int32
	shuffled [][]int32
	shares   []float64 // of each level
}

func shuffleFactor(factor []int, cfg DisentangleConfig) shuffledFactor {
	levels := slices.Compact(slices.Sorted(slices.Values(factor)))
	f := shuffledFactor{real: make([]int32, len(factor)), shares: make([]float64, len(levels))}
	for i, value := range factor {
		level, _ := slices.BinarySearch(levels, value)
		f.real[i] = int32(level)
		f.shares[level] += 1 / float64(len(factor))
	}
	order := make([]int, len(factor))
	for s := range cfg.Shuffles {
		kernel.Key(cfg.Seed).At(s).Perm(order)
		shuffled := make([]int32, len(factor))
		for i, from := range order {
			shuffled[i] = f.real[from]
		}
		f.shuffled = append(f.shuffled, shuffled)
	}
	return f
}

func (f shuffledFactor) entropy() float64 { return stat.Entropy(f.shares) / math.Ln2 }

// beyondChance returns one unit's information about the factor and its purity, both corrected by the shufflings.
func (f shuffledFactor) beyondChance(bins []uint8, count int) (bits, purity float32) {
	table := make([]int32, count*len(f.shares))
	var meanBits, mostBits, meanPurity float64
	for _, shuffled := range f.shuffled {
		b, p := f.associate(table, bins, shuffled)
		meanBits, mostBits, meanPurity = meanBits+b, max(mostBits, b), meanPurity+p
	}
	meanBits, meanPurity = meanBits/float64(len(f.shuffled)), meanPurity/float64(len(f.shuffled))
	b, p := f.associate(table, bins, f.real)
	if b > mostBits {
		bits = float32(b - meanBits)
	}
	if meanPurity < 1 { // a bin of one example is pure whatever the factor
		purity = float32((p - meanPurity) / (1 - meanPurity))
	}
	return bits, purity
}

// associate counts each pair of a bin and a level in table. It returns the mutual information of
// those counts, in bits, and the largest share that one level has of the first or the last bin.
func (f shuffledFactor) associate(table []int32, bins []uint8, levels []int32) (bits, purity float64) {
	clear(table)
	width := len(f.shares)
	for i, bin := range bins {
		table[int(bin)*width+int(levels[i])]++
	}
	for from := 0; from < len(table); from += width {
		row, total := table[from:from+width], 0.0
		for _, n := range row {
			total += float64(n)
		}
		for level, n := range row {
			if n > 0 {
				bits += float64(n) * math.Log2(float64(n)/total/f.shares[level])
			}
		}
		if from == 0 || from+width == len(table) {
			purity = max(purity, float64(slices.Max(row))/total)
		}
	}
	return bits / float64(len(bins)), purity
}
