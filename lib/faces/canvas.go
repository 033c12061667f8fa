package faces

import "math"

// A canvas is a head seen from the front, as a painted relief. Lengths are in
// pixels from its middle, with x to the right and y down. It is larger than an
// image so that the camera has room to move.
type canvas struct {
	height [extent][extent]float32 // towards the viewer
	albedo [extent][extent]float32 // the share of light sent back
}

const (
	extent = 56
	middle = (extent - 1) / 2.0
)

// cells returns the range of rows or columns that covers the lengths low to high.
func cells(low, high float32) (from, to int) {
	return max(int(low+middle+0.5), 0), min(int(high+middle+1.5), extent)
}

func place(cell int) float32 { return float32(cell) - middle }

// An oval is an ellipse with its centre and radii.
type oval struct{ x, y, rx, ry float32 }

// r2 is the squared distance from the centre in radii: 1 on the outline.
func (o oval) r2(x, y float32) float32 {
	dx, dy := (x-o.x)/o.rx, (y-o.y)/o.ry
	return dx*dx + dy*dy
}

// bump raises the relief by lift and multiplies the albedo by 1 + tint at the
// centre of the oval; both fade smoothly to nothing at its outline.
func (c *canvas) bump(o oval, lift, tint float32) {
	top, bottom := cells(o.y-o.ry, o.y+o.ry)
	left, right := cells(o.x-o.rx, o.x+o.rx)
	for row := top; row < bottom; row++ {
		for col := left; col < right; col++ {
			if w := 1 - o.r2(place(col), place(row)); w > 0 {
				c.height[row][col] += lift * w * w
				c.albedo[row][col] *= 1 + tint*w*w
			}
		}
	}
}

// A lens is the area between two parabolas that meet at both ends: the shape
// of an eye, a brow, a lip or a wrinkle. With t running from −1 to 1 along it,
// an edge lies at y + tilt·t + bulge·(1 − t²), the bulge being top or bottom.
// The rim thickens it all along, by that much on either side.
type lens struct{ x, y, half, tilt, top, bottom, rim float32 }

// paint covers the lens with the albedo that tone gives at each place. A cell
// that is partly inside gets that part of the paint, which keeps edges smooth.
func (c *canvas) paint(l lens, opacity float32, tone func(x, y float32) float32) {
	left, right := cells(l.x-l.half, l.x+l.half)
	for col := left; col < right; col++ {
		x := place(col)
		across := opacity * overlap(x, l.x-l.half, l.x+l.half)
		t := clamp((x-l.x)/l.half, -1, 1)
		upper := l.y + l.tilt*t + l.top*(1-t*t) - l.rim
		lower := l.y + l.tilt*t + l.bottom*(1-t*t) + l.rim
		top, bottom := cells(upper, lower)
		for row := top; row < bottom; row++ {
			y := place(row)
			c.albedo[row][col] = mix(c.albedo[row][col], tone(x, y), across*overlap(y, upper, lower))
		}
	}
}

func flat(albedo float32) func(x, y float32) float32 {
	return func(_, _ float32) float32 { return albedo }
}

// overlap is the share of the cell centred on at that lies between low and high.
func overlap(at, low, high float32) float32 {
	return clamp(clamp(high-at, -0.5, 0.5)-clamp(low-at, -0.5, 0.5), 0, 1)
}

// photograph lights the canvas, in place, and writes what the camera sees.
func (c *canvas) photograph(image []float32, f Face) {
	yaw := float32(f.Yaw * math.Pi / 180)
	c.light(float32(f.Light*math.Pi/180)-yaw, 0.4+f.lampUp, 1+f.exposure)
	scale := 1 / (1 + f.zoom)
	for row := range side {
		for col := range side {
			x0 := (float32(col) - (side-1)/2.0 - f.shiftX) * scale
			y0 := (float32(row) - (side-1)/2.0 - f.shiftY) * scale
			x, y := x0+f.roll*y0, y0-f.roll*x0
			// When a head turns, what is near the camera moves with it and its
			// outline the other way. A paraboloid stands in for the depth.
			x -= yaw * (7.5 - 0.019*x*x - 0.004*y*y)
			image[row*side+col] = clamp(c.at(x, y), 0, 1)
		}
	}
}

// light turns albedo into brightness by Lambert's law, with some ambient light:
// albedo · (ambient + direct · max(0, normal·lamp)). Angles are in radians.
func (c *canvas) light(azimuth, elevation, exposure float32) {
	sinA, cosA := math.Sincos(float64(azimuth))
	sinE, cosE := math.Sincos(float64(elevation))
	lx, ly, lz := float32(sinA*cosE), float32(-sinE), float32(cosA*cosE)
	ambient, direct := 0.42*exposure, 0.7*exposure
	for row := 1; row < extent-1; row++ {
		above, here, below := &c.height[row-1], &c.height[row], &c.height[row+1]
		for col := 1; col < extent-1; col++ {
			nx, ny := (here[col-1]-here[col+1])/2, (above[col]-below[col])/2
			facing := (nx*lx + ny*ly + lz) / sqrt(nx*nx+ny*ny+1)
			c.albedo[row][col] *= ambient + direct*(facing+abs(facing))/2
		}
	}
}

// at interpolates between the four nearest cells. It keeps off the outermost
// ones, which have no slope and so were not lit.
func (c *canvas) at(x, y float32) float32 {
	x, y = clamp(x+middle, 1, extent-2), clamp(y+middle, 1, extent-2)
	col, row := int(x), int(y)
	upper, lower, t := &c.albedo[row], &c.albedo[row+1], x-float32(col)
	return mix(mix(upper[col], upper[col+1], t), mix(lower[col], lower[col+1], t), y-float32(row))
}

func mix(a, b, t float32) float32 { return a + (b-a)*t }
func sqrt(x float32) float32      { return float32(math.Sqrt(float64(x))) }
func abs(x float32) float32       { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func clamp(x, low, high float32) float32 {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}

// ramp rises smoothly from 0 to 1 as x goes from −width to width.
func ramp(x, width float32) float32 {
	t := clamp(0.5+x/(2*width), 0, 1)
	return t * t * (3 - 2*t)
}
