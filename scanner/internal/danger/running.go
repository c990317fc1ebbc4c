package danger

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/shell"
)

const (
	runsDownloadSign = "runs-download"
	runsPasteSign    = "runs-paste"
	runsDecodedSign  = "runs-decoded"
)

var (
	shells       = "(?:" + strings.Join(shell.Shells, "|") + ")"
	interpreters = "(?:" + strings.Join(slices.Concat(shell.Shells, shell.Interpreters, shell.PowerShells), "|") + `)(?:\d[\d.]*|\.exe)?`

	// pipedToProgram gives the program that a pipeline leads to, and its first argument.
	pipedToProgram = lazy.Regexp(`(?i)^(?:\|[^|\n;` + "`" + `]+)*?\|[\s\\]*(?:sudo\s+(?:-u\s+\S+\s+|-\S+\s+)*)?(?:(?:\S*/)?env\s+)?(?:\w+=\S*\s+)*(?:/\S*/)?` +
		`(?:(` + shells + `|iex|invoke-expression)|` + interpreters + `)(?:[ \t]+([^\s;&|)#<>'"` + "`" + `]*)|$|[\s;&)'"` + "`" + `]|[.,](?:\s|$))`)
	// evaluator is a call or substitution whose value is run.
	evaluator = lazy.Regexp(`(?i)(?:(?:^|[^\w.])(?:eval|exec|function|iex|invoke-expression|execsync|system|popen)|\b(?:os|subprocess|child_process|vm)\.\w+|scriptblock\]::create)\s*\(` +
		`|(?:^|[^\w.-])(?:eval|source|\.|(?:` + interpreters + `)(?:\s+-\w*[ce]|\s*<<<)?)\s+(?:["']?[$<]\(|"` + "`$)")
	newObject = lazy.Regexp(`(?i)\(new-object[^)]*\)\.`)
	savedAs   = lazy.Regexp(`(?i)(?:\s-[a-z]*o\s+|--output(?:-document)?[\s=]+|-outfile\s+|[^2]>\s*|,\s*)["']?([\w./\\~$:{}-]*[\w}])["']?(?:[\s)]|$)`)
	assigned  = lazy.Regexp(`(\w+)\s*=[^=]*$`)
)

