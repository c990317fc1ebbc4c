package secrets

import "bytes"

// clientKeywords open the first string of a call that makes a service's client. Without its quote, each is common in code.
var clientKeywords = []string{`client("`, `client('`, `api("`, `api('`, `sdk("`, `sdk('`}

// readClientKey reads the key in WeatherClient("…"). A UUID there more often names an application.
func readClientKey(text []byte, keyword span) reading {
	const shortest = 24
	value := span{keyword.end, partChars.after(text, keyword.end, keyword.end+longestPassword)}
	if value.len() < shortest || value.end == len(text) || text[value.end] != text[keyword.end-1] || uuid().Match(value.in(text)) || !isToken(value.in(text), asData) {
		return reading{}
	}
	return reading{span: value}
}

// signingKeywords are calls that take a token or its claims, and then the key.
var signingKeywords = []string{"jwt.sign(", "jwt.verify(", "jwt.encode(", "jwt.decode(", "jwt::encode(", "jwt::decode("}

// readSigningKey reads the second argument of such a call, if it is a string.
func readSigningKey(text []byte, keyword span) reading {
	const reach = 400
	depth := 0
	for at := keyword.end; at < min(len(text), keyword.end+reach) && depth >= 0; at++ {
		switch {
		case text[at] == '(' || text[at] == '[' || text[at] == '{':
			depth++
		case text[at] == ')' || text[at] == ']' || text[at] == '}':
			depth--
		case text[at] == ',' && depth == 0:
			key := literalAt(text, spaceChars.after(text, at+1, at+longestName))
			if !key.quoted || !isLoginPassword(key.in(text)) && !isToken(key.in(text), asData) {
				return reading{}
			}
			return reading{span: key.span, weak: !isGenerated(key.in(text))}
		}
	}
	return reading{}
}

// readURLUser reads a token that stands where a web address has its user, with no password or a stock word for one.
func readURLUser(text []byte, keyword span) reading {
	user := span{keyword.end, wordChars.after(text, keyword.end, keyword.end+longestPassword)}
	if hasAt(text, user.end, "-") {
		user.end = partChars.after(text, user.end, keyword.end+longestPassword)
	}
	if user.len() < shortestPart || !bytes.HasSuffix(text[:keyword.start], []byte("http")) && !bytes.HasSuffix(text[:keyword.start], []byte("https")) {
		return reading{}
	}
	at := user.end
	if hasAt(text, at, ":") {
		at = plainWords.after(text, at+1, at+len(":x-oauth-basic"))
	}
	if !hasAt(text, at, "@") || isReportingAddress(bareAt(text, at).in(text)) || !isToken(user.in(text), asData) {
		return reading{}
	}
	return reading{span: user, label: labelOf(text, span{user.start, at})}
}

// isReportingAddress is true for a host and a project's number, as in Sentry's DSN, whose key is public.
func isReportingAddress(address []byte) bool {
	address, _, _ = bytes.Cut(address, []byte("?"))
	slash := bytes.LastIndexByte(address, '/')
	return bytes.Contains(address, []byte("sentry")) || slash > 0 && slash+1 < len(address) && digitChars.holdsAll(address[slash+1:])
}
