//go:build !cell

package notebook

import "github.com/boltzlab/boltzlab/lib/dataset"

func readMNIST() (dataset.Splits, error) { return dataset.MNIST() }
