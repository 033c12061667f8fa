package main

import (
	"cmp"
	"context"
	"time"
)

// interruptible returns what work returns, unless the context ends and work has not within the grace.
// It then goes on until the process ends, so it must write no result.
func interruptible[T any](ctx context.Context, grace time.Duration, work func() (T, error)) (T, error) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return result, cmp.Or(err, ctx.Err())
	case <-time.After(grace):
		return *new(T), ctx.Err()
	}
}
