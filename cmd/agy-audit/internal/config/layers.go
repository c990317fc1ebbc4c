package config

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"agy-audit/internal/nearest"
)

const envPrefix = "AGY_AUDIT_"

var envSpelling = strings.NewReplacer("-", "_", ".", "_")

func envName(key string) string { return envPrefix + strings.ToUpper(envSpelling.Replace(key)) }

// Flags holds the values of the flags that were given, by name. A list has its items, and any other flag one.
type Flags map[string][]string

// layers ranks the sources of a setting: flags, variables, then config files from last to first.
type layers struct {
	flags Flags
	files []*file
	// fromFiles holds the strongest value that the files give each key. A nested key is joined with dots.
	fromFiles map[string]value
	problems  *problems
}

func newLayers(flags Flags, p *problems, files ...*file) layers {
	l := layers{flags: flags, files: files, fromFiles: map[string]value{}, problems: p}
	for _, f := range files {
		for key, v := range f.keys {
			l.add(key, v)
		}
	}
	return l
}

// add puts a file's value above those added before it.
func (l layers) add(key string, v value) {
	if v.isSet() {
		l.fromFiles[key] = v
	}
}

// get returns the strongest value of a key. An empty variable counts as unset.
func (l layers) get(key string) value {
	if items, given := l.flags[key]; given {
		v := value{name: "--" + key, node: sequence(items), problems: l.problems}
		if len(items) == 1 {
			v.node = scalar(items[0], 0)
		}
		return v
	}
	v := value{name: envName(key), problems: l.problems}
	if text := os.Getenv(v.name); text != "" {
		v.node = scalar(text, 0)
	} else if found, ok := l.fromFiles[key]; ok {
		return found
	}
	return v
}

// all returns the items of a list that adds up: those of every file, then those of the flag or variable.
// A lone empty flag adds none.
func (l layers) all(key string) []value {
	var items []value
	for _, f := range l.files {
		items = append(items, f.keys[key].list()...)
	}
	if strongest := l.get(key); strongest.file == nil && !slices.Equal(l.flags[key], []string{""}) {
		items = append(items, strongest.list()...)
	}
	return items
}

// refuseEmptyFlags keeps an unset shell variable from widening a scan, or dropping its policies, in silence.
// An empty --config or --baseline means none.
func refuseEmptyFlags(flags Flags, p *problems) {
	for _, name := range []string{"home", "gemini-dir", "scope", "agent", "newer-than", "policy", "secret-rules", "format", "base", "enforce", "only", "stdin-path"} {
		if items, given := flags[name]; given && (len(items) == 0 || slices.Contains(items, "")) {
			value{name: "--" + name, problems: p}.failf("the value is empty")
		}
	}
}

// strayVariables warns of each variable that has our prefix and is none of the keys.
// It is no error, as a wrapper may use the prefix for ends of its own.
func strayVariables(keys []string) []string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = envName(key)
	}
	var warnings []string
	for _, variable := range slices.Sorted(slices.Values(os.Environ())) {
		if name, text, _ := strings.Cut(variable, "="); strings.HasPrefix(name, envPrefix) && text != "" && !slices.Contains(names, name) {
			warnings = append(warnings, fmt.Sprintf("%s is ignored, as it is no setting: the nearest is %s", name, nearest.Of(name, names)))
		}
	}
	return warnings
}
