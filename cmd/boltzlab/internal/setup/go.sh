#!/bin/sh
# Stands first on a kernel's PATH under the name go. GoNB runs a bare `go get` before every cell,
# which is slow and needs the network. Let it through only for a cell that imports a module which
# the library does not already require.
case "$*" in
get | "get -t")
	cat main.go main_test.go 2>/dev/null | sed -n '/^import/,/^)/p' |
		grep '"[^"/]*\.' | grep -qvF "$BOLTZLAB_MODULES" || exit 0
	;;
esac
exec "$BOLTZLAB_GO" "$@"
