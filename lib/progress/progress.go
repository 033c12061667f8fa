// Package progress lets long work say how far it is, without knowing who listens.
package progress

// A Reporter hears about work in progress. Its methods may be called from several goroutines.
type Reporter interface {
	// Progress says that done of total steps of a task are finished. A task that resumes starts above 0.
	// done == total ends the task, also when it was stopped early. One task is reported at a time.
	Progress(task string, done, total int)
	// Notice passes on something that the user should know, such as a damaged cache entry.
	Notice(text string)
}

// Silent is a Reporter that says nothing.
type Silent struct{}

// Progress does nothing.
func (Silent) Progress(string, int, int) {}

// Notice does nothing.
func (Silent) Notice(string) {}
