package secrets

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// Kind describes a secret without giving any of it away.
type Kind struct {
	// Detector is the rule's ID, and Name is what people call such a secret.
	Detector, Name string
	// Prefix is the provider's fixed start of the value.
	Prefix string
	// Length is 0 for a private key.
	Length int
	// Generic is true when only a name such as "api_key" suggests a secret.
	Generic bool
	// Weak is true when the value has the form of a person's password, and is not plainly random.
	Weak bool
}

// Kind describes the secret.
func (m Match) Kind() Kind {
	kind := Kind{Detector: m.rule.ID, Name: cmp.Or(m.rule.name, nameOf(m.rule.ID)), Generic: m.rule.generic, Weak: m.weak}
	if m.rule.ID != privateKeyID {
		kind.Prefix, kind.Length = m.rule.prefixOf(m.Value), utf8.RuneCountInString(m.Value)
	}
	return kind
}

// Outranks says whether the match tells more about a value than another match of it.
func (m Match) Outranks(other Match) bool {
	return cmp.Or(cmp.Compare(m.rule.vagueness(), other.rule.vagueness()), cmp.Compare(m.rule.index, other.rule.index)) < 0
}

// vagueness is lowest for a rule that knows its provider.
func (r *rule) vagueness() int {
	switch {
	case r.generic:
		return 2
	case r.byContext:
		return 1
	}
	return 0
}

// names holds the rules whose IDs do not read as a name.
var names = map[string]string{ //nolint:gosec // These are no credentials.
	bearerID:           "bearer token",
	passwordID:         "possible password",
	tokenID:            "possible secret",
	commandID:          "password in a command",
	loginID:            "possible password",
	userFlagID:         "possible password",
	connectionID:       "password in a connection string",
	urlUserID:          "possible secret",
	clientID:           "possible secret",
	signingID:          "possible secret",
	awsID:              "AWS secret key",
	genericID:          "possible secret",
	privateKeyID:       "private key",
	urlID:              "password in a URL",
	"aws-access-token": "AWS access key ID",
	"curl-auth-header": "token in a curl command",
	"curl-auth-user":   "password in a curl command",
	"gcp-api-key":      "Google API key",
	"github-oauth":     "GitHub OAuth token",
	"jwt":              "JSON Web Token",
	"jwt-base64":       "JSON Web Token in base64",

	"stripe-access-token": "Stripe key",
}

// spellings holds the words of an ID that are written in another way.
var spellings = map[string]string{
	"ad": "AD", "api": "API", "aws": "AWS", "ca": "CA", "id": "ID", "oauth": "OAuth", "url": "URL",
	"pat": "token", "personnal": "personal", "relic": "Relic", "teams": "Teams",
	"1password": "1Password", "digitalocean": "DigitalOcean", "github": "GitHub", "gitlab": "GitLab",
	"hashicorp": "HashiCorp", "huggingface": "Hugging Face", "linkedin": "LinkedIn", "npm": "npm",
	"openai": "OpenAI", "openrouter": "OpenRouter", "xai": "xAI", "pypi": "PyPI", "rubygems": "RubyGems", "sendgrid": "SendGrid",
}

// nameOf spells out an ID, which starts with the provider: "github-pat" is a "GitHub token".
func nameOf(id string) string {
	if name, ok := names[id]; ok {
		return name
	}
	words := strings.Split(id, "-")
	for i, word := range words {
		if spelling, ok := spellings[word]; ok {
			words[i] = spelling
		} else if first, size := utf8.DecodeRuneInString(word); i == 0 && size > 0 {
			words[i] = strings.ToUpper(string(first)) + word[size:]
		}
	}
	return strings.Join(words, " ")
}

// IsGeneric is true when only a name such as "api_key" suggests a secret.
func (m Match) IsGeneric() bool { return m.rule.generic }
