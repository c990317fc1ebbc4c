package secrets

import (
	"bytes"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"agy-audit/internal/lazy"
)

var (
	// nameClosers may stand between a name and its operator, as in env["NAME"] and **Name**.
	nameClosers  = charsOf("\"'`[]*)")
	headingChars = charsOf(letters + " ")
	userChars    = charsOf(letters + digits + "_.@-")
	// leadChars may stand between an operator and a quote: a type, a call that wraps the string, or a string's prefix.
	leadChars = charsOf(letters + digits + "_.:&[]<>()?!@$ =")
	// pairChars may stand between the name of a pair and the word "value".
	pairChars = charsOf(spaces + "\"'`,;<>/{-")

	// operators are in the order in which they are tried.
	operators = []string{"===", "==", "=>", ":=", "::=", "?=", "??", "||", ":-", "<- ", "-> ", "=", ":", "：", "＝", "| ", "│ "}

	isScheme = wordSet("bearer basic token apikey api-key key bot ssws splunk oauth negotiate")
	// pairValue matches the way from the name of a pair to its value, in attributes, objects, lists, elements and flags.
	pairValue = lazy.Regexp(`^(?i)["']?(?:</\w+>)?[\s,;{]*(?:(?:type|sensitive|description)\W{1,12}(?:[^"\n]*"|\w+'?)[\s,]*)*(?:["']?(?:\w*value|default|content)["']?\s*[:=]\s*|<(?:value|string)>|--(?:value|body|secret-string)[ =])`)
)

// acceptor says whether a value is what the name leads one to expect.
type acceptor func(value []byte, tie bond) bool

// binding reads the value that the syntax ties to one name.
type binding struct {
	name
	accepts acceptor
	found   span
}

// readNamed reads the secret that belongs to the name around a keyword.
func readNamed(text []byte, keyword span) reading {
	if !endsTellingWord(text, keyword) {
		return reading{}
	}
	n := nameAt(text, keyword)
	sense, judged := noSense, false
	accepts := func(value []byte, tie bond) bool {
		// Most hits are in code, where nothing that follows is worth a look at the name.
		if len(value) < shortestPassword || len(value) < shortestToken && plainWords.holdsAll(value) && formOf(value).turns < 3 {
			return false
		}
		if !judged {
			sense, judged = n.sense(), true
		}
		return sense != noSense && !bytes.Contains(value, n.in(text)) && n.fits(sense, value, tie)
	}
	values := []span{n.value(accepts)}
	if values[0].len() == 0 {
		values = slices.DeleteFunc(n.column(), func(cell span) bool { return !accepts(cell.in(text), nearName) })
	}
	if len(values) == 0 {
		return reading{}
	}
	value := values[0]
	found := reading{span: value, below: values[1:], weak: !isGenerated(value.in(text))}
	if n.follows("?&") {
		found.decoded, _ = url.PathUnescape(string(value.in(text)))
	}
	if !n.foreign && (n.isFlag() || len(wordsOf(n.in(text))) > 1 || n.isShouted() && !n.is("identified")) {
		found.label.Variable = variableName(n.in(text))
	}
	return found
}

// endsTellingWord is false for most hits, which are in words such as "author", "keyword" and "passed".
func endsTellingWord(text []byte, keyword span) bool {
	if keyword.end == len(text) || !lowerChars[text[keyword.end]] || !alphanumeric[text[keyword.end-1]] {
		return true
	}
	return hasAt(text, keyword.end-1, "ls") || hasAt(text, keyword.end-1, "sw") ||
		hasAt(text, keyword.end, "phrase") || hasAt(text, keyword.end, "code") || hasAt(text, keyword.end, "orization")
}

func (n name) fits(sense sense, value []byte, tie bond) bool {
	switch {
	case hasAt(n.text, n.start, "PASS") && n.len() == len("PASS") && !hasAt(n.text, n.end, "="):
		return false // a test's result
	case sense == tokenSense:
		return isToken(value, tie) || tie == asData && len(value) >= 10 && !n.is("key") && formOf(value).symbols > 0 && formOf(value).digits > 1 && isPassword(value, tie)
	case tie == nearName && n.is("pass") && formOf(value).symbols == 0 && formOf(value).digits < 3 && !isGenerated(value):
		return false // the verb
	}
	// A secret's name, as Kubernetes and vaults have it, has the form of a passphrase.
	isNamedSecret := bytes.Contains(bytes.ToLower(n.in(n.text)), []byte("secret")) || n.is("credentials") || n.is("credential")
	return isPassword(value, tie) && (!isNamedSecret || !isPhrase(value) || n.isShouted() && formOf(value).digits > 1) || isToken(value, tie)
}

// value returns the first value that some syntax ties to the name, and that is accepted.
func (n name) value(accepts acceptor) span {
	b := binding{name: n, accepts: accepts}
	closed := nameClosers.after(n.text, n.end, n.end+4)
	_ = b.assigned(closed) || b.paired() || b.labelled() || b.inserted() || b.inSentence(closed) || b.beforeName() || b.closeBy()
	return b.found
}

