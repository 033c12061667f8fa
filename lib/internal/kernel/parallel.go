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
	// On a busy machine helpers come late or are held up. Once that has cost this much
	// more than they have saved lately, callers work alone for a while.
	patience = 5 * time.Millisecond
	soloTime = 150 * time.Millisecond
)

// A task is work in pieces that do not depend on each other.
type task interface{ do(i int) }

type job struct {
	span         atomic.Uint64 // the runs not yet claimed: first<<32 | end
	task         task
	pieces, runs int          // the unit of claiming is a run of pieces
	pending      atomic.Int64 // runs not yet finished
	loss         time.Duration
	taken        atomic.Bool
	failure      atomic.Pointer[any] // a helper's panic, to be raised again in the caller
	done         chan struct{}       // wakes a caller that stopped spinning
	_            [80]byte            // jobs do not share cache lines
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

// spread hands the pieces out one by one, which evens out their costs.
func spread(t task, n int) { share(t, n, false) }

// divide gives each thread one run of pieces, the same in every call. For short work on
// the same data, a piece that moved to another core's cache would cost more than waiting.
func divide(t task, n int) { share(t, n, true) }

func share(t task, n int, inRuns bool) {
	if j, threads := openJob(n); j != nil {
		j.task, j.pieces, j.runs = t, n, n
		if inRuns {
			j.runs = threads
		}
		j.lead(threads)
		return
	}
	for i := range n {
		t.do(i)
	}
}

func idleCores() int { return runtime.GOMAXPROCS(0) - 1 - int(pool.occupied.Load()) }

func openJob(n int) (j *job, threads int) {
	if n < 2 {
		return nil, 1
	}
	if threads = min(n, 1+idleCores()); threads < 2 || int64(now()) < pool.soloUntil.Load() {
		return nil, 1
	}
	pool.start.Do(startHelpers)
	for i := range pool.jobs {
		if j := &pool.jobs[i]; j.taken.CompareAndSwap(false, true) {
			return j, threads
		}
	}
	return nil, 1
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

func (j *job) lead(threads int) {
	start := now()
	j.pending.Store(int64(j.runs))
	j.span.Store(uint64(j.runs))
	for i := range min(threads-1, len(pool.wake)) {
		if pool.asleep[i].Load() {
			signal(pool.wake[i])
		}
	}
	own := 0
	for j.work(false) {
		own++
	}
	finished := now()
	for j.pending.Load() > 0 {
		if now()-finished > spinTime {
			<-j.done
		}
	}
	j.account(own, finished-start, now()-finished)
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

// account weighs the time that helpers saved against the time lost on them.
func (j *job) account(own int, worked, waited time.Duration) {
	if own == j.runs {
		j.loss += min(worked, spinTime) / 2 // a helper that came too late spins for nothing
	} else if own > 0 {
		j.loss += waited - worked*time.Duration(j.runs-own)/time.Duration(own)
	}
	if j.loss = max(j.loss, -4*patience); j.loss > patience {
		j.loss = 0
		pool.soloUntil.Store(int64(now() + soloTime))
	}
}

// work does one run, and reports whether there was one.
func (j *job) work(fromBack bool) bool {
	for {
		span := j.span.Load()
		first, end := span>>32, span&(1<<32-1)
		if first == end {
			return false
		}
		run, rest := first, span+1<<32
		if fromBack {
			run, rest = end-1, span-1
		}
		if j.span.CompareAndSwap(span, rest) {
			j.run(int(run), fromBack)
			return true
		}
	}
}

func (j *job) run(run int, helper bool) {
	defer func() {
		if r := recover(); r != nil {
			failure := r
			j.failure.Store(&failure)
		}
		if j.pending.Add(-1) == 0 && helper {
			signal(j.done)
		}
	}()
	if _, long := j.task.(function); long && helper { // it may call kernels, which must not wait for this core
		pool.occupied.Add(1)
		defer pool.occupied.Add(-1)
	}
	for i := run * j.pieces / j.runs; i < (run+1)*j.pieces/j.runs; i++ {
		j.task.do(i)
	}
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
