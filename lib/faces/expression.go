package faces

// The movements that make up an expression. Each is 0 at rest and about ±1 at
// its fullest.
const (
	innerBrow = iota // raised, or lowered and knit
	outerBrow        // raised or lowered
	upperLid         // opened wide, or drooping
	lowerLid         // raised by the cheek
	wrinkle          // of the nose, which lifts the upper lip
	corners          // of the mouth, up or down
	stretch          // of the mouth, wide or pursed
	jawDrop          // opens the mouth
	press            // thins the lips
	movements
)

type muscles [movements]float32

var expressions = [...]struct {
	name string
	muscles
}{
	{"anger", muscles{innerBrow: -1.1, outerBrow: 0.25, lowerLid: 0.4, corners: -0.15, stretch: -0.35, press: 1}},
	{"disgust", muscles{innerBrow: -0.55, outerBrow: -0.6, upperLid: -0.6, lowerLid: 0.9, wrinkle: 1, corners: -0.45, jawDrop: 0.25}},
	{"fear", muscles{innerBrow: 1, outerBrow: -0.1, upperLid: 0.9, corners: -0.5, stretch: 0.85, jawDrop: 0.45, press: 0.4}},
	{"happiness", muscles{outerBrow: 0.15, upperLid: -0.1, lowerLid: 0.8, corners: 1.1, stretch: 1, jawDrop: 0.45, press: 0.3}},
	{"sadness", muscles{innerBrow: 0.7, outerBrow: -0.8, upperLid: -0.6, corners: -1}},
	{"surprise", muscles{innerBrow: 1, outerBrow: 1.2, upperLid: 1, lowerLid: -0.4, stretch: -0.6, jawDrop: 1.1}},
	{"neutral", muscles{}},
}

func randomMuscles(rng dice, limit float32) (m muscles) {
	for i := range m {
		m[i] = rng.within(limit)
	}
	m[jawDrop] /= 3 // a mouth that hangs open is no small accident
	return m
}

// express paints the moving parts of the face on a sculpted head.
func (p *person) express(c *canvas, f Face) {
	var m muscles
	for i, full := range expressions[f.Expression].muscles {
		m[i] = float32(f.Strength)*full + p.rest[i] + f.twitch[i]
	}
	for _, i := range []int{wrinkle, jawDrop} {
		m[i] = max(m[i], 0)
	}
	p.creases(c, &m)
	p.mouth(c, &m)
	for _, s := range sides {
		p.eye(c, &m, s, f.gaze)
		p.brow(c, &m, s)
	}
	if p.glasses {
		p.spectacles(c)
	}
}

func (p *person) eye(c *canvas, m *muscles, s, gaze float32) {
	eye := lens{
		x: s * p.eyeX, y: p.eyeY + 0.3, half: p.eyeHalf, tilt: s * 0.45 * (m[innerBrow] - m[outerBrow]),
		top: -p.eyeUp - 1.3*m[upperLid], bottom: 1.5 - 1.1*m[lowerLid],
	}
	iris, white := oval{eye.x + gaze, p.eyeY - 0.1, 2, 2.1}, 0.55+0.5*p.skin
	c.paint(eye, 1, func(x, y float32) float32 { return mix(p.iris, white, ramp(iris.r2(x, y)-1, 0.6)) })
	lashes, lid := eye, eye
	lashes.top, lashes.bottom, lashes.rim = eye.top-0.5, eye.top-0.1, 0.3
	lid.top, lid.bottom, lid.rim = eye.bottom+0.3, eye.bottom+0.3, 0.3
	c.paint(lashes, 0.85, flat(0.08))
	c.paint(lid, 0.35, flat(0.1))
}

func (p *person) brow(c *canvas, m *muscles, s float32) {
	inner, outer := -2.3*m[innerBrow], -1.9*m[outerBrow]+0.4
	arch := -1.1 - 0.6*m[outerBrow] + 0.5*abs(m[innerBrow]-m[outerBrow])
	c.paint(lens{
		x: s * (p.eyeX + 0.9*min(m[innerBrow], 0)), y: p.eyeY - p.browGap + 0.5 + (inner+outer)/2,
		half: p.eyeHalf + 1.4, tilt: s * (outer - inner) / 2,
		top: arch - p.browThick/2, bottom: arch + p.browThick/2, rim: 0.45,
	}, 0.88, flat(0.6*p.hair))
}

