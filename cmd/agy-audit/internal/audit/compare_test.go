package audit

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"agy-audit/policies/finding"
)

func lines(findings []finding.Finding) (all []string) {
	for _, f := range findings {
		all = append(all, f.Policy+" "+f.Path)
	}
	return all
}

// largeRule is an always-on rule of about so many kilobytes, none of whose lines another rule has.
func largeRule(name string, kilobytes int) string {
	var rule strings.Builder
	for rule.WriteString(mendedRule); rule.Len() < 1000*kilobytes; {
		fmt.Fprintf(&rule, "Keep %s%d apart from %s%d.\n", name, rule.Len(), name, rule.Len()+1)
	}
	return rule.String()
}

func TestADraftAddsOnlyWhatItBreaks(t *testing.T) {
	dir, engine, request := setUp(t, map[string]string{
		"shop/.git/HEAD": "", "shop/.agents/rules/style.md": brokenRule, "shop/.agents/rules/a.md": largeRule("a", 23),
		"shop/.agents/rules/b.md": largeRule("b", 20), "shop/.agents/rules/c.md": largeRule("c", 10),
	})
	request.Flags["scope"] = []string{"workspace"}
	for _, trial := range []struct {
		name, draft  string
		added, fixed []string
	}{
		{name: ".agents/rules/style.md", draft: brokenRule + "Be kind.\n"},
		{name: ".agents/rules/style.md", draft: mendedRule, fixed: []string{"missing-trigger .agents/rules/style.md"}},
		{name: "web/.agents/rules/new.md", draft: "Wrap errors.\n", added: []string{"missing-trigger web/.agents/rules/new.md"}},
		{name: ".agents/rules/new.md", draft: largeRule("new", 15), added: []string{"budget-exceeded .agents/rules/a.md"}},
	} {
		target, err := engine.OpenDraft(filepath.Join(dir, "shop", trial.name), []byte(trial.draft), request)
		if err != nil {
			t.Fatal(err)
		}
		target.only = map[string]bool{"missing-trigger": true, "budget-exceeded": true}
		saved := *target
		saved.Options.Drafts = nil
		result, err := target.compare(t.Context(), func() (Target, error) { return saved, nil })
		if err != nil {
			t.Fatal(err)
		}
		expect(t, lines(result.added()), trial.added...)
		expect(t, lines(result.Comparison.Fixed), trial.fixed...)
		if trial.added != nil {
			expect(t, found(t, target), trial.added...)
		}
	}
}
