package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"agy-audit/internal/text"
	"agy-audit/scanner"
)

func TestAgentsPageHasEveryAgentAndLimit(t *testing.T) {
	page, limits := readProjectFile(t, "docs", "agents.md"), 0
	for _, agent := range scanner.Agents() {
		want := []string{"\n## " + agent.Name + "\n\nSource"}
		for name, value := range scanner.Limits()[agent.ID] {
			want = append(want, fmt.Sprintf("| `%s` | `%s` | %s |", agent.ID, name, text.Number(value)))
			limits++
		}
		for _, part := range want {
			if !strings.Contains(page, part) {
				t.Errorf("docs/agents.md lacks %q", part)
			}
		}
	}
	if rows := regexp.MustCompile("(?m)^\\| `\\w+` \\| `\\w+` \\| \\d").FindAllString(page, -1); len(rows) != limits {
		t.Errorf("docs/agents.md lists %d limits, and the code has %d", len(rows), limits)
	}
}
