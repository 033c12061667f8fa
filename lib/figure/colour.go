package figure

import (
	"image/color"
	"math"
)

// A Colour is one of the colours that Okabe and Ito chose to stay distinct
// under colour blindness, or one from [RGB]. The zero value lets the figure choose.
type Colour int

// The colours, in the order in which series take them. Colour(i+1) is the
// colour of series i, and the order repeats after the last.
const (
	Blue Colour = iota + 1
	Orange
	Green
	Red
	Purple
	Sky
	Black
	Grey
)

// RGB returns any other colour.
func RGB(red, green, blue uint8) Colour {
	return 1<<24 | Colour(red)<<16 | Colour(green)<<8 | Colour(blue)
}

var (
	ink       = color.Gray{Y: 34}
	gridColor = color.Gray{Y: 232}
	palette   = []color.RGBA{
		{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {213, 94, 0, 255},
		{204, 121, 167, 255}, {86, 180, 233, 255}, {34, 34, 34, 255}, {140, 140, 140, 255},
	}
	white = color.RGBA{255, 255, 255, 255}
)

// or returns the colour, or the fallback if none was chosen.
func (c Colour) or(fallback Colour) color.RGBA {
	if c <= 0 {
		c = fallback
	}
	if c >= 1<<24 {
		return color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 255}
	}
	return palette[int(c-1)%len(palette)]
}

// mix goes from a at t = 0 to b at t = 1.
func mix(a, b color.RGBA, t float64) color.RGBA {
	between := func(x, y uint8) uint8 { return uint8(math.Round(float64(x)*(1-t) + float64(y)*t)) }
	return color.RGBA{between(a.R, b.R), between(a.G, b.G), between(a.B, b.B), 255}
}

// A ramp maps [0, 1] to colours through evenly spaced stops.
type ramp []color.RGBA

var (
	greys = ramp{{0, 0, 0, 255}, white}
	blues = ramp{white, {158, 202, 235, 255}, {0, 114, 178, 255}, {8, 38, 84, 255}}
	signs = ramp{{8, 58, 114, 255}, {86, 160, 213, 255}, white, {236, 146, 74, 255}, {140, 45, 4, 255}}
)

// at clips t to [0, 1]. A missing value gets a green that no ramp holds.
func (r ramp) at(t float64) color.RGBA {
	if math.IsNaN(t) {
		return color.RGBA{190, 205, 185, 255}
	}
	// The eye cannot tell more levels apart, and fewer compress better.
	t = math.Round(min(max(t, 0), 1)*64) / 64 * float64(len(r)-1)
	i := min(int(t), len(r)-2)
	return mix(r[i], r[i+1], t-float64(i))
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
