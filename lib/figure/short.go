package figure

import (
	"reflect"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Lines returns a plot of the series with labelled axes.
func Lines(xLabel, yLabel string, series ...Series) Plot {
	return Plot{X: Axis{Label: xLabel}, Y: Axis{Label: yLabel}, Series: series}
}

// Curve returns the series through the points (x, y). A nil x means 1, 2, 3, ….
func Curve[T ~int | ~float32 | ~float64](name string, x []float64, y []T) Series {
	return Series{Name: name, X: x, Y: Floats(y)}
}

// LogX returns the plot with a logarithmic x axis.
func (p Plot) LogX() Plot { p.X.Log = true; return p }

// LogY returns the plot with a logarithmic y axis.
func (p Plot) LogY() Plot { p.Y.Log = true; return p }

// Level returns the plot with a dashed line at the height y.
func (p Plot) Level(name string, y float64) Plot {
	p.Rules = append(slices.Clip(p.Rules), Rule{Name: name, At: y})
	return p
}

// Rows starts film strips of pictures of that shape. Add each with [Strips.Row].
func Rows(shape dataset.Shape) Strips { return Strips{Shape: shape} }

// Row returns the strips with one more.
func (s Strips) Row(label string, x *matrix.Matrix) Strips {
	s.Rows = append(slices.Clip(s.Rows), Strip{Label: label, X: x})
	return s
}

// Weights returns the strips drawn as weights are: zero white, negative values blue and positive ones orange.
func (s Strips) Weights() Strips { s.Signed = true; return s }

// Below sets figures one below the other.
func Below(figures ...Figure) Panels { return Panels{Figures: figures, Columns: 1} }

// Beside sets figures in one row.
func Beside(figures ...Figure) Panels { return Panels{Figures: figures, Columns: len(figures)} }

// Titled returns the figure under a title.
func Titled(title string, f Figure) Figure {
	if _, nested := f.(Panels); !nested && reflect.ValueOf(f).Kind() == reflect.Struct {
		copied := reflect.New(reflect.TypeOf(f)).Elem()
		if copied.Set(reflect.ValueOf(f)); copied.FieldByName("Title").IsValid() { // all figures but a Gonum have one
			copied.FieldByName("Title").SetString(title)
			return copied.Interface().(Figure)
		}
	}
	return Panels{Title: title, Figures: []Figure{f}}
}

// Signed draws a matrix as colours, from blue at −limit through white to orange at +limit.
// A limit of 0 fits the values.
func Signed(values *matrix.Matrix, limit float64, xLabel, yLabel, label string) Heat {
	return Heat{Values: values, Signed: true, Min: -limit, Max: limit, X: Axis{Label: xLabel}, Y: Axis{Label: yLabel}, Label: label}
}
