// Package lazy keeps work out of the program's start-up.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a pattern when it is first asked for.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
