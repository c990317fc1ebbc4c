package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func everyByte(format, text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		fmt.Fprintf(&out, format, b)
	}
	return out.String()
}

func wrapped(text string) string {
	var parts []string
	for part := range slices.Chunk([]byte(text), 76) {
		parts = append(parts, string(part))
	}
	return lines(parts...)
}

var disguises = map[string]func(string) string{
	"plain":           func(s string) string { return s },
	"JSON":            func(s string) string { return quoted("output:\n" + s + "\n") },
	"JSON thrice":     func(s string) string { return quoted(quoted(quoted("output:\n" + s + "\n"))) },
	"base64":          func(s string) string { return "data: " + inBase64("# café\n"+s+"\n") },
	"base64 twice":    func(s string) string { return inBase64(inBase64(s)) },
	"base64 wrapped":  func(s string) string { return wrapped(inBase64(strings.Repeat("PORT=80\n", 6) + s)) },
	"base64 in JSON":  func(s string) string { return quoted("x\n" + inBase64(quoted("y\n"+s))) },
	"hex":             func(s string) string { return hex.EncodeToString([]byte(s)) },
	"query":           func(s string) string { return "/login?next=" + url.PathEscape("go "+s+" now") },
	"percent":         func(s string) string { return everyByte("%%%02X", s) },
	"unicode escapes": func(s string) string { return everyByte(`\u%04x`, s) },
	"colours":         func(s string) string { return "\x1b[01;31m\x1b[K" + s + "\x1b[m" },
}

func TestFindsEachKindInEachDisguise(t *testing.T) {
	finder, random := newFinder(t), newMaker("disguises")
	github, google, aws, generic, password := random.github(), random.google(), random.aws(), random.mixed(32), random.mixed(20)
	key := random.pem("RSA PRIVATE KEY", 6)
	for written, want := range map[string]string{
		github: github, google: google, aws: aws,
		`{"service_api_key": "` + generic + `"}`:            generic,
		"postgres://app:" + password + "@db.invalid:5432/x": password,
		lines(key...): strings.Join(key[1:], "")[:keyIdentity],
	} {
		for name, disguise := range disguises {
			text := []byte("before\n" + disguise(written) + "\nafter")
			matches, _ := finder.Find(text)
			if got := values(matches); !slices.Equal(got, []string{want}) {
				t.Errorf("%s: found %q in %q, want %q", name, got, text, want)
			}
			maskAll(text, matches)
			if again, _ := finder.Find(text); len(again) > 0 || !strings.HasPrefix(string(text), "before\n") || !strings.HasSuffix(string(text), "\nafter") {
				t.Errorf("%s: masked as %q", name, text)
			}
		}
	}
}

func TestTheWordAfterABase64LineIsNoPartOfIt(t *testing.T) {
	finder, key := newFinder(t), newMaker("wrapped").google()
	for _, next := range []string{"No fix is offered", "State) call", "Send it"} {
		if matches, _ := finder.Find([]byte(lines(inBase64("TOKEN="+key), next))); !slices.Equal(values(matches), []string{key}) {
			t.Errorf("before %q: found %q", next, values(matches))
		}
	}
}

func TestAnyPunctuationMaySurroundAKey(t *testing.T) {
	finder, random := newFinder(t), newMaker("punctuation")
	for mark := range strings.SplitSeq("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~。，”请", "") {
		for _, key := range []string{random.google(), random.aws(), "sk_live_" + random.mixed(24), "SG." + random.mixed(22) + "." + random.mixed(43)} {
			text := "use " + mark + key + mark + " now"
			if matches, _ := finder.Find([]byte(text)); len(matches) != 1 || text[matches[0].Start:matches[0].End] != key {
				t.Errorf("found %q in %q", values(matches), text)
			}
		}
	}
	value := random.mixed(40)
	for _, mark := range []string{",", ".", ")", "&page=2", "<", "}", "。"} {
		if matches, _ := finder.Find([]byte("api_key=" + value + mark + " now")); !slices.Equal(values(matches), []string{value}) {
			t.Errorf("before %q: found %q", mark, values(matches))
		}
	}
}

