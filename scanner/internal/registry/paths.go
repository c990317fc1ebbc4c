package registry

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
)

var (
	folders     = lazyUnion(func(a Agent) []string { return a.Folders })
	homes       = lazyUnion(func(a Agent) []string { return a.Homes })
	signInFiles = lazyUnion(func(a Agent) []string { return a.SignInFiles })
	names       = lazyUnion(func(a Agent) []string { return a.Names })

	// memoryByFirstStep spares most of a large history's paths any matching.
	memoryByFirstStep = sync.OnceValue(func() map[string][]string {
		return byFirstStep(union(func(a Agent) []string { return slices.Concat(a.Memory, a.Config.patterns(false)) }))
	})
)

func byFirstStep(all []string) map[string][]string {
	patterns := map[string][]string{}
	for _, pattern := range all {
		first, _, _ := strings.Cut(strings.TrimPrefix(pattern, "/"), "/")
		patterns[first] = append(patterns[first], pattern)
	}
	return patterns
}

func lazyUnion(field func(Agent) []string) func() []string {
	return sync.OnceValue(func() []string { return union(field) })
}

// IsSignInFile says whether a file of this name holds an agent's credentials.
func IsSignInFile(name string) bool { return slices.Contains(signInFiles(), name) }

// IsAgentFolder says whether a project's folder of this name is an agent's own.
func IsAgentFolder(name string) bool { return slices.Contains(folders(), name) }

// IsMemoryName says whether a file's name alone marks it as memory.
func IsMemoryName(name string) bool {
	return slices.ContainsFunc(names(), func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// IsMemoryPath says whether a file at this path from a repository's root would be some agent's memory.
func IsMemoryPath(file string) bool {
	return anyTail(file, func(first, tail string) bool { return isMemory(first, tail, len(tail) == len(file)) })
}

// InAgentHome says whether a path passes through an agent's folder of the home, and is not
// what a project would keep in a folder of the same name.
func InAgentHome(file string) bool {
	return anyTail(file, func(first, tail string) bool {
		return first != tail && slices.Contains(homes(), first) && !isMemory(first, tail, false)
	})
}

// anyTail tries a path from each of its steps on.
func anyTail(tail string, holds func(first, tail string) bool) bool {
	for tail != "" {
		first, rest, _ := strings.Cut(tail, "/")
		if holds(first, tail) {
			return true
		}
		tail = rest
	}
	return false
}

func isMemory(first, tail string, atRoot bool) bool {
	return matchesAny(memoryByFirstStep()[first], tail, atRoot)
}

func matchesAny(patterns []string, tail string, atRoot bool) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern, rootOnly := strings.CutPrefix(pattern, "/")
		return (atRoot || !rootOnly) && doublestar.MatchUnvalidated(pattern, tail)
	})
}
