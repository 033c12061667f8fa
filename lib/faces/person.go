package faces

import "math"

// A person is what stays the same in all images of someone. Lengths are in
// pixels on the canvas; tones are albedos.
type person struct {
	skin, hair, iris, lipTone, backdrop float32

	width, chin, jaw           float32 // jaw: 0 is square, more is pointed
	hairline, parting, fringe  float32
	hairEnd                    float32 // how far down the sides the hair reaches
	eyeX, eyeY, eyeHalf, eyeUp float32
	browGap, browThick         float32
	noseY, noseHalf, noseLift  float32
	mouthY, mouthHalf, lip     float32
	beard                      float32 // 0 for none
	glasses                    bool
	rest                       muscles // the face at rest
}

func randomPerson(rng dice) person {
	p := person{
		skin: rng.between(0.52, 0.9), iris: rng.between(0.04, 0.2), lipTone: rng.between(0.55, 0.78),
		backdrop: rng.between(0.25, 0.6),
		width:    rng.between(17.5, 21), chin: rng.between(22.5, 25.5), jaw: rng.between(0.02, 0.24),
		hairline: rng.between(-24, -18.5), parting: rng.within(9), fringe: rng.between(0.012, 0.035),
		hairEnd: rng.between(-7, -1),
		eyeX:    rng.between(8, 9.8), eyeY: rng.between(-6.6, -5), eyeHalf: rng.between(3.8, 4.7), eyeUp: rng.between(1.7, 2.3),
		browGap: rng.between(4, 5.2), browThick: rng.between(0.7, 1.7),
		noseY: rng.between(3, 5), noseHalf: rng.between(3.2, 4.6), noseLift: rng.between(3.4, 5.2),
		mouthHalf: rng.between(5.8, 7.6), lip: rng.between(1.2, 2.1),
		glasses: rng.chance(0.12),
		rest:    randomMuscles(rng, 0.14),
	}
	p.mouthY = p.noseY + rng.between(7.6, 9)
	p.hair = p.skin * mix(0.08, 0.62, rng.Float32()*rng.Float32())
	if rng.chance(0.45) {
		p.hairEnd = rng.between(10, 34)
	} else if rng.chance(0.35) {
		p.beard = rng.between(0.25, 0.6)
	}
	return p
}

// sculpt makes the parts of the head that no expression moves.
func (p *person) sculpt() *canvas {
	c := new(canvas)
	for row := range extent {
		for col := range extent {
			c.height[row][col], c.albedo[row][col] = p.head(place(col), place(row))
		}
	}
	c.bump(oval{0, p.noseY - 4, 4, 11}, 0.6*p.noseLift, 0.04)           // bridge of the nose
	c.bump(oval{0, p.noseY - 0.5, p.noseHalf, 4}, 0.6*p.noseLift, 0.08) // its tip
	c.bump(oval{0, p.noseY + 3, p.noseHalf + 1.5, 2}, 0, -0.25)         // its shadow
	c.bump(oval{0, p.mouthY, 11, 7}, 1.3, 0)                            // the teeth behind the lips
	c.bump(oval{0, p.chin - 4, 7, 4.5}, 1.2, 0)                         // chin
	for _, s := range sides {
		c.bump(oval{s * (p.eyeX - 0.6), p.eyeY - 0.4, 8, 5.8}, -1.9, -0.24)   // eye socket
		c.bump(oval{s * p.eyeX, p.eyeY, 4.8, 3.6}, 1, 0)                      // eyeball
		c.bump(oval{s * (p.eyeX + 2), p.noseY - 1, 8, 7}, 1.1, 0.03)          // cheekbone
		c.bump(oval{s * p.noseHalf * 0.8, p.noseY + 0.6, 2.6, 2.6}, 1.1, 0)   // wing of the nose
		c.bump(oval{s * p.noseHalf * 0.6, p.noseY + 2.1, 2, 1.3}, -0.2, -0.6) // nostril
	}
	return c
}

// sides mirrors a feature: the viewer's left, then right.
var sides = [2]float32{-1, 1}

// head returns the height and albedo of the bare head at a place. From back to
// front it lays the backdrop, long hair, neck, ears, face, beard and scalp.
func (p *person) head(x, y float32) (height, albedo float32) {
	const crown, cheekLine = 28, -2
	ry, width := float32(crown), p.width
	if y > cheekLine {
		ry = p.chin - cheekLine
		width *= 1 - p.jaw*(y-cheekLine)*(y-cheekLine)/(ry*ry)
	}
	r := sqrt(oval{0, cheekLine, width, ry}.r2(x, y))
	outside := (r - 1) * width // roughly, the distance from the outline
	strands := p.hair * (1 + 0.2*float32(math.Sin(float64(1.3*(x-p.parting)*40/(y+60)))))

	albedo = mix(p.backdrop, strands, ramp(p.hairEnd-y, 3)*ramp(p.width+3.5+clamp(y, -30, 0)*0.08-abs(x), 1.2))
	underChin := mix(0.42, 0.7, ramp(outside-4, 4))
	albedo = mix(albedo, p.skin*underChin, ramp(0.62*p.width-abs(x), 1)*ramp(y, 1))
	ear := oval{p.width + 0.3, 0, 2.6, 5.5}
	albedo = mix(albedo, 0.68*p.skin, ramp(1-ear.r2(abs(x), y), 0.5)*ramp(4-p.hairEnd, 1))

	beardLine := p.noseY + 3.6 + 4*ramp(abs(x)-7, 4) - 11*ramp(abs(x)-p.width+2, 6)
	skin := p.skin * (1 - p.beard*ramp(y-beardLine, 1.8))
	hairline := p.hairline + p.fringe*(x-p.parting/2)*(x-p.parting/2) + 14*ramp(abs(x)-p.width+1, 3.5)
	albedo = mix(albedo, mix(skin, strands, ramp(clamp(hairline, -crown, p.hairEnd)-y, 1.6)), ramp(-outside, 0.9))

	// A dome, flatter in front than a sphere, that meets the backdrop without a step.
	dome := clamp(1-0.5*r*r-0.42*r*r*r*r, 0, 1)
	return 11 * dome * ramp(dome-0.04, 0.12), albedo
}