func TestFalseAlarms(t *testing.T) {
	finder, random := newFinder(t), newMaker("alarms")
	key := random.pem("PRIVATE KEY", 1)
	for _, text := range []string{
		"sourcegraph says it was fixed in " + random.text("0123456789abcdef", 40) + " today",
		"postgres://postgres:postgres@localhost/db", "mysql://root:password123@db/x", "amqp://app:${MQ_PASSWORD}@mq",
		"https://user:<password>@host", "redis://:%s@%s", "mongodb://admin:********@db", "https://x-access-token:$GH_TOKEN@github.com/a/b",
		"postgres://app:{db_password}@db", "postgres://app:[YOUR-PASSWORD]@db", "postgres://app:MySecretPassword@db", "https://a:p%40ssw0rd@host",
		`r"mysql://[^:]+:[^@]+@[^/]+"`, `{"rowKey": "6ba7b811-` + `9dad-11d1-80b4-00c04fd430c8"}`,
		"Authorization: Bearer eyJhbGciOiJIUzI1NiJ9" + ".eyJ1aWQiOjQyLCJyb2xlIjoiY2xlcmsifQ.signature",
		"http://localhost:3000?email=ann@shop.invalid", "docker://alpine:3.18-r2x@sha256:" + random.text("0123456789abcdef", 64),
		`curl -H "Authorization: Bearer YOUR_API_KEY" host`, `curl -H "Authorization: Bearer ACCESS_TOKEN" host`, "curl -u admin:admin123 host",
		"sk_live_" + strings.Repeat("x", 10), "sk_test_" + "yourStripeKey",
		"key := sha256.Sum256Digest(data)", "call(token, jwtVerifierV2Config, next)", "s.validateSha256Checksums1(data)",
		fmt.Sprintf("const head = %q\nfunc strip(text string) string { return cut(text, head, tail) }\nconst tail = %q", key[0], key[3]),
		random.mixed(80) + "/" + random.aws() + "+" + random.mixed(80),
		lines(random.pem("CERTIFICATE", 5)...),
		"sk_test_" + "abc123def456", "xoxb-" + strings.Repeat(digits+"-", 2) + letters[:24],
		"golang.org/x/oauth2 v0.35.0 h1:" + random.mixed(43) + "=", "ED25519 key SHA256:" + random.mixed(43),
		`"nextPageToken": "` + random.mixed(40) + `"`, "Idempotency-Key: " + random.mixed(32), "AUTH0_CLIENT_ID=" + random.mixed(32),
		"RegEnumKey = win32api.RegEnumKey", "isinstance(key.curve, ec.SECP256R1)", "[KEY_ATLAS, 'Atlas_6x2_Dryvan']",
		"curl --user bob:password localhost:5000/finance/salary/charlie", "Authorization: Bearer some-long-words-in-its-place",
		"token: " + jwt(`{"sub":"1234567890","name":"John Doe"}`, random), "key: " + jwt(`{"iss":"supabase-demo","role":"anon"}`, random),
		"token: " + strings.Split(jwt("{}", random), ".")[0],
	} {
		if matches, _ := finder.Find([]byte(text)); len(matches) > 0 {
			t.Errorf("%s found %q in %q", matches[0].rule.ID, values(matches), text)
		}
	}
}

func jwt(claims string, random maker) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + encode([]byte(claims)) + "." + random.mixed(43)
}

func TestFindsWhatResemblesAFalseAlarm(t *testing.T) {
	finder, random := newFinder(t), newMaker("alike")
	for format, value := range map[string]string{ //nolint:gosec // All are made up.
		"DB_PASSWORD=%s":               "Zebra_Kumquat_2041",
		"VAULT_SECRET_ID=%s":           random.mixed(32),
		"api_key,%s":                   random.mixed(24),
		"postgres://app:%s@db":         "lZjEHoUFKh",
		"> Authorization: Bearer %s\n": random.mixed(40),
		"session %s":                   jwt(`{"sub":"1234567890","name":"Ann"}`, random),
		"Slack has %s":                 "xoxb-123456789012-1234567890123-" + random.mixed(24),
		"Claude has %s.":               "sk-ant-oat01-" + random.mixed(95),
		"Groq has %s.":                 "gsk_" + random.mixed(52),
		"OpenRouter has %s.":           "sk-or-v1-" + random.text("0123456789abcdef", 64),
		"xAI has %s.":                  "xai-" + random.mixed(80),
	} {
		if matches, _ := finder.Find(fmt.Appendf(nil, format, value)); !slices.Equal(values(matches), []string{value}) {
			t.Errorf("%q: found %q, want %q", format, values(matches), value)
		}
	}
}

func TestRandomValuesAreNoPhrases(t *testing.T) {
	random := newMaker("phrases")
	for _, alphabet := range []string{letters + digits + "-_", letters + digits + "+/", letters[:26] + digits, "0123456789abcdef-"} {
		lost := 0
		for range 5000 {
			if isPhrase([]byte("sk-live-" + random.text(alphabet, 24))) {
				lost++
			}
		}
		if lost > 50 {
			t.Errorf("%d of 5000 values in %s were taken for words", lost, alphabet)
		}
	}
}

func TestAKeyThatSpellsFalseIsFound(t *testing.T) {
	key := "ghp_" + newMaker("false").mixed(31) + "faLse"
	if matches, _ := newFinder(t).Find([]byte(key)); len(matches) != 1 {
		t.Errorf("found %q", values(matches))
	}
}

func TestCopiesOfAPrivateKeyAreOneSecret(t *testing.T) {
	finder, random := newFinder(t), newMaker("pem")
	key, other := random.pem("OPENSSH PRIVATE KEY", 8), random.pem("EC PRIVATE KEY", 2)
	var numbered []string
	for i, line := range key {
		numbered = append(numbered, fmt.Sprintf("%d: %s", i+1, line))
	}
	text := []byte(lines(lines(key...), lines(key[:5]...)+"\n<cut off>", lines(other...), lines(numbered...), strings.Join(key, "\r\n")))
	matches, _ := finder.Find(text)
	if got := values(matches); len(got) != 5 || got[0] != got[1] || got[0] == got[2] || got[0] != got[3] || got[0] != got[4] {
		t.Fatalf("found %q", got)
	}
	maskAll(text, matches)
	for _, line := range slices.Concat(key[1:10], other[1:4]) {
		if strings.Contains(string(text), line) {
			t.Errorf("%q was not masked", line)
		}
	}
}

