package load

import (
	"fmt"
	"strings"

	"github.com/samber/lo"
)

func filter[T any](all []T, keep func(T) bool) []T {
	return lo.Filter(all, func(v T, _ int) bool { return keep(v) })
}

func convert[A, B any](all []A, f func(A) B) []B {
	return lo.Map(all, func(v A, _ int) B { return f(v) })
}

func pick[T any](all []T, places []int) []T { return convert(places, func(i int) T { return all[i] }) }

// prefer is filter, unless that would leave nothing.
func prefer[T any](all []T, keep func(T) bool) []T {
	if kept := filter(all, keep); len(kept) > 0 {
		return kept
	}
	return all
}

// list writes the first few items for a message.
func list[T any](items []T) string {
	const most = 8
	texts := convert(items[:min(len(items), most)], func(item T) string {
		text, isText := any(item).(string)
		return lo.Ternary(isText, quote(text), fmt.Sprint(item))
	})
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(texts, ", "), len(items)-most)
	}
	return strings.Join(texts, ", ")
}

// quote makes text from a file safe and short enough for a message.
func quote(text string) string {
	if runes := []rune(text); len(runes) > 60 {
		text = string(runes[:60]) + "…"
	}
	return fmt.Sprintf("%q", text)
}
