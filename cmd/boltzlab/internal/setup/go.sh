#!/bin/sh
# Stands first on a kernel's PATH under the name go. GoNB runs a bare `go get` before every cell,
# which is slow and needs the network. Let it through only for a cell that imports a module which
# the library does not already require.
case "$*" in
get | "get -t")
	cat main.go main_test.go 2>/dev/null | sed -n '/^import/,/^)/p' |
		grep '"[^"/]*\.' | grep -qvF "$BOLTZLAB_MODULES" || exit 0
	;;
build\ *)
	# A cell cannot catch its own panics, so it is compiled from a copy whose main defers that, on the same line.
	if grep -q 'notebook\.New(' main.go 2>/dev/null; then
		{
			echo '//line main.go:1:1'
			sed 's/^func main() {/& defer notebook.Recover();/' main.go
		} >.recovering
		printf '{"Replace": {"main.go": ".recovering"}}' >.overlay
		shift
		set -- build -overlay .overlay "$@"
	fi
	# A build is over before collecting its garbage would pay.
	said=$(GOGC=off GOMEMLIMIT=500MiB "$BOLTZLAB_GO" "$@" 2>&1)
	status=$?
	[ -z "$said" ] || printf '%s\n' "$said" | sed 's|^main\.go:|./&|' >&2
	# The compiler cannot know that a name is declared in a cell which has not run yet.
	case "$said" in
	*"undefined: nb"* | *"undefined: preset"*) echo "Hint: run the set-up cell first. Saved outputs look like a finished run, but this kernel is new." >&2 ;;
	*"undefined: "*) echo "Hint: run the cell that declares this name. What is declared below %% ends with its cell." >&2 ;;
	esac
	exit $status
	;;
esac
exec "$BOLTZLAB_GO" "$@"
