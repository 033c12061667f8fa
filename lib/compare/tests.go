package compare

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

// Minus returns group a less group b, paired by repeat.
func (c Column) Minus(a, b string) Difference { return Paired(c.Get(a), c.Get(b)) }

// Higher tests the claim that group a lies above each of the others.
func (c Column) Higher(a string, others ...string) Test { return c.HigherBy(0, a, others...) }

// HigherBy is Higher by more than a margin.
func (c Column) HigherBy(margin float64, a string, others ...string) Test {
	return c.each(others, func(b string) Test {
		d := c.Minus(a, b)
		return d.Above(margin).Because("%s minus %s %v", a, b, d)
	})
}

// Lower tests the claim that group a lies below each of the others.
func (c Column) Lower(a string, others ...string) Test {
	return c.each(others, func(b string) Test {
		d := c.Minus(b, a)
		return d.Above(0).Because("%s minus %s %v", b, a, d)
	})
}

// Times tests the claim that group a is more than so many times each of the others. It pairs the logarithms.
func (c Column) Times(factor float64, a string, others ...string) Test {
	logs := c.Of("", math.Log)
	return c.each(others, func(b string) Test {
		d := logs.Minus(a, b)
		return d.Above(math.Log(factor)).Because("%s is %.2f times %s (95%% interval %.2f to %.2f, n = %d)",
			a, math.Exp(d.Mean), b, math.Exp(d.Low), math.Exp(d.High), d.N)
	})
}

// Above tests the claim that each of the named groups lies above a bound. With no names it tests them all.
func (c Column) Above(bound float64, names ...string) Test {
	return c.against(names, func(d Difference) Verdict { return d.Above(bound) })
}

// Within is Above for the claim that a group lies within a margin of zero.
func (c Column) Within(margin float64, names ...string) Test {
	return c.against(names, func(d Difference) Verdict { return d.within(margin) })
}

func (c Column) against(names []string, judge func(Difference) Verdict) Test {
	if len(names) == 0 {
		names = c.Names()
	}
	return c.each(names, func(name string) Test {
		d := c.Interval(name)
		return judge(d).Because("%s %v", name, d)
	})
}

// RisesWith tests the claim that the groups which are higher in x are higher in c too:
// each repeat gives a correlation over the groups, and those must lie above zero. It needs four groups or more.
func (c Column) RisesWith(x Column) Test {
	correlations := make([]float64, len(c.Groups[0].Repeats))
	for i := range correlations {
		var xs, ys []float64
		for _, group := range c.Groups {
			xs, ys = append(xs, x.Get(group.Name)[i]), append(ys, group.Repeats[i])
		}
		correlations[i] = math.Atanh(stat.Correlation(xs, ys, nil)) // Fisher's z, which is about normal
	}
	d := meanOf(correlations)
	few := 1.96 / math.Sqrt(float64(len(c.Groups)-3)) // what so few groups leave open, however well the repeats agree
	margin := math.Hypot(d.High-d.Mean, few)
	d.Low, d.High = d.Mean-margin, d.Mean+margin
	return c.about(d.Above(0).Because("Over %d conditions, the correlation of %q with %q is %+.2f (95%% interval %+.2f to %+.2f, n = %d).",
		len(c.Groups), c.Name, x.Name, math.Tanh(d.Mean), math.Tanh(d.Low), math.Tanh(d.High), d.N))
}

// each needs the test to hold for every name. Of many parts it quotes those that decide.
func (c Column) each(names []string, test func(name string) Test) Test {
	const most = 3
	parts, verdicts := make([]Test, len(names)), make([]Verdict, len(names))
	for i, name := range names {
		parts[i] = test(name)
		verdicts[i] = parts[i].Verdict
	}
	verdict, quoted := allOf(verdicts...), []string{}
	for _, part := range parts {
		if len(names) <= most || part.Verdict == verdict && len(quoted) < most {
			quoted = append(quoted, part.Evidence)
		}
	}
	if len(quoted) < len(names) {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-len(quoted)))
	}
	return c.about(verdict.Because("%s: %s.", c.Name, strings.Join(quoted, "; ")))
}

func (c Column) about(t Test) Test {
	t.About = c.conditions().shared()
	return t
}

// Saved is how many points of error the predictions after save over those before, paired by test example.
// Two classifiers share most of their mistakes, so that is far sharper than comparing their error rates.
func Saved(before, after, labels []int) Difference {
	return Paired(wrong(before, labels), wrong(after, labels))
}

// Mistakes is [Saved] for many classifiers. Its repeats are the test examples: for each, the percentage of a group's
// classifiers that get it wrong. So a group's mean is its error, and its differences are paired by example.
func Mistakes[T any](classifiers Groups[T], labels []int, predicted func(T) []int) Column {
	c := Column{Name: "Test error, %"}
	for _, group := range classifiers {
		points := make([]float64, len(labels))
		for _, classifier := range group.Repeats {
			floats.AddScaled(points, 1/float64(len(group.Repeats)), wrong(predicted(classifier), labels))
		}
		c.Groups = append(c.Groups, Holding(group, points))
	}
	return c
}

// wrong is 100 for each example that is given another class than its label, and 0 for the others.
func wrong(predicted, labels []int) []float64 {
	points := make([]float64, len(labels))
	for i, label := range labels {
		if label != dataset.Unlabelled && predicted[i] != label {
			points[i] = 100
		}
	}
	return points
}