// take reads the value at an offset, and keeps it if it is accepted.
func (b *binding) take(at int, tie bond) bool {
	value := literalAt(b.text, at)
	if groups := appPasswordAt(b.text, value.start); groups.len() > 0 {
		value, tie = literal{groups, true}, max(tie, inCode)
	}
	if value.quoted && tie == inCode {
		tie = asData
	}
	switch {
	case value.len() == 0:
		return false
	case b.follows("/") && b.afterUser(value.span).len() > 0: // user/password: ann/…
		b.found = b.afterUser(value.span)
	case b.accepts(value.in(b.text), tie):
		b.found = value.span
	default:
		b.found = b.afterUser(value.span)
	}
	return b.found.len() > 0
}

// afterUser returns the password in a value such as "ann:…" or "ann / …", which one name often covers.
func (b *binding) afterUser(value span) span {
	mark := userChars.after(b.text, value.start, value.end)
	password := span{mark + 1, value.end}
	switch {
	case hasAt(b.text, mark, " / "):
		password = literalAt(b.text, mark+len(" / ")).span
	case password.len() < shortestPassword || b.text[mark] != ':' && b.text[mark] != '/':
		return span{}
	}
	// A path, an image's tag and a secret's name have this form too, but neither a symbol nor a capital.
	form := formOf(password.in(b.text))
	isMarked := form.symbols > 0 || form.others == 0 && (form.upper > 0 || b.follows("/"))
	if mark-value.start < 2 || form.digits == 0 || !isMarked || !isLoginPassword(password.in(b.text)) || b.sense() != passwordSense && !b.is("auth") && !b.is("--auth") {
		return span{}
	}
	return password
}

func (b *binding) skipBlanks(at int) int { return blanks.after(b.text, at, at+longestName) }

// assigned reads what follows an operator, a tag, a flag or the bracket of a call. closed is past the name's own quote.
func (b *binding) assigned(closed int) bool {
	at := b.skipBlanks(closed)
	if at == len(b.text) {
		return false
	}
	if lineBreak[b.text[at]] && (b.isHeading() || b.isPrinted()) {
		return b.takeBelow(":", at)
	}
	for _, operator := range operators {
		if b.text[at] == operator[0] && hasAt(b.text, at, operator) {
			return b.afterOperator(operator, at+len(operator), at == b.end)
		}
	}
	isString := closed > b.end && quoteChars[b.text[b.end]]
	switch next := b.skipBlanks(at + 1); {
	case b.text[at] == '>' && (isString || b.follows("<:")):
		return b.take(spaceChars.after(b.text, at+1, at+longestName), asData)
	case b.text[at] == ',' && isString && b.isFlag():
		return b.takeQuoted(spaceChars.after(b.text, at+1, at+longestName), asData)
	case b.text[at] == ',' && isString:
		return b.takeQuoted(next, nearName) || hasAt(b.text, next, "default=") && b.takeQuoted(next+len("default="), asData)
	case b.text[at] == '(':
		return b.takeQuoted(next, nearName)
	case b.text[at] == '.' && isString: // getByLabel("Password").fill("…")
		return b.takeDeclared(at)
	case at > closed && b.isFlag():
		return b.take(at, asData)
	}
	return at > closed && ((!isString || quoteChars[b.text[at]]) && b.take(at, nearName) || b.takeDeclared(at))
}

// isHeading is true for a name that ends a short line of words, as in a page that was copied from a browser.
func (n name) isHeading() bool {
	start := headingChars.before(n.text, n.start, n.start-longestName)
	return (start == 0 || lineBreak[n.text[start-1]] || n.text[start-1] == '"') && (n.foreign || upperChars[n.text[start]] && headingChars.holdsAll(n.in(n.text)))
}

// isPrinted is true for a name that ends a command whose output follows, as in "cat /run/secrets/db_password".
func (n name) isPrinted() bool {
	const reach = 120
	line := lineAround(n.text[:n.start], span{n.start, n.start}, reach).in(n.text)
	return hasAt(line, 0, "$ ") || bytes.Contains(line, []byte("cat ")) || bytes.HasSuffix(line, []byte("printenv ")) ||
		bytes.Contains(line, []byte("echo ")) && n.follows("$:")
}

// labelled reads the string before a label that holds the name, as in Swift's set("…", forKey: "password").
func (b *binding) labelled() bool {
	if !bytes.HasSuffix(b.text[:b.start], []byte(`: "`)) {
		return false
	}
	label := alphanumeric.before(b.text, b.start-len(`: "`), b.start-longestName)
	end := label - len(`", `)
	if end < 0 || !hasAt(b.text, end, `", for`) {
		return false
	}
	from := max(0, end-longestLiteral)
	quote := bytes.LastIndexByte(b.text[from:end], '"')
	return quote >= 0 && (b.take(from+quote, nearName) || b.takeAfterScheme(from+quote))
}

