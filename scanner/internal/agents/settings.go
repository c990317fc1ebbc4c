package agents

import (
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/jsonc"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

// settings is a parsed settings file. Its zero value answers as an absent file does.
type settings struct {
	doc    *memory.Document
	values map[string]any
}

// parser fills target from a document, or returns the flaw that prevents it.
type parser func(doc *memory.Document, target any) *facts.Flaw

func strictJSON(doc *memory.Document, target any) *facts.Flaw {
	return jsonFlaw(doc, json.Unmarshal([]byte(doc.Text), target))
}

func commentedJSON(doc *memory.Document, target any) *facts.Flaw {
	return jsonFlaw(doc, json.Unmarshal(jsonc.ToJSON([]byte(doc.Text)), target))
}

func jsonFlaw(doc *memory.Document, err error) *facts.Flaw {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return &facts.Flaw{Cause: "syntax", Line: doc.Line(max(0, int(syntax.Offset)-1)), Detail: "it is not valid JSON (" + syntax.Error() + ")"}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		where := "its top level"
		if wrong.Field != "" {
			where = `"` + wrong.Field + `"`
		}
		return &facts.Flaw{Cause: "syntax", Line: doc.Line(max(0, int(wrong.Offset)-1)), Detail: where + " cannot be a JSON " + wrong.Value}
	}
	return nil
}

func parseTOML(doc *memory.Document, target any) *facts.Flaw {
	// The parser recurses with no limit, and a stack overflow cannot be recovered from.
	const mostLevels = 50_000
	if strings.Count(doc.Text, "[")+strings.Count(doc.Text, "{")+strings.Count(doc.Text, ".") > mostLevels {
		return &facts.Flaw{Cause: "syntax", Line: 1, Detail: "it has too many tables and lists to be read safely"}
	}
	err := toml.Unmarshal([]byte(doc.Text), target)
	if err == nil {
		return nil
	}
	flaw := &facts.Flaw{Cause: "syntax", Detail: "it is not valid TOML (" + strings.TrimPrefix(err.Error(), "toml: ") + ")"}
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		flaw.Line, _ = located.Position()
	}
	return flaw
}

// decode reads a configuration file into target. It returns nil if the file is absent, empty or
// flawed; the document then keeps the flaw.
func (s *site) decode(path string, kind facts.Kind, parse parser, target any) *memory.Document {
	if !s.Store.Has(filepath.Dir(path), filepath.Base(path), s.scope) {
		return nil
	}
	doc := s.Store.Open(path, s.scope, kind)
	if doc == nil || doc.Problem != nil || strings.TrimSpace(doc.Text) == "" {
		return nil
	}
	if flaw := parse(doc, target); flaw != nil {
		doc.Flaws = []facts.Flaw{*flaw}
		return nil
	}
	return doc
}

func (s *site) settings(path string, parse parser) settings {
	var values map[string]any
	if doc := s.decode(path, facts.KindSettings, parse, &values); doc != nil {
		return settings{doc, values}
	}
	return settings{}
}

// shape is what an agent demands of a setting's value.
type shape struct {
	name  string
	holds func(any) bool
}

// shapes are by key, with a dot between levels.
type shapes map[string]shape

// mostBytes keeps a configured size from overflowing the sums that it enters.
const mostBytes = 1 << 24

var (
	aSwitch  = shape{"true or false", is[bool]}
	aSize    = shape{"a whole number", func(value any) bool { n, ok := value.(int64); return ok && n >= 0 }}
	someText = shape{"a string or a list of strings", func(value any) bool {
		list, isList := value.([]any)
		return is[string](value) || isList && !slices.ContainsFunc(list, func(item any) bool { return !is[string](item) })
	}}
)

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

// checkedSettings is settings, but takes a value of the wrong type for a flaw of the file.
func (s *site) checkedSettings(path string, parse parser, want shapes) settings {
	file := s.settings(path, parse)
	for _, key := range slices.Sorted(maps.Keys(want)) {
		keys := strings.Split(key, ".")
		if value := file.get(keys...); value != nil && !want[key].holds(value) {
			line := file.doc.Line(max(0, strings.Index(file.doc.Text, keys[len(keys)-1])))
			file.doc.Flaws = []facts.Flaw{{Cause: "syntax", Line: line, Detail: `"` + key + `" must be ` + want[key].name}}
			return settings{}
		}
	}
	return file
}

// names replaces a list of file names, if the file sets it. An empty list is not nil.
func (c settings) names(list *[]string, keys ...string) {
	if c.get(keys...) != nil {
		*list = append([]string{}, localNames(c.strings(keys...))...)
	}
}

func (c settings) get(keys ...string) any {
	var value any = c.values
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

// strings reads a value that is one string or a list of them.
func (c settings) strings(keys ...string) (values []string) {
	list, isList := c.get(keys...).([]any)
	if !isList {
		list = []any{c.get(keys...)}
	}
	for _, value := range list {
		if text, ok := value.(string); ok && text != "" {
			values = append(values, text)
		}
	}
	return values
}

// noteTelemetry records a telemetry switch, if the file has it.
func (s *site) noteTelemetry(c settings, keys ...string) {
	if value, isSet := c.get(keys...).(bool); isSet {
		s.result.Settings = append(s.result.Settings, facts.Setting{
			Agent: s.agent.ID, Topic: "telemetry", Path: c.doc.Path, Line: lineOf(c.doc, keys[len(keys)-1]),
			Key: strings.Join(keys, "."), Value: value,
		})
	}
}

// lineOf finds the first line on which a JSON file has a string.
func lineOf(doc *memory.Document, value string) int {
	return doc.Line(max(0, strings.Index(doc.Text, `"`+value+`"`)))
}

// localNames keeps the names that cannot lead out of a folder.
func localNames(names []string) (local []string) {
	for _, name := range names {
		if filepath.IsLocal(name) {
			local = append(local, filepath.ToSlash(filepath.Clean(name)))
		}
	}
	return local
}