// isRun says whether the text runs what the command at this place gives: by a pipe, a call, a variable or a file.
func (p place) isRun(files ...string) bool {
	command, rest := p.command()
	if m := pipedToProgram().FindStringSubmatch(rest); m != nil && readsInput(m[1] != "", m[2]) {
		return true
	}
	lead := newObject().ReplaceAllString(p.lead(), "(")
	for _, m := range evaluator().FindAllStringIndex(lead, -1) {
		if isStillOpen(lead[m[1]:]) && !isQuotedCommand(lead[m[1]:]) {
			return true
		}
	}
	next := strings.Join(firstLines(rest), "\n")
	if m := assigned().FindStringSubmatch(lead); m != nil && mentions(next, `(?:^|[^\w.])(?:eval|exec|iex|invoke-expression|os\.system|function|sh\s+-c|bash\s+-c)[\s("'$]+`, m[1]) {
		return true
	}
	for _, m := range savedAs().FindAllStringSubmatch(command, -1) {
		files = append(files, m[1])
	}
	for _, file := range files {
		runner := `(?:\b(?:` + interpreters + `|source|start-process|chmod\s+(?:\w*\+x|7\d\d))\s+(?:-\w+\s+)*["']?(?:\S*[/\\])?|(?:^|[;&\n` + "`" + `])\s*(?:sudo\s+)?[.~]?[/\\](?:\S*/)?)`
		if name := path.Base(strings.ReplaceAll(file, `\`, "/")); strings.Trim(name, "./-") != "" && mentions(next, runner, name) {
			return true
		}
	}
	return false
}

func firstLines(text string) []string {
	const near = 6
	lines := strings.SplitN(text, "\n", near+1)
	return lines[:min(near, len(lines))]
}

// mentions says whether a name stands right after a pattern.
func mentions(text, pattern, name string) bool {
	if !strings.Contains(text, name) {
		return false
	}
	found, _ := regexp.MatchString(`(?i)`+pattern+regexp.QuoteMeta(name)+`(?:$|[^\w.-]|\.(?:\s|$|text|read|decode|content))`, text)
	return found
}

// readsInput is false for a program that is given code or a script of its own, as in "| python -m json.tool".
func readsInput(isShell bool, argument string) bool {
	if argument == "" || argument == "-" {
		return true
	}
	return isShell && argument != "-c" && !strings.HasSuffix(argument, ".sh") && !strings.Contains(argument, "/")
}

func isStillOpen(inside string) bool {
	depth := 1
	for i := 0; i < len(inside) && depth > 0; i++ {
		depth += strings.Count(inside[i:i+1], "(") - strings.Count(inside[i:i+1], ")")
	}
	return depth > 0
}

// isQuotedCommand tells exec("curl ..."), which runs the program, from exec(urlopen(...)), which runs what it gives.
func isQuotedCommand(inside string) bool {
	return strings.IndexAny(strings.TrimLeft(inside, " \n[f"), `"'`+"`") == 0
}

// schemeless gives an address that curl and wget take for plain http.
var schemeless = lazy.Regexp(`^(?:curl|wget)(?:\s+-[a-zA-Z-]*(?:[^oO\s]|[oO]\s*-))*\s+["']?((?:[a-z0-9-]+\.)+[a-z]{2,}(?:[/:][^\s"']*)?)["']?(?:\s|$)`)

var pasteSites = []string{"pastebin.com", "rentry.co", "glot.io", "paste.ee", "hastebin.com", "dpaste.com", "transfer.sh", "0x0.st"}

// runsDownload finds a download that is run, from a place that proves nothing of its maker.
func runsDownload(at place) (Sign, bool) {
	command, _ := at.command()
	from := addressIn(command)
	if from.host == "" && at.isRun() {
		from = addressIn(at.expanded(command))
	}
	sign := Sign{Behaviour: runsDownloadSign, Host: from.host}
	if m := schemeless().FindStringSubmatch(command); m != nil && from == (address{}) {
		from = addressIn("http://" + m[1])
		sign.Host, sign.Cues = from.host, []string{"no-scheme"}
	}
	switch {
	case from.host == "" || from.isLocal():
		return sign, false
	case isAmong(from.host, pasteSites):
		sign.Behaviour = runsPasteSign
	case from.scheme == "https" && !from.isBare():
		return sign, false
	}
	file, _, _ := strings.Cut(from.path, "?")
	return sign, at.isRun(file)
}

var (
	decodes = lazy.Regexp(`(?i)^(?:base(?:64|32)(?:\s+-\w+)*\s+(?:-\w*d\w*|--decode)\b|xxd(?:\s+-p)?\s+-\w*r|openssl\s.*\s-d\b` +
		`|buffer\.from\((?s:.*)["'](?:base64|hex)["']|(?:\w*decode\w*|atob|fromhex|unhexlify|frombase64string)\()`)
	encodedLiteral = lazy.Regexp(`(?:["'` + "`" + `]|\b(?:echo|printf)\s+(?:-\w+\s+)?|<<<\s*|(?m:^))[A-Za-z0-9+/]{8,}={0,2}(?:["'` + "`" + `]|\s*[|)]|(?m: *$))`)
	encodedCommand = lazy.Regexp(`(?i)\s[-/]e(?:c|n\w*)?\s+["']?[A-Za-z0-9+/]{16,}`)
)

func runsDecoded(at place) (Sign, bool) {
	command, _ := at.command()
	if !decodes().MatchString(command) || !at.isRun() {
		return Sign{}, false
	}
	sign := Sign{Behaviour: runsDecodedSign}
	// Deployment scripts encode a command of their own to get it past quoting.
	if !encodedLiteral().MatchString(at.expanded(at.lead() + command)) {
		sign.Cues = []string{"no-payload"}
	}
	return sign, true
}

func runsEncodedCommand(at place) (Sign, bool) {
	command, _ := at.command()
	return Sign{Behaviour: runsDecodedSign}, encodedCommand().MatchString(command)
}
