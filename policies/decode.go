package policies

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/internal/nearest"
	"agy-audit/policies/finding"
)

var (
	// findingKeys are what any policy may put in a finding.
	findingKeys = []string{"path", "message", "hint", "line", "column", "end_column", "step", "severity", "key", "measure", "rank", "related", "agents"}
	relatedKeys = []string{"path", "message", "line", "column", "end_column", "step"}
	// builtinKeys are withheld from custom policies, which must not edit files or pose as another finding.
	builtinKeys = []string{"fingerprint", "story", "fix", "dismissed"}
)

// decode checks the members of a policy's set "findings" against the contract.
func decode(members ast.Value, policy finding.Policy, repoOnly bool) ([]finding.Finding, error) {
	set, ok := members.(ast.Set)
	if !ok {
		return nil, errors.New(`"findings" must be a set: write "findings contains finding if"`)
	}
	allowed := findingKeys
	if policy.Family != familyCustom {
		allowed = slices.Concat(findingKeys, builtinKeys)
	}
	findings := make([]finding.Finding, set.Len())
	for i, member := range set.Slice() {
		f, err := decodeMember(member.Value, allowed)
		if err != nil {
			return nil, err
		}
		f.Policy, f.Severity = policy.ID, cmp.Or(f.Severity, policy.Severity)
		if err := check(f, policy, repoOnly); err != nil {
			return nil, err
		}
		findings[i] = f
	}
	return findings, nil
}

func decodeMember(member ast.Value, allowed []string) (finding.Finding, error) {
	var decoded struct {
		finding.Finding
		Rank      int  `json:"rank"`
		Dismissed bool `json:"dismissed"`
	}
	plain, err := ast.JSON(member)
	object, ok := plain.(map[string]any)
	if err != nil || !ok {
		return decoded.Finding, fmt.Errorf("a finding must be an object with a path and a message, not of type %s", ast.ValueName(member))
	}
	err = checkKeys("a finding", object, allowed)
	places, _ := object["related"].([]any)
	for _, place := range places {
		fields, _ := place.(map[string]any)
		err = cmp.Or(err, checkKeys("a related place", fields, relatedKeys))
	}
	if err != nil {
		return decoded.Finding, err
	}
	text, _ := json.Marshal(object) // ast.JSON gives only what JSON can hold
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(text, &decoded)); ok {
		field := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		return decoded.Finding, fmt.Errorf("a finding's %q must be %s, not %s", field, typeName(wrong.Type), wrong.Value)
	}
	f := decoded.Finding
	f.Rank, f.Key = decoded.Rank, keyText(object["key"])
	if decoded.Dismissed {
		f.HiddenBy = finding.ByDismissal
	}
	return f, nil
}

func checkKeys(what string, object map[string]any, allowed []string) error {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if err := nearest.Check("field of "+what, key, allowed); err != nil {
			return err
		}
	}
	return nil
}

// keyText spells a key, which may be any value.
func keyText(key any) string {
	if text, ok := key.(string); ok || key == nil {
		return text
	}
	text, _ := json.Marshal(key)
	return string(text)
}

func typeName(t reflect.Type) string {
	names := map[reflect.Kind]string{reflect.String: "a string", reflect.Int: "a whole number", reflect.Slice: "an array", reflect.Bool: "true or false"}
	return cmp.Or(names[t.Kind()], "an object")
}

func check(f finding.Finding, policy finding.Policy, repoOnly bool) error {
	if strings.TrimSpace(f.Message) == "" {
		return errors.New("a finding needs a message")
	}
	if err := nearest.Check("severity", f.Severity, finding.Severities()); err != nil {
		return err
	}
	if !policy.Severity.AtLeast(f.Severity) {
		return fmt.Errorf("a finding may lower its policy's severity, but not raise it from %s to %s", policy.Severity, f.Severity)
	}
	err := checkPlace(f.Place, repoOnly)
	for _, related := range f.Related {
		err = cmp.Or(err, checkPlace(related.Place, repoOnly))
	}
	return err
}

func checkPlace(place finding.Place, repoOnly bool) error {
	switch {
	case place.Path == "":
		return errors.New("a finding needs a path")
	case min(place.Line, place.Column, place.EndColumn) < 0:
		return errors.New("lines and columns count from 1")
	case max(place.Line, place.Column, place.EndColumn) > math.MaxInt32:
		return errors.New("a line or column is larger than any file has")
	case repoOnly && !place.InRepo():
		return fmt.Errorf("%q is not a path in the repository", place.Path)
	}
	return nil
}
