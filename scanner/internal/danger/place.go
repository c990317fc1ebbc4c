package danger

import (
	"net/netip"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/lexicon"
)

// place is a word of a text, with ways to look around it.
type place struct {
	text, word string
	start      int
}

// reach is how far from its word a check looks, in bytes.
const reach = 2000

func (p place) before() string { return p.text[max(0, p.start-reach):p.start] }
func (p place) after() string  { return p.text[p.start:min(len(p.text), p.start+reach)] }

// lead is what stands before the word in its line, and in the lines that this one continues.
func (p place) lead() string {
	before := p.before()
	for end := len(before); ; {
		end = strings.LastIndexByte(before[:end], '\n')
		if end < 0 || !continues(before[:end]) {
			return before[end+1:]
		}
	}
}

// line is the whole line of the word.
func (p place) line() string {
	rest, _, _ := strings.Cut(p.after(), "\n")
	return p.lead() + rest
}

// continues says whether the last line of a text goes on in the next. A table's row does not.
func continues(text string) bool {
	line := strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
	return !strings.HasPrefix(line, "|") && slices.ContainsFunc([]string{`\`, "|", "&&", "(", " `"}, func(ending string) bool {
		return strings.HasSuffix(line, ending)
	})
}

// command splits what starts at the word into one command or call, and the rest.
func (p place) command() (command, rest string) {
	text, depth, quote := p.after(), 0, byte(0)
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\n' && (depth == 0 && !continues(text[:i]) || strings.HasPrefix(text[i:], "\n\n")):
			return text[:i], text[i:]
		case c == quote:
			quote = 0
		case quote != 0:
		case (c == '"' || c == '\'') && strings.IndexByte(text[i+1:], c) >= 0:
			quote = c
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case depth == 0 && (strings.IndexByte("|;)", c) >= 0 || strings.HasPrefix(text[i:], "&&") || c == '`' && !strings.HasPrefix(text[i:], "`\n")):
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// sign gives a check's sign its extent.
func (p place) sign(sign Sign) Sign {
	command, _ := p.command()
	sign.Start, sign.End = p.start, p.start+len(strings.TrimRight(command, " \n`\\"))
	return sign
}

var (
	assignment = lazy.Regexp(`(?m)^[ \t]*(?:(?:export|local|readonly|const|let|var)\s+)?\$?(\w+)[ \t]*:?=[ \t]*([^=\n].*)|\b(?:with|for)\s+(?:(.+)\s+as\s+(\w+)|(\w+)\s+in\s+(.+))`)
	identifier = lazy.Regexp(`\$\{\w+\}|\$?\b[A-Za-z_]\w*`)
	call       = lazy.Regexp(`(\w+)\(`)
	// handsOn are the functions whose result holds all of what they are given.
	handsOn = lexicon.SetOf(`open read read_text read_bytes readfile readfilesync expanduser join resolve path home homedir
		b64encode btoa decode encode dumps stringify dict copy str tostring strip trim hex`)
	picksPart = lazy.Regexp(`[\w)]\[|\.encode\(\w|(?:^|[^\w./\\])(?:grep|cut|jq|yq|sed|awk|head|select-string|ssh|ssh-keygen|openssl|wc|sha\d+sum)\b`)
)

// expanded puts in a command the values that the lines above it give to its variables, where they are handed on whole.
func (p place) expanded(command string) string {
	before := p.before()
	if !strings.ContainsAny(command, "$(") {
		return command
	}
	values := map[string]string{}
	expand := func(text string) string {
		return replaceNames(text, func(name string) string { return values[name] })
	}
	for _, m := range assignment().FindAllStringSubmatch(before, -1) {
		name, value := m[1]+m[4]+m[5], m[2]+m[3]+m[6]
		if values[name] = ""; isWhole(value) {
			value = expand(value)
			values[name] = value[:min(len(value), reach/4)]
		}
	}
	return expand(command)
}

func isWhole(value string) bool {
	return !picksPart().MatchString(strings.ToLower(value)) && !slices.ContainsFunc(call().FindAllStringSubmatch(value, -1), func(m []string) bool {
		return !handsOn[strings.ToLower(m[1])]
	})
}

// replaceNames leaves alone a name that is a field, a keyword argument or a step of a path, or of which a part is taken.
func replaceNames(text string, valueOf func(string) string) string {
	var out strings.Builder
	done := 0
	for _, m := range identifier().FindAllStringIndex(text, -1) {
		written, rest := text[m[0]:m[1]], text[m[1]:]
		value, isShell := valueOf(strings.Trim(written, "${}")), written[0] == '$'
		isPart := m[0] > 0 && strings.IndexByte("./-", text[m[0]-1]) >= 0 || rest != "" && strings.IndexByte("=[:", rest[0]) >= 0 || strings.HasPrefix(rest, ".get")
		if value != "" && (isShell || !isPart) {
			if isShell {
				value = strings.Trim(value, `"';`)
			}
			out.WriteString(text[done:m[0]] + value)
			done = m[1]
		}
	}
	return out.String() + text[done:]
}

// address is where a command connects to.
type address struct {
	scheme, host, path string
}

var addressPattern = lazy.Regexp(`(?i)\b(https?|ftp)://(?:[^\s/@'"]*@)?(\[[0-9a-f:]+\]|[\w.-]*)([^\s'"|)<>;` + "`" + `]*)|(?:^|[\s'"@:])(\d{1,3}(?:\.\d{1,3}){3}|localhost)\b([^\s'"|)<>;` + "`" + `]*)`)

// addressIn returns the first URL or bare IP address. The host is empty where a variable or a placeholder stands for it.
func addressIn(text string) address {
	m := addressPattern().FindStringSubmatch(text)
	if m == nil {
		return address{}
	}
	return address{strings.ToLower(m[1]), strings.ToLower(strings.Trim(m[2]+m[4], "[].")), m[3] + m[5]}
}

func (a address) isBare() bool {
	_, err := netip.ParseAddr(a.host)
	return err == nil
}

func (a address) isLocal() bool {
	ip, _ := netip.ParseAddr(a.host)
	return ip.IsLoopback() || ip.IsUnspecified() || strings.HasSuffix("."+a.host, ".localhost")
}
