package manifest

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"agy-audit/internal/lazy"
)

// errSyntax stands in for the parsers' own errors, which quote the file.
var errSyntax = errors.New("it does not parse")

func parsePackage(text string) (*Manifest, error) {
	var file map[string]any
	if json.Unmarshal([]byte(text), &file) != nil {
		return nil, errSyntax
	}
	m := &Manifest{Scripts: slices.Sorted(maps.Keys(table(file, "scripts"))), Dependencies: map[string]string{}}
	m.Name, _ = file["name"].(string)
	manager, _ := file["packageManager"].(string)
	m.Manager, _, _ = strings.Cut(manager, "@")
	for _, key := range []string{"peerDependencies", "optionalDependencies", "devDependencies", "dependencies"} {
		m.addTable(table(file, key))
	}
	if node, ok := table(file, "engines")["node"].(string); ok {
		m.Dependencies["node"] = node
	}
	return m, nil
}

func readComposer(m *Manifest, file map[string]any) {
	readKeys("require-dev", "require")(m, file)
	for name := range table(file, "scripts") {
		m.Scripts = append(append(m.Scripts, name), texts(file["scripts-aliases"], name)...)
	}
	slices.Sort(m.Scripts)
	m.Open = table(file, "extra", "merge-plugin") != nil
}

// readPubspec takes each package for a script: "dart run" refuses one that is not the project or a direct dependency.
func readPubspec(m *Manifest, file map[string]any) {
	readKeys("dev_dependencies", "dependencies")(m, file)
	m.Scripts = slices.Sorted(maps.Keys(m.Dependencies))
	if name, ok := file["name"].(string); ok {
		m.Scripts = append(m.Scripts, name)
	}
}

var (
	makeRule    = lazy.Regexp(`(?m)^ *([^\s:=#][^:=#\n]*)::?(?:[^:=\n].*)?$`)
	makeInclude = lazy.Regexp(`(?m)^ *[-s]?include\s|\$\(eval\b`)
)

func parseMakefile(text string) (*Manifest, error) {
	text = strings.ReplaceAll(text, "\\\n", " ")
	m := &Manifest{Open: makeInclude().MatchString(text)}
	for _, rule := range makeRule().FindAllStringSubmatch(text, -1) {
		m.Open = m.Open || strings.Contains(rule[1], "$") || strings.TrimSpace(rule[1]) == ".DEFAULT"
		m.Scripts = append(m.Scripts, strings.Fields(rule[1])...)
	}
	return m, nil
}

var (
	justRecipe = lazy.Regexp(`(?m)^(?:alias +([\w-]+) *:=|mod\?? +([\w-]+)|@?([A-Za-z_][\w-]*)(?: +[\w$*+][^:\n]*(?::[^=\s][^:\n]*)*)? *:(?:[^=]|$))`)
	justImport = lazy.Regexp(`(?m)^import\?? `)
)

func parseJustfile(text string) (*Manifest, error) {
	m := &Manifest{Open: justImport().MatchString(text)}
	for _, recipe := range justRecipe().FindAllStringSubmatch(text, -1) {
		m.Scripts = append(m.Scripts, recipe[1]+recipe[2]+recipe[3])
		if module := recipe[2]; module != "" {
			m.Scripts = append(m.Scripts, module+"::*")
		}
	}
	return m, nil
}

func parseTaskfile(text string) (*Manifest, error) {
	var file map[string]any
	if yaml.Unmarshal([]byte(text), &file) != nil {
		return nil, errSyntax
	}
	m := &Manifest{}
	for name, task := range table(file, "tasks") {
		m.Scripts = append(append(m.Scripts, name), texts(task, "aliases")...)
	}
	for name, include := range table(file, "includes") {
		for _, prefix := range append(texts(include, "aliases"), name) {
			m.Scripts = append(m.Scripts, prefix, prefix+":*")
		}
		m.Open = m.Open || table(include)["flatten"] == true
	}
	slices.Sort(m.Scripts)
	return m, nil
}

// table follows keys through decoded tables. It is nil where the shape is another.
func table(value any, keys ...string) map[string]any {
	found, _ := value.(map[string]any)
	for _, key := range keys {
		found, _ = found[key].(map[string]any)
	}
	return found
}

// texts returns the strings of the list under a key.
func texts(value any, key string) (found []string) {
	items, _ := table(value)[key].([]any)
	for _, item := range items {
		if text, ok := item.(string); ok {
			found = append(found, text)
		}
	}
	return found
}
