package policies

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/internal/nearest"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

var (
	// findingKeys are what any policy may put in a finding.
	findingKeys = []string{"path", "message", "hint", "line", "column", "end_column", "step", "severity", "key", "measure", "rank", "related", "agents"}
	relatedKeys = []string{"path", "message", "line", "column", "end_column", "step"}
	// builtinKeys are withheld from custom policies, which must not edit files or pose as another finding.
	// The last two make a form: see forms.go.
	builtinKeys = []string{"fingerprint", "story", "fix", "repair", "move", "join", "dismissed", "conversations", "frees"}
)

// decode checks the members of a policy's set "findings" against the contract.
func decode(members ast.Value, policy finding.Policy, conversations []facts.Conversation, repoOnly bool) ([]finding.Finding, error) {
	set, ok := members.(ast.Set)
	if !ok {
		return nil, errors.New(`"findings" must be a set: write "findings contains finding if"`)
	}
	allowed := findingKeys
	if policy.Family != familyCustom {
		allowed = slices.Concat(findingKeys, builtinKeys)
	}
	findings := make([]finding.Finding, 0, set.Len())
	for _, member := range set.Slice() {
		var err error
		f := fieldsOf("a finding", member.Value, allowed, &err)
		if decoded := f.finding(); f.values["conversations"] != nil {
			findings = appendFilledIn(findings, decoded, f, conversations)
		} else {
			findings = append(findings, decoded)
		}
		if err != nil {
			return nil, err
		}
	}
	for i := range findings {
		f := &findings[i]
		f.Policy, f.Severity = policy.ID, cmp.Or(f.Severity, policy.Severity)
		if err := check(f, policy, repoOnly); err != nil {
			return nil, err
		}
	}
	return findings, nil
}

func (f fields) finding() finding.Finding {
	decoded := finding.Finding{
		Place: f.place(), Severity: finding.Severity(f.text("severity")), Message: f.text("message"), Hint: f.text("hint"),
		Key: spell(f.values["key"]), Measure: f.number("measure"), Rank: f.number("rank"),
		Fingerprint: f.text("fingerprint"), Story: f.text("story"),
	}
	for _, item := range f.list("related") {
		related := fieldsOf("a related place", item, relatedKeys, f.err)
		decoded.Related = append(decoded.Related, finding.Related{Place: related.place(), Message: related.text("message")})
	}
	for _, item := range f.list("agents") {
		agent, _ := as[ast.String](f, "agents", item, "an array of strings")
		decoded.Agents = append(decoded.Agents, string(agent))
	}
	for key, remedy := range map[string]any{"fix": &decoded.Fix, "repair": &decoded.Repair, "move": &decoded.Move, "join": &decoded.Join} {
		if value := f.values[key]; value != nil {
			f.fail(ast.As(value, remedy))
		}
	}
	if f.flag("dismissed") {
		decoded.HiddenBy = finding.ByDismissal
	}
	return decoded
}

func (f fields) place() finding.Place {
	place := finding.Place{Path: f.text("path"), Line: f.number("line"), Column: f.number("column"), EndColumn: f.number("end_column")}
	if f.values["step"] != nil {
		place.Step = new(f.number("step"))
	}
	return place
}

func check(f *finding.Finding, policy finding.Policy, repoOnly bool) error {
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
