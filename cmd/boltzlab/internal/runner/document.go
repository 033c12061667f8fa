package runner

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
)

// A document is as much of a notebook file as the runner reads.
type document struct {
	Format   int    `json:"nbformat"`
	Cells    []cell `json:"cells"`
	Metadata struct {
		Kernel struct {
			Language string `json:"language"`
		} `json:"kernelspec"`
	} `json:"metadata"`
}

type cell struct {
	Type    string   `json:"cell_type"`
	Source  text     `json:"source"`
	Count   int      `json:"execution_count"`
	Outputs []output `json:"outputs"`
	Meta    struct {
		Tags []string `json:"tags"`
	} `json:"metadata"`
}

type output struct {
	Type string `json:"output_type"`
}

// text is a string that the format may store as a list of lines.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) == nil {
		*t = text(strings.Join(lines, ""))
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}

func readDocument(path string) (document, error) {
	var d document
	data, err := os.ReadFile(path)
	if err != nil {
		return d, err
	}
	if err := json.Unmarshal(data, &d); err != nil {
		return d, fmt.Errorf("%s is not a Jupyter notebook: %w", path, err)
	}
	if d.Format != 4 {
		return d, fmt.Errorf("%s is not a Jupyter notebook of format 4: save it from JupyterLab", path)
	}
	if language := d.Metadata.Kernel.Language; language != "" && language != "go" {
		return d, fmt.Errorf("%s is a %s notebook, and boltzlab runs Go notebooks only", path, language)
	}
	return d, nil
}

// title returns the first heading, or nothing.
func (d document) title() string {
	for _, c := range d.Cells {
		for line := range strings.Lines(string(c.Source)) {
			if title, ok := strings.CutPrefix(line, "# "); ok && c.Type == "markdown" {
				return strings.TrimSpace(title)
			}
		}
	}
	return ""
}

// complete tells whether every cell ran, and none failed unless it is tagged as meant to.
func (d document) complete() bool {
	for _, c := range d.Cells {
		if c.Type != "code" || strings.TrimSpace(string(c.Source)) == "" {
			continue
		}
		failed := slices.Contains(c.Outputs, output{Type: "error"}) && !slices.Contains(c.Meta.Tags, "raises-exception")
		if failed || c.Count == 0 {
			return false
		}
	}
	return true
}