func TestAllowMarkerCountsOnlyInFiles(t *testing.T) {
	finder, random := newFinder(t), newMaker("allow")
	text := []byte(lines(random.github()+" # gitleaks:allow", random.github()))
	if matches, _ := finder.Find(text); len(matches) != 2 {
		t.Errorf("a conversation has %d secrets, want 2", len(matches))
	}
	if matches, _ := finder.FindInFile("node_modules/AGENTS.md", text); len(matches) != 2 || !matches[0].Excused || matches[1].Excused {
		t.Errorf("a file has %+v, want the first of two excused", matches)
	}
}

func TestCaps(t *testing.T) {
	finder, random := newFinder(t), newMaker("caps")
	repeat := func(n int, line func() string) (text []byte) {
		for range n {
			text = append(text, line()+"\n"...)
		}
		return text
	}
	if matches, capped := finder.Find(repeat(MostSecrets, random.aws)); len(matches) < MostSecrets-10 || capped {
		t.Errorf("at the cap: %d matches, capped %t", len(matches), capped)
	}
	if matches, capped := finder.Find(repeat(MostSecrets+50, random.aws)); len(matches) != MostSecrets || !capped {
		t.Errorf("past the cap: %d matches, capped %t", len(matches), capped)
	}
	same := "token=" + random.mixed(32)
	if matches, capped := finder.Find(repeat(mostGuesses+1, func() string { return same })); len(matches) != mostGuesses+1 || capped {
		t.Errorf("one value repeated: %d matches, capped %t", len(matches), capped)
	}
	key := random.github()
	guesses := repeat(mostGuesses+50, func() string { return "token=" + random.mixed(24) })
	if matches, capped := finder.Find(append(guesses, inBase64(key)...)); !slices.Contains(values(matches), key) || !capped {
		t.Errorf("guesses hid a provider's key, or capped is %t", capped)
	}
}

func TestKindGivesNothingAway(t *testing.T) {
	finder, random := newFinder(t), newMaker("kind")
	for text, want := range map[string]Kind{
		"GITHUB_TOKEN=" + random.github():         {Detector: "github-pat", Name: "GitHub token", Prefix: "ghp_", Length: 40},
		"https://x:" + random.github() + "@host":  {Detector: "github-pat", Name: "GitHub token", Prefix: "ghp_", Length: 40},
		"secret=key" + random.mixed(29):           {Detector: genericID, Name: "possible secret", Length: 32, Generic: true},
		lines(random.pem("EC PRIVATE KEY", 2)...): {Detector: privateKeyID, Name: "private key"},
	} {
		if matches, _ := finder.Find([]byte(text)); len(matches) != 1 || matches[0].Kind() != want {
			t.Errorf("%q: got %+v, want %+v", text, matches, want)
		}
	}
}

func TestMaskKeepsJSONValid(t *testing.T) {
	random := newMaker("json")
	text := []byte(quoted(lines(random.pem("PRIVATE KEY", 3)...) + ` curl -u "ann:` + random.mixed(16) + `" host`))
	matches, _ := newFinder(t).Find(text)
	if maskAll(text, matches); len(matches) != 2 || !json.Valid(text) {
		t.Errorf("%d matches, masked as %s", len(matches), text)
	}
}

func TestKeywordIndexAgreesWithPlainSearch(t *testing.T) {
	rules := []*rule{{keywords: []string{"ab", "bab", "abba"}}, {keywords: []string{"b_", "ab"}}}
	index, random := newKeywordIndex(rules), newMaker("keywords")
	for length := range 200 {
		text := random.text("abAB_ ", length)
		var got, want []int
		for _, h := range index.search([]byte(text), &lanes{}) {
			got = append(got, slices.Repeat([]int{h.end}, len(index.triggersAt(h.state)))...)
		}
		for end := range length + 1 {
			for _, keyword := range slices.Concat(rules[0].keywords, rules[1].keywords) {
				if strings.HasSuffix(strings.ToLower(text[:end]), keyword) {
					want = append(want, end)
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q: hits at %v, want %v", text, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	finder, random := newFinder(f), newMaker("fuzz")
	for _, disguise := range disguises {
		f.Add([]byte(disguise("key=" + random.mixed(24) + " " + random.aws())))
	}
	f.Add([]byte(lines(random.pem("PRIVATE KEY", 2)...) + "\x1b"))
	f.Fuzz(func(t *testing.T, text []byte) {
		matches, _ := finder.Find(text)
		for i, m := range matches {
			if m.Start < 0 || m.Start >= m.End || m.End > len(text) || m.Value == "" || i > 0 && m.Start < matches[i-1].Start {
				t.Fatalf("match %d of %d bytes is %+v", i, len(text), m)
			}
			Context(text, matches, i)
		}
	})
}
