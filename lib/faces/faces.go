// Package faces draws synthetic 48×48 grey faces from a seed.
//
// They stand in for the Toronto Face Database, which is not public. They are
// not photographs, so results on them cannot be compared with published ones.
// In return the cause of every image is known: who it shows, with what
// expression, under what light and in what pose.
package faces

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// folds is the number of folds of a Set.
const folds = 5

const (
	side     = 48      // of an image, in pixels
	maxLight = 60.0    // degrees
	maxYaw   = 25.0    // degrees
	maxFaces = 500_000 // 4.6 GB
)

// Config says how many faces to draw. The zero value gives 12,000.
type Config struct {
	People int    // different people, at least 5; default 200
	Each   int    // images of each person; default 60
	Seed   uint64 // fixes the people and their images
}

// Face holds the causes of one image.
type Face struct {
	Person     int     // who, from 0
	Expression int     // 0 to 6: anger, disgust, fear, happiness, sadness, surprise, neutral
	Strength   float64 // of the expression, from 0 (none) to 1
	Light      float64 // where the lamp stands, in degrees from −60 (the viewer's left) to 60
	Yaw        float64 // where the head turns, in degrees from −25 (the viewer's left) to 25

	// The small accidents of a photograph; zero in a Face built by hand.
	twitch                 muscles
	shiftX, shiftY, roll   float32
	zoom, exposure, lampUp float32
	gaze                   float32
}

// Set is a data set of faces, labelled by expression, with their causes.
type Set struct {
	*dataset.Set
	Faces []Face // Faces[i] caused row i
}

// Draw draws cfg.Each images of each of cfg.People people. Person, expression,
// light and pose vary independently. The rows cycle through the people and the
// expressions, so the first rows of a set or of a split are a balanced sample.
func Draw(cfg Config) (*Set, error) {
	people, each := cmp.Or(cfg.People, 200), cmp.Or(cfg.Each, 60)
	if people < folds || each < 1 {
		return nil, fmt.Errorf("faces: People is %d and Each is %d; use at least %d people (one a fold) and 1 image of each", people, each, folds)
	}
	if people > maxFaces/each {
		return nil, fmt.Errorf("faces: %d images of each of %d people is too many; ask for at most %d in all", each, people, maxFaces)
	}
	faces := make([]Face, people*each)
	for person := range people {
		rng := stream(cfg.Seed, person, forImages)
		for take := range each {
			faces[take*people+person] = randomFace(rng, person, (person+take)%len(expressions))
		}
	}
	return Render(faces, cfg.Seed)
}

// Render draws the given faces, for example one person under a moving lamp.
// The people are those of Draw with the same seed.
func Render(faces []Face, seed uint64) (*Set, error) {
	set := &dataset.Set{
		Name:   "synthetic faces",
		Shape:  dataset.Shape{Height: side, Width: side},
		Labels: make([]int, len(faces)),
	}
	set.Coding = dataset.GreyLevels(set.Shape)
	for _, e := range expressions {
		set.Classes = append(set.Classes, e.name)
	}
	var people []int
	rowsOf := map[int][]int{}
	for i, f := range faces {
		if err := f.validate(); err != nil {
			return nil, fmt.Errorf("faces: face %d: %w", i, err)
		}
		if rowsOf[f.Person] == nil {
			people = append(people, f.Person)
		}
		rowsOf[f.Person] = append(rowsOf[f.Person], i)
		set.Labels[i] = f.Expression
	}
	set.X = matrix.New(len(faces), side*side)
	kernel.Parallel(len(people), func(p int) {
		who := randomPerson(stream(seed, people[p], forLooks))
		head, work := who.sculpt(), new(canvas)
		for _, i := range rowsOf[people[p]] {
			*work = *head
			who.express(work, faces[i])
			work.photograph(set.X.Row(i), faces[i])
		}
	})
	return &Set{Set: set, Faces: faces}, nil
}

func (f Face) validate() error {
	within := func(v, low, high float64) bool { return v >= low && v <= high }
	switch {
	case f.Person < 0:
		return fmt.Errorf("field Person is %d; use 0 or more", f.Person)
	case f.Expression < 0 || f.Expression >= len(expressions):
		return fmt.Errorf("field Expression is %d; use 0 to %d", f.Expression, len(expressions)-1)
	case !within(f.Strength, 0, 1):
		return fmt.Errorf("field Strength is %g; use 0 to 1", f.Strength)
	case !within(math.Abs(f.Light), 0, maxLight):
		return fmt.Errorf("field Light is %g; use −%g to %g degrees", f.Light, maxLight, maxLight)
	case !within(math.Abs(f.Yaw), 0, maxYaw):
		return fmt.Errorf("field Yaw is %g; use −%g to %g degrees", f.Yaw, maxYaw, maxYaw)
	}
	return nil
}

func randomFace(rng dice, person, expression int) Face {
	return Face{
		Person:     person,
		Expression: expression,
		Strength:   float64(rng.between(0.55, 1)),
		Light:      float64(rng.within(maxLight)),
		Yaw:        float64(rng.within(maxYaw)),
		twitch:     randomMuscles(rng, 0.12),
		shiftX:     rng.within(0.7),
		shiftY:     rng.within(0.7),
		roll:       rng.within(0.06),
		zoom:       rng.within(0.03),
		exposure:   rng.within(0.08),
		lampUp:     rng.within(0.2),
		gaze:       rng.within(0.7),
	}
}

// Each person has two streams of random numbers, so that asking for more
// people or more images leaves the others as they were.
const (
	forLooks = iota
	forImages
)

type dice struct{ *rand.Rand }

func stream(seed uint64, person, purpose int) dice {
	return dice{rand.New(rand.NewPCG(seed, uint64(2*person+purpose+1)*0x9e3779b97f4a7c15))}
}

func (d dice) between(low, high float32) float32 { return low + (high-low)*d.Float32() }
func (d dice) within(limit float32) float32      { return d.between(-limit, limit) }
func (d dice) chance(p float32) bool             { return d.Float32() < p }
