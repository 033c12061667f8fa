//go:build cell

package notebook

import (
	"os"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

// readMNIST reads the library's own files, whose place the kernel gives, so that they need not be linked into every cell.
func readMNIST() (dataset.Splits, error) {
	return dataset.ReadMNIST(os.DirFS(os.Getenv("BOLTZLAB_DATA")))
}
