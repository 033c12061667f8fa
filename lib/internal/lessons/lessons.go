// Package lessons knows the cells of the lessons as they are shipped, so that the scorecard can tell
// their results from those of a cell that someone has changed.
package lessons

import (
	_ "embed"
	"strings"
)

//go:generate go run ./gen ../../../notebooks cells.txt

// Each line is a cell's fingerprint and its notebook, and then, after tabs, the titles that it shows.
//
//go:embed cells.txt
var cells string

// Shows reports whether a lesson shows something under that title.
func Shows(title string) bool { return strings.Contains(cells, "\t"+title+"\t") }

// Has reports whether a lesson has a cell with that fingerprint.
func Has(cell string) bool { return cell != "" && strings.Contains("\n"+cells, "\n"+cell+" ") }
