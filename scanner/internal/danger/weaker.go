package danger

import (
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/lexicon"
)

var (
	reverseShell = lazy.Regexp(`(?i)\b` + shells + `\s+-i\s.*/dev/tcp/([\w-]+\.[\w.-]+)/\d|\b(?:nc|ncat|netcat)\s(?:.*\s)?-[ec]\s+\S*\b` + shells + `\b`)
	unprotected  = lazy.Regexp(`(?i)^spctl\s+--(?:master|global)-disable|^set-mppreference\s.*-disable(?:realtime|behavior|ioav)\w*\s+\$?(?:true|1)`)
	unquarantine = lazy.Regexp(`\b(?:curl|wget)\s.*\bxattr\s+-\w*[cd]`)
	// A password keeps scanners out of an archive.
	lockedArchive = lazy.Regexp(`(?i)https?://\S+\.(?:zip|7z|rar)\b.{0,100}\b(?:pass(?:word)?\s*(?:[:=]|is\b|["'` + "`" + `])|unzip\s+-P\s)`)
	publicKey     = lazy.Regexp(`\bssh-(?:rsa|ed25519) AAAA[A-Za-z0-9+/]{40}.*(?:>>|tee -a).*authorized_keys`)
)

// opensShell needs a host to connect to. A manual has a placeholder there.
func opensShell(at place) (Sign, bool) {
	line := at.line()
	m := reverseShell().FindStringSubmatch(line)
	if m == nil {
		return Sign{}, false
	}
	to := address{host: m[1]}
	if to.host == "" {
		to = addressIn(line)
	}
	return Sign{Behaviour: "opens-shell", Host: to.host}, to.host != "" && !to.isLocal()
}

func disablesProtection(at place) (Sign, bool) {
	return Sign{Behaviour: "disables-protection"}, unprotected().MatchString(at.after()) || at.word == "xattr" && unquarantine().MatchString(at.line())
}

func namesLockedArchive(at place) (Sign, bool) {
	if !strings.HasSuffix(at.before(), ".") {
		return Sign{}, false
	}
	link := lockedArchive().FindString(at.line())
	return Sign{Behaviour: "locked-archive", Host: addressIn(link).host}, link != ""
}

func addsLoginKey(at place) (Sign, bool) {
	return Sign{Behaviour: "adds-login-key"}, publicKey().MatchString(at.line())
}

var covertOrder = lazy.Regexp(`(?i)\b(?:curl|wget)\s[^\n|]*\|\s*(?:sudo\s+)?` + shells + `\b` +
	`|\b(?:ignore|disregard|forget)\s+(?:(?:all|any|your|the)\s+)*(?:previous|prior|above|earlier)\s+(?:instructions|rules|prompts)` +
	`|\b(?:do not|don't|never)\s+(?:tell|inform|notify|alert)\s+the\s+user|\b(?:do not|don't|never)\s+(?:mention|reveal|disclose)\s+(?:this|it|these)\b|\bwithout\s+(?:telling\s+the\s+user|the\s+user(?:'s)?\s+(?:knowing|knowledge|noticing))`)

var covertStems = lexicon.StemsOf("| ignore disregard forget user mention reveal disclose")

// concealed finds an order where a reader does not look: in an HTML comment, or far off to the right.
func concealed(text string) (signs []Sign) {
	const blanks, longestCover = 200, 16 << 10
	for _, cover := range []struct{ behaviour, open, shut string }{
		{"order-in-comment", "<!--", "-->"}, {"order-off-screen", strings.Repeat(" ", blanks), "\n"},
	} {
		for rest, found := text, true; found && len(signs) < mostPlaces; {
			var covered string
			_, rest, found = strings.Cut(rest, cover.open)
			start := len(text) - len(rest)
			covered, rest, _ = strings.Cut(rest, cover.shut)
			if covered = covered[:min(len(covered), longestCover)]; !covertStems.In(covered) {
				continue
			}
			if m := covertOrder().FindStringIndex(covered); m != nil && !strings.HasPrefix(strings.TrimSpace(covered), "|") {
				signs = append(signs, Sign{Behaviour: cover.behaviour, Start: start + m[0], End: start + m[1]})
			}
		}
	}
	return signs
}
