package text

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"
)

func TestOnlyPlainCommandsAreSetOff(t *testing.T) {
	for _, hint := range []string{
		`Run "agy-audit fix; touch x".`, `Run "agy-audit fix $(id)".`, `Run "agy-audit fix 'open".`, `Run "git push --force".`, `"agy-audit" is ours.`,
	} {
		if parts := SplitCommands(hint); len(parts) != 1 || parts[0] != hint {
			t.Errorf("%s gives %q", hint, parts)
		}
	}
}

// FuzzCommandLine holds that an argument comes back whole, from a hint and from a shell.
func FuzzCommandLine(f *testing.F) {
	for _, seed := range []string{"", "a.md:3", "~/my shop", "~ann", `it's "$x" & *`, "tiếng Việt", `C:\a`, `\'`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, argument string) {
		if Visible(argument) != argument || argument == "~" {
			return
		}
		want := []string{"agy-audit", "fix", argument}
		parts := SplitCommands(`Run "` + CommandLine(want...) + `" now.`)
		if len(parts) != 3 || !slices.Equal(Arguments(parts[1]), want) {
			t.Fatalf("got %q", parts)
		}
		if strings.HasPrefix(argument, "~/") {
			want[2] = "/home" + argument[1:]
		}
		home := func(name string) string { return map[string]string{"HOME": "/home", "USERPROFILE": "/home"}[name] }
		if got, err := shell.Fields(parts[1], home); err != nil || !slices.Equal(got, want) {
			t.Errorf("a shell reads %s as %q, error %v", parts[1], got, err)
		}
	})
}
