package boltzlab

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func pages(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("docs/*.md")
	texts := map[string]string{}
	for _, path := range append(paths, "README.md", "CHANGELOG.md", "data/README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

// A result is quoted as a link to results.csv, whose title is its id.
var quoted = regexp.MustCompile(`\[([−\d.]+)\]\([./a-z]*results\.csv "([^"]*)"\)`)

func TestQuotedNumbersAreTheSavedResults(t *testing.T) {
	text, err := os.ReadFile("notebooks/results.csv")
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	measured, count := map[string]float64{}, 0
	for _, row := range rows {
		if value, err := strconv.ParseFloat(row[2], 64); err == nil && row[4] == "paper" {
			measured[row[0]] = value
		}
	}
	for path, page := range pages(t) {
		for _, match := range quoted.FindAllStringSubmatch(page, -1) {
			count++
			_, decimals, _ := strings.Cut(match[1], ".")
			value, ok := measured[match[2]]
			if want := strconv.FormatFloat(value, 'f', len(decimals), 64); !ok || strings.Replace(match[1], "−", "-", 1) != want {
				t.Errorf("%s quotes %s as %s, but results.csv has %s", path, match[2], match[1], want)
			}
		}
	}
	if count == 0 {
		t.Error("no page quotes a result")
	}
}

var (
	link        = regexp.MustCompile(`\]\(([^)#: ]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN -]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	texts := pages(t)
	for path, page := range texts {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			_, err := os.Stat(target)
			found := match[2] == ""
			for _, title := range heading.FindAllStringSubmatch(texts[target], -1) {
				found = found || strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == match[2]
			}
			if err != nil || !found {
				t.Errorf("%s: the link %s leads nowhere", path, match[0])
			}
		}
	}
}
