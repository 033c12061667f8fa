package notebook

import (
	"cmp"
	"fmt"
	"os"
)

// A Preset chooses the size of a notebook's runs.
type Preset string

// The two presets.
const (
	Quick Preset = "quick" // smaller runs that still show each effect
	Paper Preset = "paper" // the papers' sizes
)

// Default is the preset that BOLTZLAB_PRESET names, or else Quick.
var Default = cmp.Or(Preset(os.Getenv("BOLTZLAB_PRESET")), Quick)

func (p Preset) validate() error {
	if p != Quick && p != Paper {
		return fmt.Errorf("unknown preset %q: set BOLTZLAB_PRESET, or preset in the set-up cell, to quick or paper", string(p))
	}
	return nil
}

// Pick returns the value that goes with the preset.
func Pick[T any](preset Preset, quick, paper T) T {
	if preset == Paper {
		return paper
	}
	return quick
}

// Pick returns the number that goes with the cell's preset. The function [Pick] takes any type.
func (s *Session) Pick(quick, paper int) int { return Pick(s.preset, quick, paper) }

// Quick reports whether the preset is Quick.
func (s *Session) Quick() bool { return s.preset == Quick }

// Preset returns the session's preset, for [Pick].
func (s *Session) Preset() Preset { return s.preset }
