// Package manifest reads what a project declares: its scripts and targets, its
// dependencies and its package manager. It runs nothing.
package manifest

import (
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"agy-audit/internal/textfile"
	"agy-audit/scanner/internal/memory"
)

// MaxBytes is the most that is read of one manifest.
const MaxBytes = 2 << 20

// Runner is a family of tools that run the scripts of one kind of manifest.
type Runner string

// The runners.
const (
	Package  Runner = "package.json"
	Make     Runner = "Makefile"
	Just     Runner = "justfile"
	Task     Runner = "Taskfile"
	Composer Runner = "composer.json"
	// Pub runs the programs of the packages that a project depends on.
	Pub Runner = "pubspec.yaml"
	// Python's package managers are known by their lock files only.
	Python Runner = "pyproject.toml"
)

// Manifest is what one file declares.
type Manifest struct {
	// Name and Manager are a package's own name and the package manager that it asks for.
	Name, Manager string
	// Scripts may hold patterns with one "%" or "*".
	Scripts []string
	// Open is true when there may be scripts that only running the tool would show.
	Open bool
	// Dependencies maps each name to its version constraint, which may be empty.
	// The language's own version is under "go", "java", ".NET", "node", "php", "python" or "rust".
	Dependencies map[string]string
}

// Defines says whether the manifest has a script of that name.
func (m *Manifest) Defines(name string) bool {
	return slices.ContainsFunc(m.Scripts, func(script string) bool {
		if i := strings.IndexAny(script, "%*"); i >= 0 {
			return strings.HasPrefix(name, script[:i]) && strings.HasSuffix(name, script[i+1:])
		}
		return script == name
	})
}

// Format is one kind of manifest.
type Format struct {
	// Runner is empty for a format that no tool here runs.
	Runner          Runner
	HasDependencies bool
	// Parse reads a file's text, which has LF line ends.
	Parse func(text string) (*Manifest, error)
}

// FormatOf returns the format of the file at a slash-separated path, if it is a manifest.
func FormatOf(file string) (Format, bool) {
	name := strings.ToLower(path.Base(file))
	switch extension := path.Ext(name); {
	case name == "package.json":
		return Format{Package, true, parsePackage}, true
	case name == "composer.json":
		return Format{Composer, true, tables(json.Unmarshal, readComposer)}, true
	case name == "pubspec.yaml":
		return Format{Pub, true, tables(yaml.Unmarshal, readPubspec)}, true
	case extension == ".gradle" || strings.HasSuffix(name, ".gradle.kts"):
		return Format{"", true, parseGradle}, true
	case strings.HasSuffix(name, ".versions.toml"):
		return Format{"", true, tables(toml.Unmarshal, readVersionCatalog)}, true
	case isDotNet(name):
		return Format{"", true, elements(readDotNet)}, true
	case name == "makefile" || name == "gnumakefile" || extension == ".mk" || strings.HasPrefix(name, "makefile."):
		return Format{Make, false, parseMakefile}, true
	case name == "justfile" || name == ".justfile" || extension == ".just":
		return Format{Just, false, parseJustfile}, true
	case strings.HasPrefix(name, "taskfile") && (extension == ".yml" || extension == ".yaml"):
		return Format{Task, false, parseTaskfile}, true
	case extension == ".txt" && (strings.Contains(name, "requirements") || path.Base(path.Dir(file)) == "requirements"):
		return Format{"", true, parseRequirements}, true
	}
	parse, ok := dependencyParsers[name]
	if name == "pyproject.toml" || name == "pipfile" {
		return Format{Python, true, parse}, true
	}
	return Format{"", true, parse}, ok
}

func isDotNet(name string) bool {
	extension := path.Ext(name)
	return extension == ".csproj" || extension == ".fsproj" || extension == ".vbproj" || extension == ".props" && strings.HasPrefix(name, "directory.")
}

// IsTransitive says whether a manifest's packages come with others that code may use, and no lock file need list them.
func IsTransitive(file string) bool {
	name := strings.ToLower(path.Base(file))
	return isDotNet(name) || name == "packages.config" || name == "pom.xml" || strings.Contains(name, ".gradle") || strings.HasSuffix(name, ".versions.toml")
}

// Read parses a manifest among a project's files.
func Read(project fs.FS, file string, format Format) (*Manifest, error) {
	text, err := textfile.ReadFS(project, file, MaxBytes)
	if err != nil {
		return nil, err
	}
	return format.Parse(text)
}

// DefinedIn says whether a manifest directly in dir has the script.
func DefinedIn(source memory.Source, dir string, runner Runner, script string) bool {
	entries, _ := source.ReadDir(dir) // A folder that cannot be listed defines nothing.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		format, ok := FormatOf(entry.Name())
		if !ok || format.Runner != runner {
			return false
		}
		m, err := Read(source.FS(dir), entry.Name(), format)
		return err == nil && slices.Contains(m.Scripts, script)
	})
}
