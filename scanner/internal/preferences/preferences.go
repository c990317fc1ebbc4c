// Package preferences reads user_prefs.json, in which interactive skills save their answers.
package preferences

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/configfile"
)

const fileName = "user_prefs.json"

var (
	// The first group is the end of a placeholder, as in <workspace>/ or $ROOT/.
	mention      = lazy.Regexp(`([>}\])]|[$%]\w+%?)?([\w.~/\\-]*)` + regexp.QuoteMeta(fileName) + `\b`)
	labels       = lazy.Regexp(`^(?:\([^()"\\]*\) )+`)
	stringOrMask = lazy.Regexp(`"(?:\\.|[^"\\])*"|x{6,}`)
	maskedEscape = strings.NewReplacer(`\\`, `\\`, `\xxxx`, `\nxxx`)
)

// Mentions returns the paths by which a text names the file, with "/" between names.
func Mentions(text string) (paths []string) {
	if !strings.Contains(text, fileName) {
		return nil
	}
	for _, match := range mention().FindAllStringSubmatch(text, -1) {
		dir := strings.ReplaceAll(match[2], `\`, "/")
		if match[1] != "" || dir == "/" {
			dir = strings.TrimPrefix(dir, "/")
		}
		if dir == "" || strings.HasSuffix(dir, "/") {
			paths = append(paths, dir+fileName)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Content is what the policies need of the file. Start and End are offsets in its text.
type Content struct {
	Keys     []Key
	Prefixes []Prefix
}

// Key is a key of the root object.
type Key struct {
	Name       string
	Object     bool
	Start, End int
}

// Prefix is the run of labels in brackets with which a string starts.
type Prefix struct {
	Key        string
	Start, End int
}

// Flaw is why a text is not a JSON object.
type Flaw struct {
	Offset int
	Detail string
}

// Parse reads the file's masked text. An empty one holds no answers yet.
func Parse(text string) (Content, *Flaw) {
	text = mendMasks(text)
	trimmed := strings.TrimLeft(text, " \t\r\n")
	if trimmed == "" {
		return Content{}, nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		return Content{}, &Flaw{Offset: max(int(syntax.Offset)-1, 0), Detail: syntax.Error()}
	}
	if trimmed[0] != '{' {
		return Content{}, &Flaw{Offset: len(text) - len(trimmed), Detail: "it is not a JSON object"}
	}
	var content Content
	root := configfile.ValidJSON(text)
	for node := range root.All() {
		value := node.Offset
		if node.Parent().Is(configfile.Object) {
			keyEnd := node.Offset + len(stringOrMask().FindString(text[node.Offset:]))
			if node.Parent() == root {
				content.Keys = append(content.Keys, Key{Name: node.Key, Object: node.Is(configfile.Object), Start: node.Offset, End: keyEnd})
			}
			value = len(text) - len(strings.TrimLeft(text[keyEnd:], " \t\r\n:"))
		}
		if prefix := labels().FindString(text[value+1:]); prefix != "" {
			content.Prefixes = append(content.Prefixes, Prefix{Key: node.Path(), Start: value + 1, End: value + 1 + len(prefix)})
		}
	}
	return content, nil
}

// mendMasks undoes, at equal length, the harm that masking does to valid JSON
// where it writes x over a number, such as a card's, or over half an escape.
func mendMasks(text string) string {
	return stringOrMask().ReplaceAllStringFunc(text, func(token string) string {
		if token[0] == '"' {
			return maskedEscape.Replace(token)
		}
		return strings.Repeat("1", len(token))
	})
}
