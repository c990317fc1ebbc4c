package policies

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/policies/finding"
)

// verdict is a member of a policy's set "findings".
type verdict struct {
	finding.Finding
	// Key tells this fault from the policy's others in the same file.
	Key       any  `json:"key"`
	Rank      int  `json:"rank"`
	Dismissed bool `json:"dismissed"`
}

func decode(members ast.Value, policy finding.Policy) ([]finding.Finding, error) {
	set, ok := members.(ast.Set)
	if !ok {
		return nil, errors.New(`"findings" must be a set: write "findings contains finding if"`)
	}
	verdicts := make([]verdict, set.Len())
	for i, member := range set.Slice() {
		if err := verdicts[i].read(member.Value, policy); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(verdicts, func(a, b verdict) int { return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column)) })
	findings, seen := make([]finding.Finding, len(verdicts)), map[string]int{}
	for i, v := range verdicts {
		if v.Fingerprint == "" {
			identity := fmt.Sprintf("%q %q %q", policy.ID, v.Path, fmt.Sprint(v.Key))
			v.Fingerprint = fingerprint(identity, seen[identity])
			seen[identity]++
		}
		findings[i] = v.Finding
	}
	return findings, nil
}

func (v *verdict) read(member ast.Value, policy finding.Policy) error {
	plain, err := ast.JSON(member)
	if err != nil {
		return err
	}
	text, err := json.Marshal(plain)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(v); err != nil {
		return fmt.Errorf("bad finding: %w", err)
	}
	if v.Path == "" || v.Message == "" {
		return errors.New("a finding needs a path and a message")
	}
	v.Policy, v.Severity, v.Finding.Rank = policy.ID, cmp.Or(v.Severity, policy.Severity), v.Rank
	if v.Dismissed {
		v.HiddenBy = finding.ByDismissal
	}
	return nil
}
