// Package preferences reads user_prefs.json, in which interactive skills save their answers.
package preferences

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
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
	w := walker{text: text, decoder: json.NewDecoder(strings.NewReader(text))}
	w.decoder.UseNumber()
	w.value()
	return w.content, nil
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

// walker goes through text that is known to be valid JSON.
type walker struct {
	text    string
	decoder *json.Decoder
	// trail is the way from the root to the current value, as ".key" and "[0]".
	trail   []string
	content Content
}

func (w *walker) next() (token json.Token, start, end int) {
	rest := strings.TrimLeft(w.text[w.decoder.InputOffset():], " \t\r\n,:")
	token, _ = w.decoder.Token()
	return token, len(w.text) - len(rest), int(w.decoder.InputOffset())
}

// value reads one value, and says whether it was an object.
func (w *walker) value() bool {
	token, start, end := w.next()
	switch token {
	case json.Delim('{'):
		w.members()
		return true
	case json.Delim('['):
		for i := 0; w.decoder.More(); i++ {
			w.valueAt(fmt.Sprintf("[%d]", i))
		}
		w.next()
	default:
		if prefix := labels().FindString(w.text[start+1 : end]); prefix != "" {
			key := strings.TrimPrefix(strings.Join(w.trail, ""), ".")
			w.content.Prefixes = append(w.content.Prefixes, Prefix{Key: key, Start: start + 1, End: start + 1 + len(prefix)})
		}
	}
	return false
}

func (w *walker) members() {
	for w.decoder.More() {
		token, start, end := w.next()
		name, _ := token.(string)
		if object := w.valueAt("." + name); len(w.trail) == 0 {
			w.content.Keys = append(w.content.Keys, Key{Name: name, Object: object, Start: start, End: end})
		}
	}
	w.next()
}

func (w *walker) valueAt(step string) bool {
	w.trail = append(w.trail, step)
	defer func() { w.trail = w.trail[:len(w.trail)-1] }()
	return w.value()
}
