package fingerprint

import (
	"slices"
	"sync"
)

var used sync.Map

// Use notes that this process relies on a result of the unit, cached or not.
func Use(unit string) { used.Store(unit, true) }

// Used lists those units, and the packages that the running cell calls itself: all the library's code
// behind a number that the cell records.
func Used() (units []string) {
	if cell, err := Running(); err == nil {
		units = cell.Packages()
	}
	used.Range(func(unit, _ any) bool {
		units = append(units, unit.(string))
		return true
	})
	slices.Sort(units)
	return slices.Compact(units)
}
