package hook

import (
	"runtime"
	"strings"

	"agy-audit/internal/lazy"
)

// shell writes a command line so that it is silent and exits with 0 even if the
// program is gone or crashes. Some agents block the call on any other end.
type shell struct {
	prefix, suffix string
	// quote encloses a word, and escaped stands for a quote inside one.
	quote, escaped string
}

const shellWord = `(?:[^\s'";&|\\]|\\.|'[^']*'|"[^"]*")+`

var (
	posixShell    = shell{suffix: " 2>/dev/null || exit 0", quote: "'", escaped: `'\''`}
	commandPrompt = shell{suffix: " 2>nul || exit 0", quote: `"`, escaped: `""`}
	powerShell    = shell{prefix: "try { & ", suffix: " 2>$null } catch {}; exit 0", quote: "'", escaped: "''"}

	// ourCommand knows our entry by its arguments, since the program may have any name. A line that does more is the user's.
	ourCommand = lazy.Regexp(`^(?:try \{ & )?(` + shellWord + `) hook run --agent \w+ --event (\w+)(?: --home ` + shellWord + `)?` +
		`(?: 2>(?:/dev/null|nul) \|\| exit 0| 2>\$null \} catch \{\}; exit 0)?\s*$`)
	bareWord = lazy.Regexp(`^[\w./:-]+$`)
)

func (p *Protocol) shell() shell {
	if runtime.GOOS == "windows" {
		return p.windows
	}
	return posixShell
}

func (s shell) line(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !bareWord().MatchString(word) {
			quoted[i] = s.quote + strings.ReplaceAll(word, s.quote, s.escaped) + s.quote
		}
	}
	return s.prefix + strings.Join(quoted, " ") + s.suffix
}

func (s shell) unquote(word string) string {
	if len(word) > 1 && strings.HasPrefix(word, s.quote) {
		return strings.ReplaceAll(word[1:len(word)-1], s.escaped, s.quote)
	}
	return word
}

// IsOurs says whether a command line runs this hook, whatever else it does.
func IsOurs(command string) bool { return strings.Contains(command, " hook run --agent ") }
