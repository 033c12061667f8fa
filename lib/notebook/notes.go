package notebook

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
	"github.com/boltzlab/boltzlab/lib/internal/lessons"
)

// notes gather what a reader must know about a cell's results. Jobs add to them in any order, so they are sorted.
type notes struct {
	mu                sync.Mutex
	trained           map[string][]setting // by the kind of model
	remarks, cautions []string
}

type setting struct {
	name   string
	values []float64
}

// settings notes a model's settings: a value for each name.
func (n *notes) settings(kind string, names []string, values ...float64) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.trained == nil {
		n.trained = map[string][]setting{}
	}
	if n.trained[kind] == nil {
		n.trained[kind] = make([]setting, len(names))
	}
	for i := range n.trained[kind] {
		s := &n.trained[kind][i]
		s.name, s.values = names[i], withSorted(s.values, values[i])
	}
}

func (n *notes) remark(text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.remarks = withSorted(n.remarks, text)
}

// caution is a remark that goes with verdicts too.
func (n *notes) caution(text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.cautions = withSorted(n.cautions, text)
}

func (n *notes) cautioned() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return strings.Join(n.cautions, " ")
}

func withSorted[T float64 | string](set []T, value T) []T {
	return slices.Compact(slices.Sorted(slices.Values(append(set, value))))
}

func (n *notes) sentences() (all []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for kind, settings := range n.trained {
		parts := make([]string, len(settings))
		for i, s := range settings {
			parts[i] = s.name + " " + strings.ReplaceAll(strings.Trim(fmt.Sprint(s.values), "[]"), " ", "/")
		}
		all = append(all, kind+": "+strings.Join(parts, ", ")+".")
	}
	slices.Sort(all)
	return slices.Concat(all, n.remarks, n.cautions)
}

// cautionIfEdited adds a caution if the running cell is known to differ from every lesson's.
func (n *notes) cautionIfEdited() {
	if cell, err := fingerprint.Running(); err == nil && !lessons.Has(cell.Sum()) {
		n.caution("Not at the lesson's settings.")
	}
}
