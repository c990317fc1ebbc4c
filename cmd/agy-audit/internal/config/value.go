package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"agy-audit/cmd/agy-audit/internal/triage"
	"agy-audit/internal/lazy"
	"agy-audit/internal/nearest"
)

// value is a setting as it was typed. Flags and variables become YAML nodes too,
// so that one set of readers checks them all. A reader that fails notes the
// problem and returns a zero, which lets one run report every mistake.
type value struct {
	// node is nil if the setting is absent.
	node *yaml.Node
	// name is the key, flag or variable.
	name string
	// file is nil for a flag or a variable.
	file     *file
	problems *problems
}

// problems collects the mistakes in the settings.
type problems []string

func (p problems) err() error {
	if len(p) == 0 {
		return nil
	}
	return errors.New(strings.Join(p, "\n"))
}

func (v value) isSet() bool { return v.node != nil && v.node.Tag != "!!null" }

func (v value) fromRepo() bool { return v.file != nil && v.file.owner == triage.OwnerRepository }

// where is the place of the value, as file:line, or else its name.
func (v value) where() string {
	if v.file == nil {
		return v.name
	}
	return fmt.Sprintf("%s:%d", v.file.name, v.node.Line)
}

// check notes err, if there is one, and says whether all is well.
func (v value) check(err error) bool {
	if err != nil {
		if problem := v.where() + ": " + err.Error(); !slices.Contains(*v.problems, problem) {
			*v.problems = append(*v.problems, problem)
		}
	}
	return err == nil
}

func (v value) failf(format string, args ...any) { v.check(fmt.Errorf(format, args...)) }

// expect notes that the value is of the wrong kind.
func (v value) expect(kind string) {
	if v.node.Kind == yaml.ScalarNode {
		kind += fmt.Sprintf(", not %q", v.node.Value)
	}
	if v.file == nil {
		v.failf("give %s", kind)
		return
	}
	v.failf("%s takes %s", v.name, kind)
}

func (v value) child(name string, node *yaml.Node) value {
	if node.Alias != nil {
		node = node.Alias
	}
	v.name, v.node = name, node
	return v
}

func (v value) text() string {
	if !v.isSet() {
		return ""
	}
	if v.node.Kind != yaml.ScalarNode {
		v.expect("a single value")
	}
	return v.node.Value
}

// boolean also takes yes, no, on and off, which older YAML read as true and false.
func (v value) boolean() bool {
	switch strings.ToLower(v.text()) {
	case "true", "yes", "on", "1":
		return true
	case "false", "no", "off", "0", "":
	default:
		v.expect("true or false")
	}
	return false
}

func (v value) positive() int {
	n, err := strconv.ParseInt(strings.ReplaceAll(v.text(), "_", ""), 10, 32)
	if err != nil || n <= 0 {
		v.expect("a whole number above 0")
	}
	return int(n)
}

// choice returns one of the choices, or "" if the value is absent or wrong.
func (v value) choice(what string, choices []string) string {
	typed := strings.TrimSpace(v.text())
	if word := strings.ToLower(typed); slices.Contains(choices, word) {
		return word
	}
	if v.isSet() {
		v.check(nearest.Check(what, typed, choices)) // as typed, or a pasted key would escape masking
	}
	return ""
}

// choices reads a list of choices, any item of which may hold several between commas.
func (v value) choices(what string, choices []string) []string {
	var chosen []string
	for _, item := range v.list() {
		for word := range strings.SplitSeq(item.text(), ",") {
			chosen = append(chosen, item.child(v.name, scalar(word, item.node.Line)).choice(what, choices))
		}
	}
	return slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return !slices.Contains(chosen, choice) })
}

// list takes a single value for a list of one. A variable holds a list between commas.
func (v value) list() []value {
	switch {
	case !v.isSet():
		return nil
	case v.node.Kind == yaml.ScalarNode && strings.HasPrefix(v.name, envPrefix):
		v.node = sequence(listItem().FindAllString(v.node.Value, -1))
	case v.node.Kind != yaml.SequenceNode:
		return []value{v}
	}
	items := make([]value, len(v.node.Content))
	for i, node := range v.node.Content {
		items[i] = v.child(v.name, node)
	}
	return items
}

// fields reads a mapping whose keys must be among known.
func (v value) fields(what string, known []string) map[string]value {
	return v.mapping(func(key string) error { return nearest.Check(what, key, known) })
}

// mapping reads a mapping, and leaves out the keys that accept refuses.
func (v value) mapping(accept func(key string) error) map[string]value {
	fields := map[string]value{}
	if !v.isSet() {
		return fields
	}
	if v.node.Kind != yaml.MappingNode {
		v.expect(`"key: value" pairs`)
		return fields
	}
	for pair := range slices.Chunk(v.node.Content, 2) {
		key := v.child(v.name, pair[0])
		name := key.text()
		if _, twice := fields[name]; twice {
			key.failf("%q is given twice", name)
		} else if key.check(accept(name)) {
			fields[name] = v.child(name, pair[1])
		}
	}
	return fields
}

func scalar(text string, line int) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text, Line: line}
}

func sequence(items []string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range items {
		node.Content = append(node.Content, scalar(item, 0))
	}
	return node
}

// listItem runs up to a comma, except within a pattern such as *.{md,txt}.
var listItem = lazy.Regexp(`(?:\{[^}]*\}|[^,\s])(?:\{[^}]*\}|[^,])*`)
