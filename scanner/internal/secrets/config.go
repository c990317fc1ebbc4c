package secrets

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"agy-audit/internal/lazy"

	"github.com/pelletier/go-toml/v2"
)

// ruleFile is a gitleaks TOML file. Gitleaks' own loader compiles every regex at
// once, panics on a bad one and keeps state in globals, so the file is read here.
type ruleFile struct {
	Title, Description, MinVersion string
	Extend                         struct {
		Path, URL     string
		UseDefault    bool
		DisabledRules []string
	}
	Rules []ruleSpec
	// Allowlist is the older spelling of Allowlists.
	Allowlist  *allowlistSpec
	Allowlists []allowlistSpec
}

type ruleSpec struct {
	ID, Description, Regex, Path string
	SecretGroup                  int
	Entropy                      float64
	Keywords, Tags               []string
	Allowlist                    *allowlistSpec
	Allowlists                   []allowlistSpec
	Required                     []requirement
	SkipReport                   bool

	tuning
	// stockRegex is a default rule's regex before it was tuned.
	stockRegex string
}

type allowlistSpec struct {
	Description, Condition, RegexTarget             string
	Commits, Paths, Regexes, StopWords, TargetRules []string
}

// requirement is another rule that must match near a composite rule's match.
type requirement struct {
	ID                         string
	WithinLines, WithinColumns *int
}

func parseRuleFile(text string, strict bool) (*ruleFile, error) {
	var file ruleFile
	decoder := toml.NewDecoder(strings.NewReader(text))
	if strict {
		decoder.DisallowUnknownFields()
	}
	if err := decoder.Decode(&file); err != nil {
		return nil, explainTOML(err)
	}
	if file.Allowlist != nil {
		file.Allowlists = append(file.Allowlists, *file.Allowlist)
	}
	for i := range file.Rules {
		if spec := &file.Rules[i]; spec.Allowlist != nil {
			spec.Allowlists = append(spec.Allowlists, *spec.Allowlist)
		}
	}
	return &file, nil
}

var typeMismatch = lazy.Regexp(`cannot decode TOML (\w+) into struct field \S*\.(\w+) of type.*`)

// explainTOML names the line, and never quotes it: an allowlist may hold a real value.
func explainTOML(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: gitleaks has no key %q", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	cause := typeMismatch().ReplaceAllString(strings.TrimPrefix(err.Error(), "toml: "), "$2 cannot be a TOML $1")
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decode.Position()
		return fmt.Errorf("line %d: %s", line, cause)
	}
	return errors.New(cause)
}

// extend adds a user's file, the way gitleaks' useDefault does.
func (f *ruleFile) extend(user *ruleFile) error {
	if user.Extend.Path != "" || user.Extend.URL != "" {
		return errors.New("extend.path and extend.url are not followed: copy those rules into this file")
	}
	for i, spec := range user.Rules {
		if strings.TrimSpace(spec.ID) == "" {
			return fmt.Errorf("rule number %d has no id", i+1)
		}
		if err := f.merge(spec).check(); err != nil {
			return fmt.Errorf("rule %q: %w", spec.ID, err)
		}
	}
	for i, list := range user.Allowlists {
		if err := cmp.Or(list.check(), f.addAllowlist(list)); err != nil {
			return fmt.Errorf("allowlist number %d: %w", i+1, err)
		}
	}
	for _, id := range user.Extend.DisabledRules {
		spec := f.rule(id)
		if spec == nil {
			return fmt.Errorf("extend.disabledRules: there is no rule %q", id)
		}
		spec.SkipReport = true
	}
	return f.checkRequirements()
}

func (f *ruleFile) rule(id string) *ruleSpec {
	if i := slices.IndexFunc(f.Rules, func(spec ruleSpec) bool { return spec.ID == id }); i >= 0 {
		return &f.Rules[i]
	}
	return nil
}

