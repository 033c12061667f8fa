package main

import (
	"os"
	"strings"
	"testing"
)

func TestDoctorNamesEachRemedy(t *testing.T) {
	t.Setenv("BOLTZLAB_CACHE", os.DevNull+"/cache")
	t.Setenv("BOLTZLAB_PRESET", "huge")
	t.Setenv("PATH", t.TempDir())
	status, printed := launch(t, "doctor")
	for _, want := range []string{"set BOLTZLAB_CACHE", "to quick or paper", "install Go"} {
		if status != exitFailed || !strings.Contains(printed, want) {
			t.Errorf("status %d, want a failure that says %q:\n%s", status, want, printed)
		}
	}
}

func TestDoctorInstallsNothing(t *testing.T) {
	home := t.TempDir()
	t.Setenv("BOLTZLAB_HOME", home)
	t.Setenv("BOLTZLAB_CACHE", t.TempDir())
	_, printed := launch(t, "doctor")
	if made, _ := os.ReadDir(home); len(made) > 0 || !strings.Contains(printed, "later GoNB v") {
		t.Errorf("made %v, and printed\n%s", made, printed)
	}
}
