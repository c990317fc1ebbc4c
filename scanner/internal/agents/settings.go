package agents

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/configfile"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// settings is a parsed settings file. Its zero value answers as an absent file does.
type settings struct {
	doc    *memory.Document
	root   *configfile.Node
	values map[string]any
}

// parse reads a configuration file. It returns the zero value if the file is absent, empty or
// flawed; the document then keeps the flaw.
func (s *site) parse(path string, kind facts.Kind, syntax registry.Syntax) settings {
	if !s.Store.Has(filepath.Dir(path), filepath.Base(path), s.scope) {
		return settings{}
	}
	doc := s.Store.Open(path, s.scope, kind)
	if doc == nil {
		return settings{}
	}
	switch root, fault := configfile.Parse(doc, syntax); {
	case fault != nil:
		refuse(doc, fault.Offset, fault.Detail)
	case root.Is(configfile.Object):
		values, _ := root.Value().(map[string]any)
		return settings{doc, root, values}
	case root != nil:
		refuse(doc, root.Offset, "its top level is not an object")
	}
	return settings{}
}

func refuse(doc *memory.Document, offset int, detail string) {
	doc.Flaws = []facts.Flaw{{Cause: "syntax", Line: doc.Line(offset), Detail: detail}}
}

// decode is parse for a JSON file that must fit target. It returns nil if it does not.
func (s *site) decode(path string, kind facts.Kind, syntax registry.Syntax, target any) *memory.Document {
	doc := s.parse(path, kind, syntax).doc
	if doc == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal([]byte(doc.Text), target)); ok {
		refuse(doc, max(0, int(wrong.Offset)-1), `"`+wrong.Field+`" cannot be a JSON `+wrong.Value)
		return nil
	}
	return doc
}

func (s *site) settings(path string, syntax registry.Syntax) settings {
	return s.parse(path, facts.KindSettings, syntax)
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
func (s *site) checkedSettings(path string, syntax registry.Syntax, want shapes) settings {
	file := s.settings(path, syntax)
	for _, key := range slices.Sorted(maps.Keys(want)) {
		keys := strings.Split(key, ".")
		if value := file.get(keys...); value != nil && !want[key].holds(value) {
			refuse(file.doc, file.root.Get(keys...).Offset, `"`+key+`" must be `+want[key].name)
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

func (c settings) get(keys ...string) any { return c.root.Get(keys...).Value() }

// strings reads a value that is one string or a list of them.
func (c settings) strings(keys ...string) []string { return c.root.Get(keys...).Strings() }

// noteTelemetry records a telemetry switch, if the file has it.
func (s *site) noteTelemetry(c settings, keys ...string) {
	if value, isSet := c.get(keys...).(bool); isSet {
		s.result.Settings = append(s.result.Settings, facts.Setting{
			Agent: s.agent.ID, Topic: "telemetry", Path: c.doc.Path, Line: c.doc.Line(c.root.Get(keys...).Offset),
			Key: strings.Join(keys, "."), Value: value,
		})
	}
}

// lineOf finds the first line on which a JSON file has a string as a value, or else as a key of its top level.
func lineOf(doc *memory.Document, value string) int {
	root, _ := configfile.Parse(doc, registry.JSON)
	for node := range root.All() {
		if node.String() == value {
			return doc.Line(node.Offset)
		}
	}
	return doc.Line(cmp.Or(root.Get(value), &configfile.Node{}).Offset)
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
