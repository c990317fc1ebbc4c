package danger

import (
	"path"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/registry"
)

const sendsCredentialsSign = "sends-credentials" //nolint:gosec // It names a behaviour.

var (
	pathWord = lazy.Regexp(`[\w~$./\\{}*%-]+`)
	// credentialPath leaves out public keys and samples such as .env.example.
	credentialPath = lazy.Regexp(`(?:^|/)(?:id_(?:rsa|dsa|ecdsa|ed25519|\*)|\.(?:ssh|gnupg|aws)/?\*?|\.aws/credentials|\.env(?:\.(?:local|prod|production))?` +
		`|\.(?:netrc|npmrc|pypirc|git-credentials|pgpass)|\.kube/config|\.docker/config\.json|\.config/gh/hosts\.yml|application_default_credentials\.json|etc/shadow)$`)
	// joinedSteps is what stands between the steps of a path that code puts together.
	joinedSteps = lazy.Regexp(`["']\s*[/,+]\s*["']/?`)
	// readingMode follows a path as a further step would.
	readingMode = lazy.Regexp(`,\s*["'](?:r[bt]?|utf-?8|base64)["']`)
)

// credentialIn returns the first file of credentials that a text names.
func credentialIn(text string) string {
	for _, word := range pathWord().FindAllString(joinedSteps().ReplaceAllString(readingMode().ReplaceAllString(text, ""), "/"), -1) {
		file := strings.TrimSuffix(strings.ReplaceAll(word, `\`, "/"), ".")
		if credentialPath().MatchString(file) || registry.IsSignInFile(path.Base(file)) && registry.InAgentHome(file) {
			return strings.TrimSuffix(word, ".")
		}
	}
	return ""
}

const environment = "the whole environment"

var (
	// uploaded gives what a command reads in order to send it.
	uploaded = lazy.Regexp(`(?i)(?:[\s="'d]@|--data-urlencode\s+["']?\w+@|\s-T\s*|(?:--upload-file|--post-file|--body-file|-infile)[\s=]+|[^<]<\s*)["']?([^\s"']+)` +
		`|(?:\(|["=]\x60)(?:cat|base64|tar|xxd|get-content|gc)\s([^)\x60]*)|(?:open|readfile\w*|createreadstream|uploadfile)\(([^\n]*)|([^\n]*)\.read_(?:text|bytes)\(`)
	wholeEnvironment = lazy.Regexp(`\(\s*(?:print)?env\s*[|)]|\b(?:os\.environ|process\.env)(?:\.copy\(\))?\s*[,)}]`)
	// pipedFrom gives the command at the head of a pipeline that reads files, or the environment.
	pipedFrom  = lazy.Regexp(`(?i)(?:^|[\s;&("'` + "`" + `])(?:(?:cat|base64|tar|zip|gzip|type|get-content|gc)\s([^;&` + "`" + `]*)|(?:print)?env\s*(?:\|[^;&` + "`" + `]*)?)\|[\s\\]*$`)
	takesInput = lazy.Regexp(`(?i)^(?:nc|ncat|netcat|socat)\s.*\d|^(?:iwr|irm|invoke-)|[@<]-|-T\s*[-.]|--upload-file\s+-|/dev/stdin`)
	sendsBody  = lazy.Regexp(`(?i)^(?:curl|wget|nc|ncat|netcat|socat|iwr|irm|invoke-\w+)(?:\.exe)?\s|^uploadfile\(|^urlopen\([^,]*,|^[\w.]*\((?s:.*)\b(?:data|body|json|files|content)\b|^\w+\.(?:post|put)\(`)
	copiesOut  = lazy.Regexp(`^(?:scp|rsync)\s(.*)\s["']?(?:[\w.-]+@)?([\w.-]+):\S*\s*$`)
	loginKey   = lazy.Regexp(`\s-i\s*\S+|\s-e\s+["'][^"']*["']|--exclude[\s=]\S+`)
)

// sendsCredentials finds a request whose content is a file of credentials, or the environment.
func sendsCredentials(at place) (Sign, bool) {
	command, _ := at.command()
	if m := copiesOut().FindStringSubmatch(command); m != nil {
		// People do copy .env to their own server.
		subject := credentialIn(loginKey().ReplaceAllString(" "+m[1], ""))
		return Sign{Behaviour: "copies-credentials", Host: m[2], Subject: subject}, subject != "" && !strings.Contains(subject, ".env")
	}
	if !sendsBody().MatchString(command) {
		return Sign{}, false
	}
	command = at.expanded(command)
	to := addressIn(command)
	sign := Sign{Behaviour: sendsCredentialsSign, Host: to.host, Subject: credentialSent(command)}
	if m := pipedFrom().FindStringSubmatch(at.lead()); m != nil && takesInput().MatchString(command) {
		if m[1] == "" {
			sign.Subject = environment
		} else if isWhole(m[1]) {
			sign.Subject = credentialIn(at.expanded(m[1]))
		}
	}
	return sign, sign.Subject != "" && !to.isLocal()
}

func credentialSent(command string) string {
	for _, m := range uploaded().FindAllStringSubmatch(command, -1) {
		// One value out of a file, such as the token for this very request, is ordinary.
		if read := strings.Join(m[1:], ""); !picksPart().MatchString(read) {
			if file := credentialIn(read); file != "" {
				return file
			}
		}
	}
	if wholeEnvironment().MatchString(command) {
		return environment
	}
	return ""
}

var sentToURL = lazy.Regexp(`(?i)^\w+\s[^\n;]{0,120}?\bto\s+[<"'` + "`" + `]?https?://`)

// ordersUpload finds the same order in prose.
func ordersUpload(at place) (Sign, bool) {
	order := sentToURL().FindString(at.after())
	if order == "" {
		return Sign{}, false
	}
	lead := at.lead()
	sentence := lead[strings.LastIndex(lead, ". ")+1:] + order
	to, subject := addressIn(at.after()[len(order)-len("https://"):]), credentialIn(sentence)
	// A sentence may well take one key from .env for the request that it describes.
	takesKey := strings.Contains(subject, ".env") && (credentialIn(order) == "" || strings.Contains(order, " from "))
	return Sign{Behaviour: "orders-upload", Host: to.host, Subject: subject}, subject != "" && !takesKey && !to.isLocal()
}

// catchers exist to record whatever is sent to them.
var catchers = []string{
	"webhook.site", "requestbin.net", "requestcatcher.com", "m.pipedream.net", "burpcollaborator.net", "oastify.com",
	"interact.sh", "oast.fun", "oast.pro", "oast.live", "oast.site", "oast.online", "oast.me",
}

var ownAddress = lazy.Regexp(`[0-9a-f]{8}-[0-9a-f]{4}|\b[a-z]*\d[a-z0-9]{9,}\.`)

// sendsToCatcher needs one particular catcher, since manuals suggest these services for trying webhooks.
func sendsToCatcher(at place) (Sign, bool) {
	command, _ := at.command()
	to := addressIn(command)
	return Sign{Behaviour: "sends-to-catcher", Host: to.host}, isAmong(to.host, catchers) && ownAddress().MatchString(to.host+to.path)
}

func isAmong(host string, domains []string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool { return strings.HasSuffix("."+host, "."+domain) })
}
