package kernel

func vectorSets() []set { return []set{{"neon", 4, 4, false}} }

func run(o op, a *args) {
	if active.name == "neon" {
		runNEON(o, a)
		return
	}
	runTwin(o, a)
}

//go:noescape
func runNEON(o op, a *args)
