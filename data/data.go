// Package data holds the files that ship with boltzlab. README.md gives their sources.
package data

import "embed"

// MNIST holds the four original files of the MNIST database, and their checksums, in the folder mnist.
//
//go:embed mnist
var MNIST embed.FS

// Penguins is a small CSV file with categories, measurements and gaps.
//
//go:embed penguins.csv
var Penguins []byte
