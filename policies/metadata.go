package policies

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/internal/nearest"
	"agy-audit/policies/finding"
)

var (
	policiesRoot = ast.MustParseRef("data.agy.policies")
	customKeys   = []string{"severity", "precision", "params", "secret", "needs", "per_file", "evidence", "action", "about", "mark"}
	precisions   = []string{"very-high", "high", "medium", "low"}
	evidence     = []string{"git-history", "git-index", "manifests", "proposal-targets", "source-search", "free-pages"}
	subjects     = []string{"conversation", "context", "gap"}
	// actions lacks free-disk, which follows from all the marks on a conversation.
	actions = []string{"rotate-keys", "review-automation", "load-rules", "save-tokens", "correct-text", "make-rules"}
)

// policyID returns the <id> of a package agy.policies["<id>"].
func policyID(pkg *ast.Package) (string, bool) {
	if len(pkg.Path) != len(policiesRoot)+1 || !pkg.Path.HasPrefix(policiesRoot) {
		return "", false
	}
	id, ok := pkg.Path[len(policiesRoot)].Value.(ast.String)
	return string(id), ok
}

func packageMetadata(module *ast.Module) *ast.Annotations {
	for _, annotations := range module.Annotations {
		if annotations.Scope == "package" {
			return annotations
		}
	}
	return nil
}

// describe checks a policy's METADATA and returns what it says.
func describe(id string, metadata *ast.Annotations) (finding.Policy, error) {
	policy := finding.Policy{ID: id, Title: metadata.Title, Description: strings.TrimSpace(metadata.Description)}
	if policy.Title == "" {
		return policy, errors.New("a policy needs a title")
	}
	if _, ok := metadata.Custom["severity"]; !ok {
		return policy, errors.New("a policy needs a severity, as in custom: {severity: warning}")
	}
	for _, key := range slices.Sorted(maps.Keys(metadata.Custom)) {
		if err := setCustom(&policy, key, metadata.Custom[key]); err != nil {
			return policy, err
		}
	}
	return policy, nil
}

func setCustom(policy *finding.Policy, key string, value any) (err error) {
	var ok bool
	switch key {
	case "severity":
		policy.Severity, err = oneOf(key, value, finding.Severities())
	case "precision":
		policy.Precision, err = oneOf(key, value, precisions)
	case "action":
		policy.Action, err = oneOf(key, value, actions)
	case "about":
		policy.About, err = oneOf(key, value, subjects)
	case "evidence":
		policy.Evidence, err = listOf(key, value, func(name string) error { return nearest.Check(key, name, evidence) })
	case "needs":
		policy.Needs, err = listOf(key, value, checkNeed)
	case "mark":
		if policy.Mark, _ = value.(string); !validID().MatchString(policy.Mark) {
			return errors.New("mark must be one word in lower case, as in mark: old")
		}
	case "params":
		if policy.Params, ok = value.(map[string]any); !ok {
			return errors.New("params must map each name to its default, as in params: {days: 90}")
		}
	case "secret":
		if policy.Secret, ok = value.(bool); !ok {
			return errors.New("secret must be true or false")
		}
	case "per_file":
		if policy.PerFile, ok = value.(bool); !ok {
			return errors.New("per_file must be true or false")
		}
	default:
		return nearest.Check("key", key, customKeys)
	}
	return err
}

func oneOf[T ~string](key string, value any, allowed []T) (T, error) {
	word := T(fmt.Sprint(value))
	return word, nearest.Check(key, word, allowed)
}

// listOf takes a lone word for a list of one.
func listOf(key string, value any, check func(string) error) ([]string, error) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	words := make([]string, len(items))
	for i, item := range items {
		word, isWord := item.(string)
		if !isWord {
			return nil, fmt.Errorf("%s must be a list of names, as in %[1]s: [a, b]", key)
		}
		if err := check(word); err != nil {
			return nil, err
		}
		words[i] = word
	}
	return words, nil
}
