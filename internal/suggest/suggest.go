// Package suggest finds the word that a person probably meant.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xrash/smetrics"
)

// Nearest returns the candidate that word is a likely misspelling of, or "".
func Nearest(word string, candidates []string) string {
	best, limit := "", min(len(word)/3, 2)
	for _, candidate := range candidates {
		if max(len(word)-len(candidate), len(candidate)-len(word)) > 2 {
			continue
		}
		if d := distance(strings.ToLower(word), strings.ToLower(candidate)); d <= limit {
			best, limit = candidate, d-1
		}
	}
	return best
}

// distance counts edits. Two letters in the wrong order are one.
func distance(a, b string) int {
	d := smetrics.WagnerFischer(a, b, 1, 1, 1)
	if d == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1
	}
	return d
}

// Hint returns ` (did you mean "candidate"?)`, or "" if no candidate is near.
func Hint(word string, candidates []string) string {
	if nearest := Nearest(word, candidates); nearest != "" {
		return fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	return ""
}
