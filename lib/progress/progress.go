// Package progress lets long work say how far it is, without knowing who listens.
package progress

// A Reporter hears about work in progress. Its methods may be called from several goroutines. If it also has a
// method Watch(task string, curve Curve), that gets the learning curves: after each epoch, and once more at the end.
type Reporter interface {
	// Progress says that done of total steps of a task are finished. A task that resumes starts above 0.
	// done == total ends the task, also when it was stopped early.
	Progress(task string, done, total int)
	// Notice passes on something that the user should know, such as a damaged cache entry.
	Notice(text string)
}

// A Tick is called by a long computation as it goes. It reports how far that is, and returns an error once it should stop.
type Tick func(done, total int) error

// A Curve is a learner's loss after each epoch.
type Curve struct {
	Train, Valid []float64 // on training and on validation examples; nil for a set that is not watched
	Done, Epochs int       // the epochs that are finished, and those that were planned
	Kept         int       // the epoch, from 1, whose model is the result; 0 until training has ended
}
