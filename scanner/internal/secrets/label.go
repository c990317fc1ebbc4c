package secrets

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Label tells a secret from others of its kind by what stands beside it.
type Label struct{ Variable, Command, Host string }

var (
	assignChars = charsOf(" \"'`=:]")
	hostChars   = charsOf(letters + digits + ".-")
)

// labelOf returns the variable that a value is assigned to, or the host that it logs in to.
func labelOf(text []byte, secret span) Label {
	if hasAt(text, secret.end, "@") {
		host := text[secret.end+1 : hostChars.after(text, secret.end+1, secret.end+2*longestName)]
		if len(host) > 0 && !looksRandom(host) {
			return Label{Host: strings.TrimRight(string(host), ".")}
		}
	}
	end := assignChars.before(text, secret.start, secret.start-6)
	name := text[nameChars.before(text, end, end-2*longestName):end]
	// One word in lower case is as often a field of the record or the end of a sentence.
	isName := len(wordsOf(name)) > 1 && bytes.ContainsAny(name, "_-") || formOf(name).lower == 0
	if isName && bytes.ContainsAny(text[end:secret.start], "=:") {
		return Label{Variable: variableName(name)}
	}
	return Label{}
}

// publicPrefixes start the keys that their providers tell people to ship in a web page or an app.
var publicPrefixes = []string{"phc_", "sb_publishable_", "pk_live_", "pk_test_", "pk.eyJ", "pk-lf-", "pubkey-", "live_pub_", "test_pub_", "FLWPUBK", "NRJS-"}

// IsPublic is true for a key that is public by design.
func (m Match) IsPublic() bool {
	isAnon := m.claim("iss").Str == "supabase" && m.claim("role").Str == "anon"
	return isAnon || slices.ContainsFunc(publicPrefixes, func(prefix string) bool { return strings.HasPrefix(m.Value, prefix) })
}

// HasExpired is true for a JSON Web Token whose own end has passed.
func (m Match) HasExpired(now time.Time) bool {
	end := m.claim("exp")
	return end.Type == gjson.Number && end.Int() > 0 && end.Int() < now.Unix()
}

func (m Match) claim(name string) gjson.Result {
	header, rest, _ := strings.Cut(m.Value, ".")
	claims, _, _ := strings.Cut(rest, ".")
	if !strings.HasPrefix(header, "ey") {
		return gjson.Result{}
	}
	return gjson.GetBytes(decodeBase64(nil, []byte(claims)), name)
}
