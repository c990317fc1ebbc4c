package agents

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkLoad(b *testing.B) {
	body := strings.Repeat("- Always run the linter before you commit.\n", 100)
	for _, c := range []struct {
		name, agent, path, text string
		files                   int
	}{
		{"200 rules", "antigravity", ".agents/rules/r%d.md", "---\ntrigger: always_on\n---\n" + body, 200},
		{"1000 skills", "antigravity", ".agents/skills/s%d/SKILL.md", "---\ndescription: Use for linting.\n---\n" + body, 1000},
		{"one long line", "claude", ".claude/rules/r%d.md", strings.Repeat("@a/b ", 800_000), 1},
	} {
		b.Run(c.name, func(b *testing.B) {
			p := newProject(b)
			for i := range c.files {
				p.write(fmt.Sprintf(c.path, i), fmt.Sprint(c.text, i))
			}
			for b.Loop() {
				p.load(c.agent, ".", nil)
			}
		})
	}
}
