// Package escape keeps labels and file names as text in formats that would
// otherwise read them as markup or as formulas.
package escape

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Line puts text on one line, without control characters.
func Line(s string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s))
}

// Jupyter looks for mathematics after it has rendered the Markdown, but not
// across elements: hence the spans.
var markdown = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "|", "&#124;", "`", "&#96;",
	"*", `\*`, "_", `\_`, "[", "&#91;", "]", "&#93;", "~", "&#126;", "#", "&#35;",
	"$", "<span>&#36;</span>", `\`, "<span>&#92;</span>", "://", "<span>:</span>//",
)

// Markdown makes text safe anywhere in a line or a table cell of Markdown.
func Markdown(s string) string { return Start(markdown.Replace(Line(s))) }

var blockMark = regexp.MustCompile(`^(\d+[.)]|[-+])( |$)|^[-= ]+$`)

// Start keeps a line from beginning a list or being a rule.
func Start(line string) string {
	if at := strings.IndexAny(line, ".)-+="); at >= 0 && blockMark.MatchString(line) {
		return line[:at] + `\` + line[at:]
	}
	return line
}

var latex = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`,
	"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	"[", "{[}", "]", "{]}", "*", "{*}", // at the start of a row they would be options of \\
	"±", `$\pm$`, "×", `$\times$`, "−", "$-$", "–", "--", "≤", `$\le$`, "≥", `$\ge$`, "≈", `$\approx$`,
	"→", `$\to$`, "·", `$\cdot$`, "²", `$^2$`, "∞", `$\infty$`, "‖", `$\|$`,
	"α", `$\alpha$`, "β", `$\beta$`, "γ", `$\gamma$`, "ε", `$\varepsilon$`, "λ", `$\lambda$`, "μ", `$\mu$`,
	"π", `$\pi$`, "ρ", `$\rho$`, "σ", `$\sigma$`, "τ", `$\tau$`, "Δ", `$\Delta$`,
)

// LaTeX makes text safe in a LaTeX paragraph or table cell.
func LaTeX(s string) string { return latex.Replace(Line(s)) }

// Spreadsheet puts an apostrophe before a CSV field that would run as a formula. Numbers stay numbers, and a sign alone is no formula.
func Spreadsheet(s string) string {
	start := Line(s)
	if len(start) < 2 || !strings.ContainsRune("=+-@", rune(start[0])) {
		return s
	}
	if _, err := strconv.ParseFloat(start, 64); err == nil && !strings.ContainsAny(start, "iInNxX") {
		return s
	}
	return "'" + s
}