func (p *person) mouth(c *canvas, m *muscles) {
	gap, lip := 5.6*m[jawDrop], p.lip*(1-0.5*m[press])
	// The corners move; the middle of the upper lip stays, but for a sneer.
	cornerY := p.mouthY - 2.3*m[corners] + 0.35*gap*(1-max(m[corners], 0))
	upper := p.mouthY - 0.15*gap - 1.7*m[wrinkle] - 0.3*m[corners]
	opening := lens{
		y: cornerY, half: p.mouthHalf * (1 + 0.3*m[stretch]),
		top: upper - cornerY, bottom: upper - cornerY + gap + 0.8*m[wrinkle], rim: 0.4,
	}
	lips := opening
	lips.top, lips.bottom, lips.rim = opening.top-0.8*lip, opening.bottom+1.2*lip, 0.5
	c.paint(lips, 0.9, flat(p.skin*p.lipTone))
	teeth := 0.92 * ramp(gap-1, 0.7) * ramp(m[stretch]+0.3, 0.3)
	c.paint(opening, 0.92, func(x, y float32) float32 {
		return mix(0.06, 0.95, teeth*overlap(y, upper+0.1, upper+2.1)*ramp(0.72*opening.half-abs(x), 1.5))
	})
	lowerLip := cornerY + opening.bottom + 0.7*lip
	c.bump(oval{0, lowerLip, 0.8 * opening.half, 2.2}, 0.6, 0.12)
	c.bump(oval{0, lowerLip + lip + 1, 5.5, 2}, -0.3, -0.2)
	for _, s := range sides {
		c.bump(oval{s * opening.half, cornerY, 2, 2}, -0.3, -0.22)
	}
}

// creases adds the folds of skin that movements leave.
func (p *person) creases(c *canvas, m *muscles) {
	smile, frown, worry := max(m[corners], 0), max(-m[innerBrow], 0), max(m[innerBrow], 0)
	fold := 0.04 + 0.16*smile + 0.2*m[wrinkle]
	for _, s := range sides {
		c.bump(oval{s * (p.eyeX + 1.5), p.noseY - 0.5, 6, 5}, 1.3*smile+0.8*m[wrinkle], 0.06*smile)
		c.bump(oval{s * 1.5, p.eyeY - 4, 1.4, 4}, 0, -0.38*frown)
		// From the wing of the nose round the corner of the mouth.
		reach := p.mouthHalf*(1+0.3*m[stretch]) + 2 - p.noseHalf
		for _, t := range [...]float32{0.1, 0.3, 0.5, 0.7, 0.9} {
			x, y := p.noseHalf+0.8+reach*t*(1.6-0.7*t), mix(p.noseY-m[wrinkle], p.mouthY-smile, t)
			c.bump(oval{s * x, y, 1.8, 2.2}, 0, -fold)
		}
	}
	for _, up := range [...]float32{0, 2.4} {
		c.paint(lens{y: p.eyeY - p.browGap - 4.2 - up, half: 9, top: -1.3, bottom: -0.3}, 0.2*worry, flat(0.1))
		c.paint(lens{y: p.eyeY + 2.4 - up, half: 3.2, top: -1.2, bottom: -0.2}, 0.45*m[wrinkle], flat(0.1))
	}
}

func (p *person) spectacles(c *canvas) {
	frame, half := flat(0.08), p.eyeX-1.8
	for _, s := range sides {
		c.paint(lens{x: s * p.eyeX, y: p.eyeY - 1.4, half: half, top: -2, bottom: -2, rim: 0.45}, 0.7, frame)
		c.paint(lens{x: s * p.eyeX, y: p.eyeY, half: half, top: 4.6, bottom: 4.6, rim: 0.55}, 0.55, frame)
		c.paint(lens{x: s * (p.eyeX + half + 1), y: p.eyeY - 1, half: 2, rim: 0.6}, 0.7, frame)
	}
	c.paint(lens{y: p.eyeY - 0.8, half: 2.4, top: -0.6, bottom: -0.6, rim: 0.5}, 0.7, frame)
}
