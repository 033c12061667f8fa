package kernel

import (
	"slices"

	"golang.org/x/sys/cpu"
)

func vectorSets() (sets []set) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI1 {
		return nil
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		sets = append(sets, set{"avx512", 16, 4, false})
		if cpu.X86.HasAVX512BF16 {
			sets = append(sets, set{"avx512bf16", 16, 4, true})
		}
		if !cpu.X86.HasAMXBF16 { // Intel's cores, which have AMX, multiply pairs no faster than floats
			slices.Reverse(sets)
		}
	}
	return append(sets, set{"avx2", 8, 2, false})
}

func run(o op, a *args) {
	switch {
	case active.lanes == 8:
		runAVX2(o, a)
	case active.name != "go":
		runAVX512(o, a)
	default:
		runTwin(o, a)
	}
}

//go:noescape
func runAVX2(o op, a *args)

//go:noescape
func runAVX512(o op, a *args)
