package store

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// About says what a model or a result was made from, and with which settings. Captions print it, and a record
// is set beside a published value only if its About has the paper's values.
type About map[string]string

// Describe returns the About of a model, or of a struct that holds a model or an About, as samplers and results do.
func Describe(value any) About { return describe(reflect.ValueOf(value), 4) }

func describe(v reflect.Value, levels int) (about About) {
	if levels == 0 || !v.IsValid() || !v.CanInterface() || v.IsZero() {
		return nil
	}
	switch value := v.Interface().(type) {
	case About:
		return value
	case interface{ Stored() *Model }:
		return value.Stored().about()
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return describe(v.Elem(), levels)
	case reflect.Struct:
		for _, field := range v.Fields() {
			about = about.And(describe(field, levels-1))
		}
	}
	return about
}

func (m *Model) about() About {
	if len(m.Layers) == 0 {
		return nil
	}
	about := About{"model": fmt.Sprint(strings.ToUpper(m.Kind), " ", m.Inputs()), "trained on": m.Data}
	for _, layer := range m.Layers {
		about["model"] += fmt.Sprint("-", layer.Weight.Rows)
	}
	layers := LayerSettings[map[string]any](m)
	for name, field := range map[string]string{"epochs": "Epochs", "batch": "Batch", "rate": "Rate", "λ": "Contraction"} {
		var values []string
		for _, layer := range layers {
			if layer != nil && (*layer)[field] != nil {
				values = append(values, fmt.Sprint((*layer)[field]))
			}
		}
		if len(values) == len(layers) && len(lo.Uniq(values)) == 1 {
			about[name] = values[0]
		} else if len(values) == len(layers) {
			about[name] = strings.Join(values, " then ")
		}
	}
	return lo.OmitByValues(about, []string{""})
}

// And returns the settings of both. Where they differ, those of more count.
func (a About) And(more About) About {
	if len(more) == 0 {
		return a
	}
	return lo.Assign(a, more)
}

// String lists the settings: first those of the model and its training, and then the others by name.
func (a About) String() string {
	order := lo.Uniq(append([]string{"model", "trained on", "epochs", "batch", "rate", "λ"}, slices.Sorted(maps.Keys(a))...))
	return strings.Join(lo.FilterMap(order, func(name string, _ int) (string, bool) {
		return strings.TrimPrefix(name+" "+a[name], "model "), a[name] != ""
	}), "; ")
}

// LayerSettings returns the settings with which each layer was last trained, lowest first.
// A layer whose settings the model does not hold gets nil.
func LayerSettings[Config any](m *Model) []*Config {
	return layerSettings[Config](json.RawMessage(m.Settings), len(m.Layers))
}

// layerSettings reads the settings of one layer, or of the top Layers of a stack.
// The layers below those were kept as they were, and have their settings under From.
func layerSettings[Config any](settings json.RawMessage, depth int) []*Config {
	var file struct {
		Hidden, Keep int
		Layers       []*Config
		From         struct{ Settings json.RawMessage }
	}
	unknown := make([]*Config, depth)
	if json.Unmarshal(settings, &file) != nil { // another program may have written anything
		return unknown
	}
	if one := new(Config); file.Hidden > 0 && json.Unmarshal(settings, one) == nil {
		file.Layers = []*Config{one}
	}
	if len(file.Layers) == 0 {
		return unknown
	}
	kept := min(max(file.Keep, depth-len(file.Layers), 0), depth)
	return append(layerSettings[Config](file.From.Settings, kept), file.Layers...)[:depth]
}
