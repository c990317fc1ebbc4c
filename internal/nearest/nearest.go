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
	distance := func(choice T) int { return levenshtein.ComputeDistance(strings.ToLower(string(word)), string(choice)) }
	best := slices.MinFunc(choices, func(a, b T) int { return distance(a) - distance(b) })
	switch {
	case distance(best) <= (len(best)+1)/2:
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
