// Package glob matches the path patterns that users write in their settings.
package glob

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Match says whether a doublestar pattern matches name or a folder above it. A path
// copied from a report always matches itself, even one such as app/[id]/AGENTS.md.
func Match(pattern, name string) bool {
	clean := strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/")
	return pattern == name || strings.HasPrefix(name+"/", clean+"/") ||
		IsTractable(clean) && (doublestar.MatchUnvalidated(clean, name) || doublestar.MatchUnvalidated(clean+"/**", name))
}

// IsTractable says whether a pattern can be matched in good time. Each pair of
// braces multiplies the work, so a short pattern can take years.
func IsTractable(pattern string) bool {
	const mostAlternatives = 1024
	alternatives := 1
	for _, group := range strings.Split(pattern, "{")[1:] {
		if alternatives *= 1 + strings.Count(group, ","); alternatives > mostAlternatives {
			return false
		}
	}
	return true
}

// MatchAny says whether one of the patterns matches.
func MatchAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, name) })
}
