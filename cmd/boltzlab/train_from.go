package main

import (
	"encoding/json"

	"github.com/spf13/cobra"
)

// earlierSettings returns the settings with which each layer of the model that --from names was last trained,
// lowest first. A layer whose settings the file does not hold gets nil, and so does every layer if --recipe was typed.
func earlierSettings[Config any](cmd *cobra.Command, t *training) []*Config {
	if t.start == nil || cmd.Flags().Changed("recipe") {
		return nil
	}
	return layerSettings[Config](json.RawMessage(t.start.Settings), len(t.start.Layers))
}

// layerSettings reads a file's settings, which are those of one layer, or of the top Layers of a stack.
// The layers below those were kept as they were, and have their settings under From.
func layerSettings[Config any](settings json.RawMessage, depth int) []*Config {
	var file struct {
		Hidden int
		Layers []*Config
		From   struct{ Settings json.RawMessage }
	}
	layers := make([]*Config, depth)
	if json.Unmarshal(settings, &file) != nil { // another program may have written anything
		return layers
	}
	if one := new(Config); file.Hidden > 0 && json.Unmarshal(settings, one) == nil {
		file.Layers = []*Config{one}
	}
	kept := depth - len(file.Layers)
	if kept < 0 || kept == depth {
		return layers
	}
	return append(layerSettings[Config](file.From.Settings, kept), file.Layers...)
}

// inherit replaces the settings of layer i with its earlier ones, and reports whether it had any.
func inherit[Config any](layer *Config, earlier []*Config, i int) bool {
	if i >= len(earlier) || earlier[i] == nil {
		return false
	}
	*layer = *earlier[i]
	return true
}
