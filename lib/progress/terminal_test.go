package progress

import (
	"strings"
	"testing"
	"time"
)

func TestTimeLeftCountsOnlyThisRun(t *testing.T) {
	var out strings.Builder
	clock := time.Unix(0, 0)
	bar := &terminal{w: &out, live: true, now: func() time.Time { return clock }}
	bar.Progress("Training", 40, 100) // resumed at 40
	clock = clock.Add(10 * time.Second)
	bar.Progress("Training", 50, 100)
	bar.Progress("Training", 51, 100) // too soon to draw again
	bar.Progress("Training", 100, 100)
	if want := eraseLine + "Training [##########----------] 50%, 50s left" + eraseLine; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
