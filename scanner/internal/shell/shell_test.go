package shell

import (
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	for script, want := range map[string]string{ //nolint:gosec // "pass" is Python's.
		`CI=1 "$DIR"/a\ b.sh 'x y' "c\d\"" >log # note`: `$DIR/a b.sh,x y,c\d";`,
		"curl -s x | tee y | sh && make":                "curl,-s,x;|tee,y;|sh;make;",
		"curl x | python - <<E\npass\nE":                "curl,x;python,-;",
		`bash -c "$(curl x)"`:                           "bash,-c,$(curl x);curl,x;",
		"A=1\nif [ -f a ]; then b; fi":                  "[,-f,a,];b;",
	} {
		commands, err := Commands(script)
		var got strings.Builder
		for _, command := range commands {
			var words []string
			for _, word := range command.Words {
				words = append(words, word.Text)
			}
			if command.Piped {
				got.WriteString("|")
			}
			got.WriteString(strings.Join(words, ",") + ";")
		}
		if err != nil || got.String() != want {
			t.Errorf("%s: got %s (%v), want %s", script, &got, err, want)
		}
	}
}

// These are common in documentation, which is why package references has a looser reader.
func TestWhatNoShellRunsIsRefused(t *testing.T) {
	for _, script := range []string{"cat docs/<name>", "npm test (slow)", "echo don't", strings.Repeat("(", longestScript+1)} {
		if commands, err := Commands(script); err == nil {
			t.Errorf("%.20s: got %+v", script, commands)
		}
	}
}

func FuzzCommands(f *testing.F) {
	f.Add("a \"b $c\" `d \\`e\\`` | f <<E\n$(g)\nE")
	f.Fuzz(func(t *testing.T, script string) {
		commands, _ := Commands(script)
		for _, command := range commands {
			if last := command.Words[len(command.Words)-1]; last.End > len(script) {
				t.Fatalf("%q gives %+v", script, last)
			}
		}
	})
}