// merge adds a rule, or lays what it sets over the rule of the same ID.
func (f *ruleFile) merge(spec ruleSpec) *ruleSpec {
	base := f.rule(spec.ID)
	if base == nil {
		f.Rules = append(f.Rules, ruleSpec{ID: spec.ID})
		base = &f.Rules[len(f.Rules)-1]
	}
	// Many files start as a copy of gitleaks' own, whose rules should keep our changes.
	if spec.Regex != "" && spec.Regex != base.stockRegex {
		// Nothing says that a user's keyword is near its match.
		base.Regex, base.tuning = spec.Regex, tuning{shape: wholeText}
	}
	base.Path = cmp.Or(spec.Path, base.Path)
	base.SecretGroup = cmp.Or(spec.SecretGroup, base.SecretGroup)
	base.Entropy = cmp.Or(spec.Entropy, base.Entropy)
	base.SkipReport = spec.SkipReport
	base.Keywords = append(base.Keywords, spec.Keywords...)
	base.Allowlists = append(base.Allowlists, spec.Allowlists...)
	base.Required = append(base.Required, spec.Required...)
	return base
}

func (f *ruleFile) addAllowlist(list allowlistSpec) error {
	if len(list.TargetRules) == 0 {
		f.Allowlists = append(f.Allowlists, list)
	}
	for _, id := range list.TargetRules {
		spec := f.rule(id)
		if spec == nil {
			return fmt.Errorf("targetRules: there is no rule %q", id)
		}
		spec.Allowlists = append(spec.Allowlists, list)
	}
	return nil
}

func (f *ruleFile) checkRequirements() error {
	for _, spec := range f.Rules {
		for _, required := range spec.Required {
			if other := f.rule(required.ID); other == nil || other.Regex == "" {
				return fmt.Errorf("rule %q requires %q, but no rule of that id has a regex", spec.ID, required.ID)
			}
		}
	}
	return nil
}

func (spec *ruleSpec) check() error {
	if spec.Regex == "" && spec.Path == "" && spec.read == nil {
		return errors.New("it has no regex")
	}
	if err := cmp.Or(checkPatterns("regex", spec.Regex), checkPatterns("path", spec.Path)); err != nil {
		return err
	}
	if groups := regexp.MustCompile(spec.Regex).NumSubexp(); spec.SecretGroup < 0 || spec.SecretGroup > groups {
		return fmt.Errorf("secretGroup is %d, but the regex has no such group", spec.SecretGroup)
	}
	if slices.Contains(spec.Keywords, "") {
		return errors.New("a keyword is empty")
	}
	for _, list := range spec.Allowlists {
		if err := list.check(); err != nil {
			return fmt.Errorf("allowlist: %w", err)
		}
	}
	return nil
}

func (spec allowlistSpec) check() error {
	switch {
	case len(spec.Commits)+len(spec.Paths)+len(spec.Regexes)+len(spec.StopWords) == 0:
		return errors.New("it has no regexes, stopwords, paths or commits")
	case slices.Contains(spec.StopWords, ""):
		return errors.New("a stopword is empty, which would hide every secret")
	case !slices.Contains([]string{"", "OR", "||", "AND", "&&"}, strings.ToUpper(spec.Condition)):
		return fmt.Errorf("condition is %q, not OR or AND", spec.Condition)
	case !slices.Contains([]string{"", "secret", "match", "line"}, spec.RegexTarget):
		return fmt.Errorf("regexTarget is %q, not secret, match or line", spec.RegexTarget)
	}
	return cmp.Or(checkPatterns("regexes", spec.Regexes...), checkPatterns("paths", spec.Paths...))
}

func checkPatterns(key string, patterns ...string) error {
	for _, pattern := range patterns {
		_, err := regexp.Compile(pattern)
		if bad, ok := errors.AsType[*syntax.Error](err); ok {
			return fmt.Errorf("%s: %s", key, bad.Code)
		}
	}
	return nil
}
