package matrix

import "github.com/boltzlab/boltzlab/lib/internal/kernel"

// Random is a stream of random matrices. Its n-th draw depends on the seed, the branch and n alone,
// so it is the same on any number of threads. One goroutine uses it at a time.
type Random struct {
	key   kernel.Key
	draws int
}

// NewRandom starts the stream of a seed, or one of its independent branches. A learner that takes
// NewRandom(seed, t) in step t draws the same numbers whether or not it was interrupted before.
func NewRandom(seed uint64, branch ...int) *Random {
	key := kernel.Key(seed)
	for _, i := range branch {
		key = key.At(-2).At(i) // no draw has a negative number
	}
	return &Random{key: key}
}

func (r *Random) next() kernel.Key {
	r.draws++
	return r.key.At(r.draws)
}

// Bernoulli returns a matrix whose elements are 1 with the probabilities in p, and else 0.
func (r *Random) Bernoulli(p *Matrix) *Matrix {
	states := New(p.Rows, p.Cols)
	r.next().Sample(kernel.Of(*states), kernel.Of(*p))
	return states
}

// Normal returns a matrix of draws with mean 0 and variance 1.
func (r *Random) Normal(rows, cols int) *Matrix {
	m, key := New(rows, cols), r.next()
	for i := range rows {
		key.At(i).Normal(m.Row(i))
	}
	return m
}

// Uniform returns a matrix of draws from [0, 1).
func (r *Random) Uniform(rows, cols int) *Matrix {
	m := New(rows, cols)
	r.next().Uniform(m.Data)
	return m
}
