// Package endtoend tries the product as its users meet it: installed from a git URL, imported by
// another module, and driven in a real browser. Its tests take minutes, so they need a build tag:
//
//	go run ./cmd/boltzlab setup
//	go test -tags endtoend ./cmd/boltzlab/internal/endtoend
//
// With SCREENSHOTS set to a folder, they also photograph every saved notebook in both themes.
package endtoend
