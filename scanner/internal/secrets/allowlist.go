package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zricethezav/gitleaks/v8/config"
)

// allowlist is a gitleaks allowlist whose regexes are compiled on first use.
type allowlist struct {
	allowlistSpec
	compiled func() *config.Allowlist
}

func newAllowlists(specs []allowlistSpec) []*allowlist {
	var lists []*allowlist
	for _, spec := range specs {
		lists = append(lists, &allowlist{spec, sync.OnceValue(spec.compile)})
	}
	return lists
}

// compile leaves out gitleaks' Validate, whose index of stopwords costs more than it saves on a few candidates.
func (spec allowlistSpec) compile() *config.Allowlist {
	list := &config.Allowlist{}
	for _, pattern := range spec.Regexes {
		list.Regexes = append(list.Regexes, regexp.MustCompile(pattern))
	}
	for _, pattern := range spec.Paths {
		list.Paths = append(list.Paths, regexp.MustCompile(pattern))
	}
	for _, word := range spec.StopWords {
		list.StopWords = append(list.StopWords, strings.ToLower(word))
	}
	return list
}

// byPlace is true when the list's answer can differ between two equal matches.
func (a *allowlist) byPlace() bool { return a.RegexTarget == "line" || len(a.Paths) > 0 }

func (a *allowlist) allows(c *candidate, path string) bool {
	all := slices.Contains([]string{"AND", "&&"}, strings.ToUpper(a.Condition))
	checks := []struct {
		set   bool
		holds func() bool
	}{
		{len(a.Commits) > 0, func() bool { return false }},
		{len(a.Paths) > 0, func() bool { return path != "" && a.compiled().PathAllowed(path) }},
		{len(a.StopWords) > 0, func() bool {
			found, _ := a.compiled().ContainsStopWord(string(c.value()))
			return found
		}},
		{len(a.Regexes) > 0, func() bool { return a.compiled().RegexAllowed(string(a.target(c))) }},
	}
	for _, check := range checks {
		if check.set && check.holds() != all {
			return !all
		}
	}
	return all
}

func (a *allowlist) target(c *candidate) []byte {
	switch a.RegexTarget {
	case "match":
		return c.match.in(c.text)
	case "line":
		return c.line()
	}
	return c.value()
}
