package mapped

import (
	"encoding/binary"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
)

// mapFile maps a file privately, or returns nil unless it has the given size.
func mapFile(path string, size int) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || info.Size() != int64(size) {
		return nil
	}
	memory, _ := unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE)
	return memory
}

// written reports whether any page of a private mapping may have been written to. Such a page is the process's own
// copy, and Linux lists it as swapped out, or as present but not a file's: see its admin-guide/mm/pagemap.
func written(memory []byte) bool {
	const present, swapped, ofFile = 1 << 63, 1 << 62, 1 << 61
	pages, err := os.Open("/proc/self/pagemap")
	if err != nil {
		return true
	}
	defer func() { _ = pages.Close() }()
	from, size := kernel.Address(memory), uintptr(os.Getpagesize())
	first, last := from/size, (from+uintptr(len(memory))-1)/size
	entries := make([]byte, 8*(last-first+1))
	if _, err := pages.ReadAt(entries, int64(8*first)); err != nil {
		return true
	}
	for ; len(entries) > 0; entries = entries[8:] {
		if page := binary.NativeEndian.Uint64(entries); page&swapped != 0 || page&(present|ofFile) == present {
			return true
		}
	}
	return false
}

// supported tries it out on this program's own file, since a sandbox may hide the list or fill it with zeros.
var supported = sync.OnceValue(func() bool {
	const self = "/proc/self/exe"
	info, err := os.Stat(self)
	if err != nil {
		return false
	}
	memory := mapFile(self, int(info.Size()))
	if memory == nil {
		return false
	}
	defer func() { _ = unix.Munmap(memory) }()
	before := written(memory[:1])
	memory[0]++
	return !before && written(memory[:1])
})
