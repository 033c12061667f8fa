package kernel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A training step lasts tens of microseconds, too short to wake a goroutine for. So helpers
// spin for a bounded time after each piece of work, and only then sleep. The caller never waits
// for a helper to arrive: it takes pieces from the front of its job while helpers take them from
// the back, which also keeps each piece on the core whose cache holds its data.

const (
	spinTime = 60 * time.Microsecond
	// After a helper has been held up mid-piece, the machine is busy, and callers work alone for a while.
	soloTime = 100 * time.Millisecond
)

// A task is work in pieces that do not depend on each other.
type task interface{ do(i int) }

type job struct {
	span    atomic.Uint64 // the pieces not yet claimed: first<<32 | end
	task    task
	pending atomic.Int64 // pieces not yet finished
	taken   atomic.Bool
	failure atomic.Pointer[any] // a helper's panic, to be raised again in the caller
	done    chan struct{}       // wakes a caller that stopped spinning
	_       [80]byte            // jobs do not share cache lines
}

var pool struct {
	jobs      [8]job
	start     sync.Once
	wake      []chan struct{}
	asleep    []atomic.Bool
	occupied  atomic.Int64
	soloUntil atomic.Int64
}

var epoch = time.Now()

func now() time.Duration { return time.Since(epoch) }

// Together runs long work on this goroutine and on each idle core, n copies at most, and waits for all.
// The kernels leave those cores alone, and get each back when its copy returns.
func Together(n int, work func()) {
	var others sync.WaitGroup
	for ; n > 1 && idleCores() > 0; n-- {
		pool.occupied.Add(1)
		others.Go(func() {
			defer pool.occupied.Add(-1)
			work()
		})
	}
	work()
	pool.occupied.Add(-1)
	others.Wait()
	pool.occupied.Add(1)
}

type function func(i int)

func (f function) do(i int) { f(i) }

// Parallel calls f(0) … f(n−1), on idle cores if there are any. Make f once, outside a training step:
// making a closure allocates.
func Parallel(n int, f func(i int)) { spread(function(f), n) }

func spread(t task, n int) {
	if j := openJob(n); j != nil {
		j.lead(t, n)
		return
	}
	for i := range n {
		t.do(i)
	}
}

func idleCores() int { return runtime.GOMAXPROCS(0) - 1 - int(pool.occupied.Load()) }

func openJob(n int) *job {
	if n < 2 || idleCores() < 1 || int64(now()) < pool.soloUntil.Load() {
		return nil
	}
	pool.start.Do(startHelpers)
	for i := range pool.jobs {
		if j := &pool.jobs[i]; j.taken.CompareAndSwap(false, true) {
			return j
		}
	}
	return nil
}

func startHelpers() {
	for i := range pool.jobs {
		pool.jobs[i].done = make(chan struct{}, 1)
	}
	n := max(runtime.NumCPU(), runtime.GOMAXPROCS(0)) - 1
	pool.wake, pool.asleep = make([]chan struct{}, n), make([]atomic.Bool, n)
	for i := range n {
		pool.wake[i] = make(chan struct{}, 1)
		go help(i)
	}
}

func (j *job) lead(t task, n int) {
	start := now()
	j.task = t
	j.pending.Store(int64(n))
	j.span.Store(uint64(n))
	for i := range min(n-1, idleCores(), len(pool.wake)) {
		if pool.asleep[i].Load() {
			signal(pool.wake[i])
		}
	}
	for j.work(false) {
		continue
	}
	if j.pending.Load() > 0 {
		j.wait(now() - start)
	}
	var failure *any
	if j.failure.Load() != nil {
		failure = j.failure.Swap(nil)
	}
	j.task = nil
	j.taken.Store(false)
	if failure != nil {
		panic(*failure)
	}
}

func (j *job) wait(worked time.Duration) {
	start := now()
	for j.pending.Load() > 0 {
		if now()-start > spinTime {
			<-j.done
		}
	}
	if waited := now() - start; waited > time.Millisecond && waited > 4*worked {
		pool.soloUntil.Store(int64(now() + soloTime))
	}
}

// work does one piece, and reports whether there was one.
func (j *job) work(fromBack bool) bool {
	for {
		span := j.span.Load()
		first, end := span>>32, span&(1<<32-1)
		if first == end {
			return false
		}
		piece, rest := first, span+1<<32
		if fromBack {
			piece, rest = end-1, span-1
		}
		if j.span.CompareAndSwap(span, rest) {
			j.run(int(piece), fromBack)
			return true
		}
	}
}

func (j *job) run(piece int, helper bool) {
	defer func() {
		if r := recover(); r != nil {
			failure := r
			j.failure.Store(&failure)
		}
		if j.pending.Add(-1) == 0 && helper {
			signal(j.done)
		}
	}()
	j.task.do(piece)
}

func help(id int) {
	for {
		for last := now(); now()-last < spinTime; {
			for i := range pool.jobs {
				for pool.jobs[i].work(true) {
					last = now()
				}
			}
		}
		pool.asleep[id].Store(true)
		<-pool.wake[id]
		pool.asleep[id].Store(false)
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// A stock recycles values. Unlike a sync.Pool it keeps them through garbage collections.
type stock[T any] chan *T

func newStock[T any]() stock[T] { return make(stock[T], 4*runtime.NumCPU()) }

func (s stock[T]) get() *T {
	select {
	case x := <-s:
		return x
	default:
		return new(T)
	}
}

func (s stock[T]) put(x *T) {
	select {
	case s <- x:
	default:
	}
}
