package secrets

import (
	"slices"
	"strings"
)

// The parts from which gitleaks builds most of its regexes. If an upgrade changes
// them, TestStockPatternsStillApply fails.
const (
	// stockEnd must follow a secret: a quote, white space, ";", "\n" or the end.
	stockEnd = `(?:[\x60'"\s;]|\\[nr]|$)`
	// stockLead is the start of a name, before its keyword. It is slow, and cannot change whether a rule matches.
	stockLead = `[\w.-]{0,50}?`
	// stockOperator stands between a name and its value.
	stockOperator = `(?:=|>|:{1,3}=|\|\||:|=>|\?=|,)[\x60'"\s=]{0,5}`
	// stockBooleans was meant for three whole words, but allows any secret that contains "false".
	stockBooleans = `(?i)^true|false|null$`
)

// In prose, any punctuation may follow a key. A named value must not end inside
// a base64 string or a dotted name, nor be the name of a function that is called.
const (
	tokenEnd = `(?:[^\w-]|[_-]+(?:[^\w-]|$)|$)` //nolint:gosec // It is a regex.
	valueEnd = `(?:[^\w+/=.(-]|\.+(?:\W|$)|$)`
)

const (
	genericID    = "generic-api-key"
	privateKeyID = "private-key"
	urlID        = "url-password"
	bearerID     = "generic-bearer-token"
)

// tuning is what is known about a rule beyond what gitleaks says of it.
type tuning struct {
	// shape is worked out from the regex unless it is set.
	shape shape
	// needs are strings of which a match holds one, on its last line. They spare the regex most windows.
	needs []string
	// triggers stand in for keywords that are too common. Every match holds one.
	triggers []string
	// wholeMatch is true when the regex's groups are not the secret.
	wholeMatch bool
	// byContext is true when the surroundings mark the secret, and its own form says nothing.
	byContext bool
	// likeCode is true when a name in a program can have the secret's form.
	likeCode bool
	// startsWord is true when a match starts with the keyword, and no letter comes before it.
	startsWord bool
	// added is true for the rules of added.go. read stands in for the regex, and name for the one made from the ID.
	added bool
	read  reader
	name  string
}

// tunings holds every change to a single rule of gitleaks.
var tunings = map[string]func(*ruleSpec){
	// The keyword is not part of these matches, or not straight before the operator.
	"airtable-personnal-access-token": func(r *ruleSpec) { r.shape = nearby },
	"facebook-access-token":           func(r *ruleSpec) { r.shape = nearby },
	"nytimes-access-token":            func(r *ruleSpec) { r.shape = nearby },
	// Two forms in one regex.
	"atlassian-api-token": func(r *ruleSpec) { r.shape = nearby },

	"curl-auth-header": func(r *ruleSpec) { r.byContext, r.needs = true, []string{"-H", "--header"} },
	"curl-auth-user":   func(r *ruleSpec) { r.byContext, r.needs = true, []string{" -u", "\t-u", "\n-u", "\r-u", "--user"} },

	// Gitleaks takes a few fixed or short characters for the secret, which would leave the rest unmasked.
	"jwt-base64":                             func(r *ruleSpec) { r.wholeMatch = true },
	"microsoft-teams-webhook":                func(r *ruleSpec) { r.wholeMatch = true },
	"aws-amazon-bedrock-api-key-short-lived": func(r *ruleSpec) { r.Regex += `[A-Za-z0-9+/]*={0,2}` },

	// Without its prefix, the rule takes every commit ID near the word "sourcegraph" for a token.
	"sourcegraph-access-token": func(r *ruleSpec) {
		r.Regex, r.Keywords = strings.Replace(r.Regex, `|[a-fA-F0-9]{40})`, `)`, 1), []string{"sgp_"}
	},
	// The older form is "s." and 24 characters, like a method of a variable s.
	"vault-service-token": func(r *ruleSpec) { r.likeCode, r.startsWord = true, true },
	// Every "key" has an "ey" in it.
	"jwt": func(r *ruleSpec) { r.triggers = []string{".ey"} },
	// A keyword that starts a value is shown as its prefix.
	"openai-api-key": func(r *ruleSpec) { r.Keywords = append(r.Keywords, "sk-proj-", "sk-svcacct-", "sk-admin-") },
	// The regex finds the first line and readPrivateKey the rest, so that no END line is needed.
	privateKeyID: func(r *ruleSpec) { r.Regex, _, _ = strings.Cut(r.Regex, `[\s\S-]`) },
	// Here the loose form does good: it hides names such as isFalsePositive2.
	genericID: func(r *ruleSpec) {
		r.byContext = true
		r.Allowlists = append(r.Allowlists, allowlistSpec{Regexes: []string{stockBooleans}})
	},
}

// ownRules find what gitleaks has no rule for, and people often hand to an agent. New formats go in providers.tsv.
var ownRules = []ruleSpec{
	{
		ID:       urlID,
		Regex:    `://[^\s:/?#"'<>\x60\\]{0,128}:([^\s/"'<>\x60\\]{6,256})@[\w\[]\w{0,8}`,
		Keywords: []string{"://"},
		Entropy:  2,
		Allowlists: []allowlistSpec{
			{Description: "a port, then a query or a list", Regexes: []string{`^\d{1,5}[?#,;&|)\]]`}},
			{Description: "what GitHub takes for a password after a token", Regexes: []string{`^x-oauth-basic$`}},
			{Description: "an image's tag and digest", RegexTarget: "match", Regexes: []string{`@sha\d{3}$`}},
		},
		tuning: tuning{byContext: true, needs: []string{"@"}},
	},
	{
		ID:       bearerID,
		Regex:    `(?i:authorization)["']?[:=,] ?["'\x60]?Bearer ([\w.~+/-]{20,1000}=*)`,
		Keywords: []string{"bearer "},
		Entropy:  3.5,
		tuning:   tuning{byContext: true},
	},
	prefixed("anthropic-oauth-token", `[\w-]{80,120}`, "sk-ant-oat01-", "sk-ant-ort01-"),
	prefixed("groq-api-key", `[A-Za-z0-9]{52}`, "gsk_"),
	prefixed("openrouter-api-key", `[0-9a-f]{64}`, "sk-or-v1-"),
	prefixed("xai-api-key", `[A-Za-z0-9]{70,120}`, "xai-"),
}

func prefixed(id, body string, prefixes ...string) ruleSpec {
	return ruleSpec{ID: id, Regex: `\b((?:` + strings.Join(prefixes, "|") + `)` + body + `)` + stockEnd, Keywords: prefixes, Entropy: 3}
}

// tune turns gitleaks' default rules into ours.
func (f *ruleFile) tune() {
	for i := range f.Rules {
		f.Rules[i].stockRegex = f.Rules[i].Regex
		if change, ok := tunings[f.Rules[i].ID]; ok {
			change(&f.Rules[i])
		}
	}
	f.Rules = slices.Concat(f.Rules, ownRules, addedRules())
	for i := range f.Allowlists {
		list := &f.Allowlists[i]
		// An agent reads its memory whatever a file or folder is called.
		list.Paths = nil
		for j, pattern := range list.Regexes {
			if pattern == stockBooleans {
				list.Regexes[j] = `(?i)^(?:true|false|null)$`
			}
		}
	}
}
