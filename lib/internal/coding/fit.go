package coding

import (
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// MostLevels is how many different values are still levels, such as ratings or genotypes, and not shades of grey.
const MostLevels = 11

// Fit completes c from the values of the training split, which is the first, and takes all splits through it.
// In a mixed table each column is a quantity of its own. Fit reports whether the values are grey levels.
// The columns that have Levels hold places among those, and the columns in reals are real even if they have two values.
func (k Coder) Fit(c *dataset.Coding, splits []Split, mixed bool, reals []int) (greys bool, err error) {
	for _, s := range splits {
		defer bridgeGaps(s.X)()
	}
	if k.Scale == "columns" && k.Resize.Width > 0 {
		return false, advice.Errorf("{Scale columns} gives each pixel its own unit, so the images cannot be resized; use {Scale minmax}")
	}
	training, levels := splits[0], countLevels(splits[0].X.Data)
	mixed = mixed || c.Levels != nil
	k.chooseRanges(c, training, levels, mixed && levels > 2)
	spanLevels(c)
	many := levels > MostLevels
	if c.Images = c.Shape.Height > 1 && !c.Guessed && (many || c.FullScale() || training.White > 0); !c.Images {
		c.Kinds = kindsOf(training.X, c, mixed || levels <= 2, reals)
	}
	greys = c.Images || many && !mixed && c.FullScale()
	if k.Low == k.High && training.White == 0 && (!greys || !c.FullScale()) {
		if err := k.checkOutliers(training.X, c); err != nil {
			return false, err
		}
	}
	c.Clipped = k.Low < k.High
	later := *c
	c.Clipped = k.encode(training, *c) > 0 // a model's later files are clipped only if its own was
	if greys && !later.Clipped && len(splits) > 1 {
		later.Clipped = binaryShare(training.X) >= enoughForBinary // to a binary unit, a grey level is a probability
	}
	return greys, k.encodeOthers(splits, later)
}

// encodeOthers takes the validation and test splits through c, unless they seem to be in other units.
func (k Coder) encodeOthers(splits []Split, c dataset.Coding) error {
	training := splits[0]
	for _, s := range splits[1:] {
		values := s.X.Data
		if k.Scale == "" && slices.Min(c.High)/max(training.White, 1) > 32 && slices.Min(values) >= 0 && slices.Max(values) <= 1 && !allWhole(values) {
			return advice.Errorf("the training values reach %g but the %s values lie in 0 to 1; save them in one unit, or give {Scale LOW:HIGH}", slices.Max(c.High), s.Role)
		}
		outside := k.encode(s, c)
		if k.Scale == "" && (s.Len() >= 20 && 10*outside > len(values) && training.Len() >= 100 || c.FullScale() && c.High[0] == 1 && 20*outside > len(values)) {
			return advice.Errorf("%d of the %d %s values lie outside the range of the training values; save the splits in one unit, or give {Scale LOW:HIGH}", outside, len(values), s.Role)
		}
	}
	return nil
}

// countLevels counts the different values, and stops beyond MostLevels.
func countLevels(values []float32) int {
	var seen []float32
	for i := 0; i < len(values) && len(seen) <= MostLevels; i++ {
		if !slices.Contains(seen, values[i]) {
			seen = append(seen, values[i])
		}
	}
	return len(seen)
}

// kindsOf says which values each column takes. Where the columns are one quantity, such as counts,
// one that happens to hold only the two ends of the range does not have two levels.
func kindsOf(x *matrix.Matrix, c *dataset.Coding, twoLevels bool, reals []int) []dataset.Kind {
	kinds := slices.Repeat([]dataset.Kind{lo.Ternary(twoLevels, dataset.TwoLevel, dataset.Whole)}, x.Cols)
	for _, j := range reals {
		kinds[j] = dataset.Whole
	}
	for j, levels := range c.Levels {
		if levels != nil {
			kinds[j] = lo.Ternary(len(levels) > 2, dataset.Categorical, dataset.TwoLevel)
		}
	}
	for i := range x.Rows {
		for j, v := range x.Row(i) {
			if kinds[j] == dataset.TwoLevel && v != c.Low[j] && v != c.High[j] {
				kinds[j] = dataset.Whole
			}
			if kinds[j] == dataset.Whole && !(isWhole(v) && isWhole(c.Low[j]) && isWhole(c.High[j])) {
				kinds[j] = dataset.Real
			}
		}
	}
	return kinds
}

// chooseRanges sets c.Low and c.High, by the table in docs/data.md.
func (k Coder) chooseRanges(c *dataset.Coding, s Split, levels int, byColumn bool) {
	low, high := slices.Clone(s.X.Row(0)), slices.Clone(s.X.Row(0))
	for i := range s.X.Rows {
		for j, v := range s.X.Row(i) {
			low[j], high[j] = min(low[j], v), max(high[j], v)
		}
	}
	c.Low, c.High = matrix.Row(low).Scaled(max(s.White, 1)).Data, matrix.Row(high).Scaled(max(s.White, 1)).Data
	least, most := slices.Min(c.Low), slices.Max(c.High)
	if least == most {
		k.Note("Every training value is %g, so there is nothing to learn.", least)
	}
	switch automatic := k.Scale == ""; {
	case k.Low < k.High:
		least, most = k.Low, k.High
	case automatic && s.White > 0:
		if most < s.White/8 {
			k.Note("The brightest pixel is %.0f of a possible %.0f; {Scale minmax} stretches the range.", most, s.White)
		}
		least, most = 0, s.White
	case automatic && c.Levels != nil:
		k.checkPrecision(c.Low, c.High)
		return
	case automatic && least >= 0 && most <= 1:
		least, most = 0, 1
	case k.Scale == "columns", automatic && byColumn:
		k.Note("Each column's own range in the training split became 0 to 1; {Scale minmax} uses one range for all.")
		k.checkPrecision(c.Low, c.High)
		return
	case automatic && least >= 0 && most > 32 && most <= 255 && (levels > 2 || least == 0 && most == 255):
		k.Note("Values run from %g to %g and were divided by 255; {Scale} says otherwise.", least, most)
		least, most = 0, 255
	default:
		k.Note("The training split's range, %g to %g, became 0 to 1; {Scale LOW:HIGH} or columns says otherwise.", least, most)
		k.checkPrecision([]float32{least}, []float32{most})
	}
	setRange(c, least, most, s.X.Cols)
}

// checkPrecision warns of values, such as time stamps, whose differences float32 blurs.
func (k Coder) checkPrecision(low, high []float32) {
	for j := range low {
		size := math.Abs(float64(high[j]))
		if spread := float64(high[j] - low[j]); spread < size*1e-5 && (spread > 0 || size > 1<<24) {
			k.Note("Values near %g differ only in their last digits, and about seven digits are kept; subtract their offset before saving.", high[j])
			return
		}
	}
}
