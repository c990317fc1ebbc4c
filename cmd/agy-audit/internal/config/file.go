package config

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"agy-audit/cmd/agy-audit/internal/triage"
	"agy-audit/internal/lazy"
	"agy-audit/internal/nearest"
)

const (
	configLimit   = 1 << 20
	configVersion = 1
)

var (
	// sharedKeys may stand in any config. They reach no further than its owner does.
	sharedKeys = []string{"version", "exclude", "policies", "limits", "waivers", "policy", "baseline", "fail-on", "agent"}
	// personalKeys decide what is read outside the repository, so a repository may not set them.
	personalKeys = []string{"scope", "here", "newer-than", "gemini-dir", "secret-rules"}
	// runKeys belong to one run: they are flags and variables only.
	runKeys = []string{"home", "config", "format", "show-hidden", "verbose", "base", "enforce", "only"}
)

// file is one config file.
type file struct {
	// name is the path as messages show it, and dir the folder that its relative paths start from.
	name, dir string
	owner     triage.Owner
	keys      map[string]value
}

// read loads the file at path and checks its top-level keys.
func (f *file) read(path Path, p *problems) error {
	text, err := path.read(configLimit)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", f.name, err)
	}
	return f.parse(text, p)
}

func (f *file) parse(text string, p *problems) error {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return f.syntaxError(err, text)
		}
		if top := document.Content[0]; top.Tag != "!!null" {
			documents = append(documents, top)
		}
	}
	if len(documents) == 0 {
		return nil
	}
	if len(documents) > 1 {
		return fmt.Errorf(`%s:%d: a second YAML document starts here: remove the "---" above it`, f.name, documents[1].Line)
	}
	f.keys = value{node: documents[0], name: "a config", file: f, problems: p}.mapping(f.accepts)
	if version := f.keys["version"]; version.isSet() && version.positive() > configVersion {
		return fmt.Errorf("%s: this program reads version %d: upgrade agy-audit", version.where(), configVersion)
	}
	return nil
}

func (f *file) accepts(key string) error {
	switch {
	case key == "output" || slices.Contains(runKeys, key):
		return fmt.Errorf("a config cannot set %q: pass --%s", key, key)
	case f.owner != triage.OwnerRepository:
		return nearest.Check("key", key, slices.Concat(sharedKeys, personalKeys))
	case slices.Contains(personalKeys, key):
		return fmt.Errorf("a repository's config cannot set %q: pass --%s, or put it in your own config", key, key)
	}
	return nearest.Check("key", key, sharedKeys)
}

var (
	yamlError = lazy.Regexp(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	bareStar  = lazy.Regexp(`(?m)(^\s*-|:|\[|,)\s*\*`)
)

func (f *file) syntaxError(err error, text string) error {
	place, cause := f.name, err.Error()
	if parts := yamlError().FindStringSubmatch(cause); parts != nil {
		place, cause = strings.TrimSuffix(place+":"+parts[1], ":"), parts[2]
	}
	switch {
	case strings.HasPrefix(strings.TrimSpace(text), "```"):
		cause += " (remove the ``` lines around it)"
	case bareStar().MatchString(text):
		cause += " (a pattern that starts with * needs quotes)"
	case strings.Contains(text, "\u00a0"):
		cause += " (the file has a no-break space, which YAML does not take for a space)"
	case strings.Contains(text, "\n\t"):
		cause += " (indent with spaces, not tabs)"
	}
	return fmt.Errorf("%s: not valid YAML: %s", place, cause)
}
