// Command gen lists the fingerprints of the lessons' cells: gen FOLDER FILE.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
)

func main() {
	text, err := list(os.Args[1])
	if err == nil {
		err = os.WriteFile(os.Args[2], []byte(text), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

var shown = regexp.MustCompile(`nb\.Show\("([^"]*)",`)

func list(folder string) (string, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.ipynb"))
	if err != nil {
		return "", err
	}
	var lines strings.Builder
	for _, path := range paths {
		programs, err := programsOf(path)
		if err != nil {
			return "", err
		}
		for _, program := range programs {
			cell, err := fingerprint.ParseCell([]byte(program))
			if err != nil {
				return "", fmt.Errorf("%s: %w", path, err)
			}
			fmt.Fprint(&lines, cell.Sum(), " ", filepath.Base(path))
			_, body, _ := strings.Cut(program, "func main() {")
			for _, match := range shown.FindAllStringSubmatch(body, -1) {
				fmt.Fprint(&lines, "\t", match[1], "\t.")
			}
			fmt.Fprintln(&lines)
		}
	}
	return lines.String(), nil
}

// programsOf puts each cell that runs together as GoNB does: the declarations so far, and what follows %% as main.
func programsOf(path string) (programs []string, err error) {
	cells, err := cellsOf(path)
	declared := "package main\n"
	for _, cell := range cells {
		if declared += cell.declarations; cell.runs {
			programs = append(programs, declared+"func main() {\nflag.Parse()\n"+cell.statements+"}\n")
		}
	}
	return programs, err
}

type cell struct {
	declarations, statements string
	runs                     bool
}

func cellsOf(path string) (cells []cell, err error) {
	var notebook struct {
		Cells []struct {
			Type   string `json:"cell_type"`
			Source []string
		}
	}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &notebook)
	}
	for _, c := range notebook.Cells {
		if c.Type == "code" {
			above, below, runs := strings.Cut("\n"+strings.Join(c.Source, ""), "\n%%\n")
			cells = append(cells, cell{above + "\n", below + "\n", runs})
		}
	}
	return cells, err
}
