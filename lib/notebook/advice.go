package notebook

import (
	"fmt"
	"regexp"
	"strings"
)

// flagAdvice matches a data flag in a message of package load, with the value after it if that is plainly one.
var flagAdvice = regexp.MustCompile(`--(shape|label|array|examples|transpose|scale|resize|ignore|header|skip|separator|decimal|base|fold|max-gib)\b` +
	`(?: ("[^"]*"|'[^']*'|(?:none|first|last|signal|table|minmax|columns|yes|no|tab|space|HxW|[A-Z][A-Z:]*)\b|-?\d(?:[\d.:x-]*\d)?))?`)

// inGo rewrites such advice as a cell has to type it: a field of load.Options.
func inGo(message string) string {
	return flagAdvice.ReplaceAllStringFunc(message, func(advice string) string {
		match := flagAdvice.FindStringSubmatch(advice)
		field, value := strings.ToUpper(match[1][:1])+match[1][1:], strings.Trim(match[2], `"'`)
		if field == "Max-gib" {
			field = "MaxGiB"
		}
		switch {
		case field == "Transpose":
			return strings.Replace(advice, "--transpose", "Transpose: true", 1)
		case field == "Ignore" && value == "":
			return `Ignore: []string{"NAME"}`
		case field == "Ignore":
			return fmt.Sprintf("Ignore: []string{%q}", value)
		case value == "":
			return "the option " + field
		case field == "Skip" || field == "Fold" || field == "MaxGiB":
			return field + ": " + value
		}
		return fmt.Sprintf("%s: %q", field, value)
	})
}
