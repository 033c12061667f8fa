//go:build !amd64 && !arm64

package kernel

func vectorSets() []set { return nil }

func run(o op, a *args) { runTwin(o, a) }
