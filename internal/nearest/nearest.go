// Package nearest names what someone probably meant to type.
package nearest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// mostListed is how many choices a message can list and still be read.
const mostListed = 8

// Check returns nil if word is one of the choices. Otherwise the error names the
// nearest choice, and all of them if they are few.
func Check[T ~string](what string, word T, choices []T) error {
	if slices.Contains(choices, word) {
		return nil
	}
	if len(choices) == 0 {
		return fmt.Errorf("unknown %s %q: there are none", what, word)
	}
	best := Of(word, choices)
	switch {
	case distance(word, best) <= (len(best)+1)/2:
		return fmt.Errorf("unknown %s %q: did you mean %q?", what, word, best)
	case len(choices) > mostListed:
		return fmt.Errorf("unknown %s %q: the nearest is %q", what, word, best)
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return fmt.Errorf("unknown %s %q: use one of %s", what, word, strings.Join(names, ", "))
}

// IsSlip says whether word is so like one of the choices that it was surely meant: two keys away, or its start.
func IsSlip(word string, choices []string) bool {
	return slices.ContainsFunc(choices, func(choice string) bool { return distance(word, choice) <= 2 || strings.HasPrefix(choice, word) })
}

// Of returns the choice that is most like word. There must be at least one.
func Of[T ~string](word T, choices []T) T {
	return slices.MinFunc(choices, func(a, b T) int { return distance(word, a) - distance(word, b) })
}

func distance[T ~string](a, b T) int {
	return levenshtein.ComputeDistance(strings.ToLower(string(a)), strings.ToLower(string(b)))
}
