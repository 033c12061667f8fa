package main

import (
	"context"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestNoInputOrUnrelatedFileIsOverwritten(t *testing.T) {
	_, shell := stackShell(t)
	succeed(t, "train rbm bars.npy --out model --epochs 1", "train rbm bars.npy --out model --epochs 1", "inspect bars.npy --out look.png")
	_ = os.Mkdir("set", 0o755)
	_ = os.Link("bars.npy", "set/x_train.npy")
	_ = os.WriteFile("y.csv", []byte(strings.Repeat("1\n2\n", 20)), 0o644)
	_ = os.WriteFile("notes", []byte("mine"), 0o644)
	for line, want := range map[string]string{
		"sample model --data set --out set/x_train.npy": "which this command reads",
		"locality bars.npy --label y.csv --out y.csv":   "which this command reads",
		"train rbm bars.npy --out notes.csv":            "ends in .safetensors",
		"train rbm bars.npy --out notes":                "not a model",
		"score model --data bars.npy --out s.txt":       "ends in .csv",
	} {
		if code, stderr := shell(line); code != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d and %q, want %q", line, code, stderr, want)
		}
	}
}

type fullDevice struct{}

func (fullDevice) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestLostOutputIsAFailure(t *testing.T) {
	stackShell(t)
	if code := execute(t.Context(), []string{"inspect", "bars.npy"}, fullDevice{}, io.Discard); code != exitFailed {
		t.Errorf("exit %d", code)
	}
}

func TestLimitsNameTheSettingAtFault(t *testing.T) {
	_, shell := stackShell(t)
	for line, want := range map[string]string{
		"cae --hidden 2000000":      "Hidden",
		"cae --epochs 2000000":      "Epochs",
		"dbn --rate 1e9":            "Rate is",
		"dbn --decay 1e9":           "Decay is",
		"dbn --hidden 90000,90000":  "memory",
		"cae --hidden 90000,90000":  "memory",
		"dbm --hidden 10,100000000": "Hidden",
	} {
		if code, stderr := shell("train " + line + " bars.npy --out m.safetensors"); code != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d and %q, want %q", line, code, stderr, want)
		}
	}
}

func TestAnInterruptDoesNotWaitForEndlessWork(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	_, err := interruptible(ctx, time.Millisecond, func() (int, error) {
		interrupt()
		<-t.Context().Done()
		return 0, nil
	})
	if err == nil {
		t.Error("no error")
	}
}
