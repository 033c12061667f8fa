package main

import (
	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/store"
)

// earlierSettings returns the settings with which each layer of the model that --from names was last trained,
// lowest first. A layer whose settings the file does not hold gets nil, and so does every layer if --recipe was typed.
func earlierSettings[Config any](cmd *cobra.Command, t *training) []*Config {
	if t.start == nil || cmd.Flags().Changed("recipe") {
		return nil
	}
	return store.LayerSettings[Config](t.start)
}

// inherit replaces the settings of layer i with its earlier ones, and reports whether it had any.
func inherit[Config any](layer *Config, earlier []*Config, i int) bool {
	if i >= len(earlier) || earlier[i] == nil {
		return false
	}
	*layer = *earlier[i]
	return true
}
