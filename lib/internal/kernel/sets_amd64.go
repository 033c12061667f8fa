package kernel

import "golang.org/x/sys/cpu"

func vectorSets() (sets []set) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI1 {
		return nil
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		sets = append(sets, set{"avx512", 16, 4})
	}
	return append(sets, set{"avx2", 8, 2})
}

func run(o op, a *args) {
	switch active.name {
	case "avx512":
		runAVX512(o, a)
	case "avx2":
		runAVX2(o, a)
	default:
		runTwin(o, a)
	}
}
