package secrets

import (
	"bytes"

	"agy-audit/internal/lazy"
)

var (
	// loginKeywords come before a user's name and a password that have no names of their own.
	loginKeywords = []string{
		"login", "log in", "sign in", "creds", "credential", "account", "auth(", "auth=", "auth = ", "auth:", "connect(", "connection(", "authenticate(", "signin(", "bind(", "bind_s(", "mysqli(", "pdo(",
		"authentication(", "authenticator(", "sequelize(", "ftp(", "ftp_tls(", "wifi.begin(", "softap(", "addap(",
		"đăng nhập", "tài khoản", "账号", "账户",
	}
	// spokenLogin matches the way to the password in "log in as ann / …" and "creds: ann:…".
	spokenLogin = lazy.Regexp(`^\w?(?:[^\n"(){}=/\\;.]{0,48}?[\s:：是为])?[\x60'"]?(?:[\w.+-]{2,32}@[\w.-]+[\x60']?(?::| ?/ ?)|\w{2,32}[\x60']? / )|^\w?(?:[:：是为]| is| are| là) ?[\x60'"]?\w{2,32}[:/]`)
	// calledLogin matches the arguments of a call up to the string that follows a user's name.
	calledLogin = lazy.Regexp(`^\w* ?=? ?[(\[](?:[^\n()]{1,120}?, ?)??["'][\w.@+-]{1,64}["'], ?["']`)
	// passwordFlag matches the way from the flag for a user to the password.
	passwordFlag = lazy.Regexp(`^(?:["']?[\w.@\\-]+[:%]|\S+(?: \S+){0,4}? -(?:[pPwW]|pw)[ =])`)
	// connection matches Go's user:password@tcp(…), Oracle's thin:user/password@ and a line of .pgpass.
	connection = lazy.Regexp(`\w:([^\s"'\x60]+)@(?:tcp|unix)\(|:oracle:thin:\w+/([^\s"']+)@|[\w*]:5432:[\w*-]+:[\w*.-]+:([^\s"]+)`)
)

// readLogin reads a password that follows a user's name, in a sentence or a call.
func readLogin(text []byte, keyword span) reading {
	const reach = 200
	from := keyword.end
	for text[from-1] < 'A' {
		from-- // the keyword's own mark
	}
	rest := text[from:lineAround(text, span{from, from}, reach).end]
	hasStrings := bytes.Contains(rest, []byte(`", "`)) || bytes.Contains(rest, []byte(`', '`))
	if !hasStrings && !bytes.ContainsAny(rest, digits+"!@#") {
		return reading{}
	}
	lead := 0
	if bytes.Contains(rest, []byte(`",`)) || bytes.Contains(rest, []byte(`',`)) {
		lead = len(calledLogin().Find(rest)) - len(`"`)
	}
	if lead <= 0 && !splitsWord(text, keyword.start) && bytes.ContainsAny(rest, "/:") {
		lead = len(spokenLogin().Find(rest))
	}
	if lead <= 0 {
		return reading{}
	}
	value := literalAt(text, from+lead)
	if value.quoted && hasAt(text, value.end+1, ",") && !isLoginPassword(value.in(text)) && userChars.holdsAll(value.in(text)) {
		// That was the user's name, after a host's.
		if next := literalAt(text, blanks.after(text, value.end+2, value.end+3)); next.quoted {
			value = next
		}
	}
	if isLoginPassword(value.in(text)) || value.quoted && appPasswordAt(text, value.start) == value.span {
		return reading{span: value.span, weak: !isGenerated(value.in(text))}
	}
	return reading{}
}

// isLoginPassword judges a value of which nothing is known but that it follows a user's name.
func isLoginPassword(value []byte) bool {
	return isPassword(value, nearName) && bytes.IndexByte(value, '/') < 0 && !isPhrase(value)
}

// readUserFlag reads the password in any program's "-u ann -p …" or "-u ann:…".
func readUserFlag(text []byte, keyword span) reading {
	line := span{lineAround(text, keyword, longestPassword).start, commandEnd(text, keyword.end)}
	lead := passwordFlag().Find(text[keyword.end:line.end])
	// After MySQL's -p and a space comes the name of a database.
	if lead == nil || bytes.Contains(line.in(text), []byte("mysql")) || bytes.Contains(line.in(text), []byte("mariadb")) {
		return reading{}
	}
	value := literalAt(text, keyword.end+len(lead))
	if !isLoginPassword(value.in(text)) {
		return reading{}
	}
	return reading{span: value.span, weak: !isGenerated(value.in(text))}
}

// readConnection reads the password in a connection string that is no URL.
func readConnection(text []byte, keyword span) reading {
	// The words around the keyword, without what a program or a record puts before them.
	line := lineAround(text, keyword, longestPassword)
	line.start += bytes.LastIndexAny(text[line.start:keyword.start], " \"'`") + 1
	groups := connection().FindSubmatchIndex(line.in(text))
	for i := 2; i < len(groups); i += 2 {
		if groups[i] >= 0 {
			return passwordOf(text, span{line.start + groups[i], line.start + groups[i+1]}, nil)
		}
	}
	return reading{}
}
