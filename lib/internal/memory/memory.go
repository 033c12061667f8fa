// Package memory refuses work that cannot fit, before the system ends the process for it without a word.
package memory

import (
	"fmt"
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// A Layer is the size of one layer in training.
type Layer struct {
	Visible, Hidden int
	Batch           int // rows that pass through it at once, persistent chains included
	Examples        int // rows of input that are held, whether they are data or the codes of the layer below
}

// bytes estimates what training holds. The weights come with a gradient, an optimiser's moments, packed
// copies and a checkpoint; a row of a batch with its inputs, activities and errors in both layers.
func (l Layer) bytes() float64 {
	const weightCopies, rowCopies = 8, 4
	visible, hidden := float64(l.Visible), float64(l.Hidden)
	return 4 * (weightCopies*visible*hidden + rowCopies*float64(l.Batch)*(visible+hidden) + float64(l.Examples)*visible)
}

// Check returns an error if the layer cannot be trained on this machine.
func (l Layer) Check() error { return l.checkAgainst(limit()) }

func (l Layer) checkAgainst(limit float64) error {
	if float64(l.Visible)*float64(l.Hidden) > math.MaxInt32/4 { // the kernels' offsets have 32 bits
		return fmt.Errorf("%d×%d weights would take over 2 GB of memory a copy: use fewer hidden units or smaller images", l.Visible, l.Hidden)
	}
	if need := l.bytes(); need > limit {
		return fmt.Errorf("training %d×%d weights on %d examples in batches of %d needs about %.1f GB of memory, and this machine can spare %.1f: use fewer hidden units, a smaller batch or smaller images",
			l.Visible, l.Hidden, l.Examples, l.Batch, need/1e9, limit/1e9)
	}
	return nil
}

// Check returns an error if so many bytes cannot be held on this machine.
func Check(bytes float64) error {
	if bytes > limit() {
		return fmt.Errorf("that needs about %.1f GB of memory, and this machine can spare %.1f", bytes/1e9, limit()/1e9)
	}
	return nil
}

// limit is half of the machine's memory, or of the container's: the heap may double between two collections.
var limit = sync.OnceValue(func() float64 {
	bytes := uint64(1 << 40) // where neither is known
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if n, err := provider(); err == nil {
			bytes = min(bytes, n)
		}
	}
	return 0.5 * float64(bytes)
})
