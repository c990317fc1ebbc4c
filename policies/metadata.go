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
	customKeys   = []string{"severity", "precision", "params", "secret"}
	precisions   = []string{"very-high", "high", "medium", "low"}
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

func setCustom(policy *finding.Policy, key string, value any) error {
	var ok bool
	switch key {
	case "severity":
		policy.Severity = finding.Severity(fmt.Sprint(value))
		return nearest.Check(key, policy.Severity, finding.Severities())
	case "precision":
		policy.Precision = fmt.Sprint(value)
		return nearest.Check(key, policy.Precision, precisions)
	case "params":
		if policy.Params, ok = value.(map[string]any); !ok {
			return errors.New("params must map each name to its default, as in params: {days: 90}")
		}
	case "secret":
		if policy.Secret, ok = value.(bool); !ok {
			return errors.New("secret must be true or false")
		}
	}
	return nearest.Check("key", key, customKeys)
}