func (b *binding) afterOperator(operator string, end int, joined bool) bool {
	if hasAt(b.text, end, "** ") { // **Password:** …
		end += len("**")
	}
	at, tie := b.skipBlanks(end), inCode
	switch {
	case at == len(b.text) || b.text[end] == ':':
		return false
	case joined && operator == ":-", joined && at == end && operator == "=" && (b.isShouted() || b.isFlag() || b.follows("?&;.")):
		tie = asData
	case operator == "=" && joined && at > end && b.isShouted() && !quoteChars[b.text[at]]:
		tie = nearName // in a shell, NAME= is empty and a command follows
	case operator[0] == '|' || operator == "│ " || operator == "-> ":
		return b.take(at, nearName)
	}
	return b.takeDeclared(at) || b.take(at, tie) || b.takeAfterScheme(at) || operator != "==" && b.takeBelow(operator, at)
}

func (b *binding) takeQuoted(at int, tie bond) bool {
	return at < len(b.text) && quoteChars[b.text[at]] && b.take(at, tie)
}

// takeAfterScheme reads the token in a header such as "Authorization: Basic …".
func (b *binding) takeAfterScheme(at int) bool {
	at = quoteChars.after(b.text, at, at+1)
	end := plainWords.after(b.text, at, at+len("negotiate"))
	if !hasAt(b.text, end, " ") || end == at || !isScheme(strings.ToLower(string(b.text[at:end]))) {
		return false
	}
	if login := decodeBase64(nil, bareAt(b.text, end+1).in(b.text)); isText(login) && bytes.IndexByte(login, ':') >= 0 {
		if b.sense() != noSense && !isSampleLogin(login) && !madeUp().Match(login) {
			b.found = bareAt(b.text, end+1)
		}
		return b.found.len() > 0
	}
	// What is no login is no use after "Basic", except that some services take a whole key there.
	const shortestKey = 28
	return (!strings.EqualFold(string(b.text[at:end]), "basic") || bareAt(b.text, end+1).len() >= shortestKey) && b.take(end+1, inCode)
}

// takeDeclared reads a string behind a type, a prefix or a call: `: &str = "…"`, b'…' and Secret("…").
func (b *binding) takeDeclared(at int) bool {
	const longestLead = 32
	quote := leadChars.after(b.text, at, at+longestLead)
	if quote == at || quote == len(b.text) || !quoteChars[b.text[quote]] {
		return false
	}
	lead := bytes.TrimPrefix(b.text[at:quote], []byte("new "))
	kind, rest, declares := bytes.Cut(lead, []byte(" = "))
	if declares && bytes.IndexByte(kind, ' ') < 0 {
		lead = rest
	}
	switch {
	case len(lead) <= 1:
		return literalAt(b.text, quote).quoted && b.take(quote, asData)
	case bytes.IndexByte(lead, ' ') < 0 && lead[len(lead)-1] == '(':
		// Most calls look a value up by its name, so this one must be plainly no name.
		value := literalAt(b.text, quote).in(b.text)
		return (formOf(value).symbols > 0 || looksRandom(value) || formOf(value).digits > 2 && lead[0] == '.') && b.take(quote, nearName)
	}
	return false
}

// takeBelow reads a value that is alone on the next line, as in a block of YAML.
func (b *binding) takeBelow(operator string, at int) bool {
	if b.text[at] == '|' || b.text[at] == '>' {
		at = nameChars.after(b.text, at+1, at+2)
	}
	start := spaceChars.after(b.text, at, at+longestName)
	if hasAt(b.text, start, "```") {
		start = spaceChars.after(b.text, lowerChars.after(b.text, start+len("```"), start+longestName), start+longestName)
	}
	if start == at || start == len(b.text) {
		return false
	}
	value := literalAt(b.text, start)
	isAlone := value.end == len(b.text) || lineBreak[b.text[value.end]] || hasAt(b.text, value.end, `"}`) || hasAt(b.text, value.end, `",`)
	isSetting := bytes.ContainsAny(bytes.TrimRight(value.in(b.text), "="), "=:")
	return (value.quoted && !hasAt(b.text, value.end+1, ":") || isAlone && !isSetting && operator != "=") && b.take(start, nearName)
}

// paired reads the value of a name that is itself a value, as in <add key="…" value="…"/>.
func (b *binding) paired() bool {
	const reach = 200
	// The regex is slow, and nearly always the next word rules it out.
	next := pairChars.after(b.text, b.end, b.end+reach)
	if next == b.end || next == len(b.text) || next == b.end+1 && b.text[b.end] == ' ' || bytes.IndexByte([]byte("vVdcbtsSkKnNP"), b.text[next]) < 0 {
		return false
	}
	rest := b.text[b.end:min(len(b.text), b.end+reach)]
	if !b.follows("\"'>=") && !b.isShouted() && !hasAt(rest, 0, " --") && !bytes.HasSuffix(b.text[:b.start], []byte(": ")) || b.sense() == noSense {
		return false
	}
	way := pairValue().Find(rest)
	return way != nil && b.take(b.end+len(way), inCode)
}

// variableName returns a name if it may be shown: it reads as words, and so is no secret itself.
func variableName(name []byte) string {
	const longest = 48
	if len(name) < 3 || len(name) > longest || !utf8.Valid(name) || digitChars[name[0]] || formOf(name).digits > 2 || isGenerated(name) {
		return ""
	}
	return string(name)
}
