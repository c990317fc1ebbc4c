package manifest

import (
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"agy-audit/internal/lazy"
)

// dependencyParsers are keyed by lower-case file name.
var dependencyParsers = map[string]func(string) (*Manifest, error){
	"go.mod":          parseGoMod,
	"gemfile":         parseGemfile,
	"pyproject.toml":  tables(toml.Unmarshal, readPyproject),
	"cargo.toml":      tables(toml.Unmarshal, readCargo),
	"pipfile":         tables(toml.Unmarshal, readKeys("dev-packages", "packages")),
	"pom.xml":         elements(readPom),
	"packages.config": elements(readDotNet),
}

type tableReader func(m *Manifest, file map[string]any)

func tables(unmarshal func([]byte, any) error, read tableReader) func(string) (*Manifest, error) {
	return func(text string) (*Manifest, error) {
		var file map[string]any
		if unmarshal([]byte(text), &file) != nil {
			return nil, errSyntax
		}
		m := &Manifest{Dependencies: map[string]string{}}
		read(m, file)
		return m, nil
	}
}

func readKeys(keys ...string) tableReader {
	return func(m *Manifest, file map[string]any) {
		for _, key := range keys {
			m.addTable(table(file, key))
		}
	}
}

// addTable adds dependencies whose value is a version, or a table that may hold one.
func (m *Manifest) addTable(dependencies map[string]any) {
	for name, value := range dependencies {
		version, ok := value.(string)
		if !ok {
			version, _ = table(value)["version"].(string)
		}
		m.add(name, version)
	}
}

func (m *Manifest) add(name, version string) {
	if version != "" || m.Dependencies[name] == "" {
		m.Dependencies[name] = version
	}
}

// tablesIn returns the values of a table in the order of their keys.
func tablesIn(parent map[string]any) (found []map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(parent)) {
		found = append(found, table(parent, key))
	}
	return found
}

func readCargo(m *Manifest, file map[string]any) {
	for _, part := range append(tablesIn(table(file, "target")), file, table(file, "workspace")) {
		readKeys("build-dependencies", "dev-dependencies", "dependencies")(m, part)
		if version, ok := table(part, "package")["rust-version"].(string); ok {
			m.add("rust", version)
		}
	}
}

func readPyproject(m *Manifest, file map[string]any) {
	project, tool := table(file, "project"), table(file, "tool")
	for _, groups := range []map[string]any{table(project, "optional-dependencies"), table(file, "dependency-groups"), table(tool, "pdm", "dev-dependencies")} {
		for _, group := range slices.Sorted(maps.Keys(groups)) {
			m.addRequirements(texts(groups, group)...)
		}
	}
	m.addRequirements(slices.Concat(texts(file["build-system"], "requires"), texts(tool["uv"], "dev-dependencies"), texts(project, "dependencies"))...)
	for _, part := range append(tablesIn(table(tool, "poetry", "group")), table(tool, "poetry")) {
		readKeys("dev-dependencies", "dependencies")(m, part)
	}
	if version, ok := project["requires-python"].(string); ok {
		m.add("python", version)
	}
}

var requirement = lazy.Regexp(`(?m)^[ \t]*([A-Za-z][\w.-]*)(?:\[[^\]\n]*\])?[ \t]*(?:\(?([<>=~!][^;#)\\\n]*[^;#)\\\s])|[;#@]|$)`)

func (m *Manifest) addRequirements(lines ...string) {
	for _, line := range lines {
		for _, found := range requirement().FindAllStringSubmatch(line, -1) {
			m.add(found[1], found[2])
		}
	}
}

func parseRequirements(text string) (*Manifest, error) {
	m := &Manifest{Dependencies: map[string]string{}}
	m.addRequirements(text)
	return m, nil
}

var gem = lazy.Regexp(`(?m)^[ \t]*gem[ (]+["']([\w.-]+)["'](?:, *["']([^"'\n]+)["'])?`)

func parseGemfile(text string) (*Manifest, error) { //nolint:unparam // It is one of several parsers.
	m := &Manifest{Dependencies: map[string]string{}}
	for _, found := range gem().FindAllStringSubmatch(text, -1) {
		m.add(found[1], found[2])
	}
	return m, nil
}

// parseGoMod names a module without its major version, so that an upgrade is no removal.
func parseGoMod(text string) (*Manifest, error) {
	file, err := modfile.ParseLax("go.mod", []byte(text), nil)
	if err != nil {
		return nil, errSyntax
	}
	m := &Manifest{Dependencies: map[string]string{}}
	for _, required := range file.Require {
		name, _, _ := module.SplitPathVersion(required.Mod.Path)
		version := required.Mod.Version
		if required.Indirect {
			version = "" // It says nothing of what the project's own code uses.
		}
		m.add(name, version)
	}
	if file.Go != nil {
		m.add("go", file.Go.Version)
	}
	return m, nil
}
