package staleness

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// mostNeighbours bounds the names that a missing one is compared with.
const mostNeighbours = 2000

// tooFar is more slips than make a near name.
const tooFar = 4

// listChildren maps each folder to the names in it.
func (p *project) listChildren() map[string][]string {
	children := map[string][]string{}
	for _, name := range slices.Concat(p.tree.Files, p.tree.Dirs) {
		dir := path.Dir(name)
		children[dir] = append(children[dir], path.Base(name))
	}
	return children
}

// nearPath returns a path that is there, and differs from a missing one only by a slip in one of its parts.
func (p *project) nearPath(name string) string {
	wrong := name
	for !p.isFolder(path.Dir(wrong)) {
		wrong = path.Dir(wrong)
	}
	dir, others := path.Dir(wrong), p.children()[path.Dir(wrong)]
	near := nearName(path.Base(wrong), others[:min(len(others), mostNeighbours)])
	if found := path.Join(dir, near, name[len(wrong):]); near != "" && p.has(found) {
		return found
	}
	return ""
}

// nearName returns the one choice that is spelt most like a name, or "" if none is close or two are equally so.
func nearName(name string, choices []string) (best string) {
	least, plain := tooFar, plainName(name)
	for _, choice := range choices {
		if choice == name || choice == "" || name[0]|' ' != choice[0]|' ' { // Few slip on the first letter, and the test is cheap.
			continue
		}
		switch slips := slipsBetween(plain, plainName(choice)); {
		case slips < least:
			best, least = choice, slips
		case slips == least:
			best = ""
		}
	}
	return best
}

// plainName leaves out what people mix up most: case and separators.
func plainName(name string) string { return separators.Replace(strings.ToLower(name)) }

var separators = strings.NewReplacer("-", "", "_", "", ":", "", " ", "")

// slipsBetween allows one wrong letter in five, two at most, or another extension. Other digits make another name.
func slipsBetween(a, b string) int {
	stem := strings.TrimSuffix(a, path.Ext(a))
	allowed := min(2, len(stem)/5)
	switch {
	case a == b:
		return 0
	case path.Ext(a) != path.Ext(b):
		if stem != "" && stem != a && stem+path.Ext(b) == b && stem != b {
			return tooFar - 1
		}
	case max(len(a)-len(b), len(b)-len(a)) <= allowed && digitsOf(a) == digitsOf(b):
		if slips := levenshtein.ComputeDistance(a, b); slips <= allowed {
			return slips
		}
	}
	return tooFar
}

func digitsOf(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsDigit(r) }), ".")
}
