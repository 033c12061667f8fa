package kernel

import "runtime"

// A Stock recycles values among threads. Unlike a sync.Pool it keeps them through garbage
// collections, and frees them as soon as it is dropped itself.
type Stock[T any] chan *T

// NewStock returns an empty stock.
func NewStock[T any]() Stock[T] { return make(Stock[T], 4*runtime.NumCPU()) }

// Get returns a value that was put back, or else a zero one.
func (s Stock[T]) Get() *T {
	select {
	case x := <-s:
		return x
	default:
		return new(T)
	}
}

// Put keeps x for a later Get, if there is room.
func (s Stock[T]) Put(x *T) {
	select {
	case s <- x:
	default:
	}
}
