package secrets

import (
	"slices"
	"strings"
	"testing"

	"github.com/zricethezav/gitleaks/v8/config"
)

func TestUserRules(t *testing.T) {
	random := newMaker("user")
	own, github, aws := "shop_"+random.mixed(20), random.github(), random.aws()
	const rule = "[[rules]]\nid = 'shop-key'\nregex = 'shop_\\w{20}'\n"
	const composite = rule + "[[rules.required]]\nid = 'login'\nwithinLines = 1\n[[rules]]\nid = 'login'\nregex = 'login=\\w+'\nskipReport = true"
	for _, test := range []struct {
		name, toml, path, text string
		want                   []string
	}{
		{"adds to the defaults", rule, "", own + " " + github, []string{own, github}},
		{"finds it encoded", rule, "", inBase64(own), []string{own}},
		{"keyword anywhere", rule + "keywords = ['Checkout']", "", "checkout" + strings.Repeat("\n", 9000) + own, []string{own}},
		{"keyword absent", rule + "keywords = ['checkout']", "", own, nil},
		{"entropy", rule + "entropy = 5", "", own, nil},
		{"path rule in a conversation", rule + "path = 'md$'", "", own, nil},
		{"path rule in a file", rule + "path = 'md$'", "a.md", own, []string{own}},
		{"required rule near", composite, "", "login=ann\n" + own, []string{own}},
		{"required rule far", composite, "", "login=ann\n\n" + own, nil},
		{"disabled", "[extend]\nuseDefault = true\ndisabledRules = ['github-pat']", "", github + " " + aws, []string{aws}},
		{"stopword", "[allowlist]\nstopwords = ['" + aws[4:12] + "']", "", github + " " + aws, []string{github}},
		{"line", "[[allowlists]]\nregexTarget = 'line'\nregexes = ['^fixture']", "", lines("fixture "+aws, aws), []string{aws}},
		{"target", "[[allowlists]]\ntargetRules = ['github-pat']\nregexes = ['.']", "", github + " " + aws, []string{aws}},
		{"default rule's allowlist", "[[rules]]\nid = 'github-pat'\n[[rules.allowlists]]\nregexes = ['.']", "", github + " " + aws, []string{aws}},
		{"path and value", "[[allowlists]]\ncondition = 'AND'\npaths = ['^docs/']\nregexes = ['^ghp']", "docs/a.md", github + " " + aws, []string{aws}},
		{"other path", "[[allowlists]]\npaths = ['^docs/']", "a.md", aws, []string{aws}},
	} {
		rules, err := Load(test.toml)
		if err != nil {
			t.Fatalf("%s: %v", test.name, err)
		}
		matches, _ := rules.NewFinder().FindInFile(test.path, []byte(test.text))
		if got := values(slices.DeleteFunc(matches, func(m Match) bool { return m.Excused })); !slices.Equal(got, test.want) {
			t.Errorf("%s: found %q, want %q", test.name, got, test.want)
		}
	}
}

func TestBadUserRules(t *testing.T) {
	for toml, want := range map[string]string{
		"title = 'a'\n[[rules]\n":                                   "line 2: ",
		"[[rules]]\nid = 'a'\nregexp = 'a'":                         `line 3: gitleaks has no key "rules.regexp"`,
		"[[rules]]\nid = 'a'\nkeywords = 'a'":                       "line 3: Keywords cannot be a TOML string",
		"[[rules]]\nregex = 'a'":                                    "rule number 1 has no id",
		"[[rules]]\nid = 'a'":                                       `rule "a": it has no regex`,
		"[[rules]]\nid = 'a'\nregex = '(a'":                         `rule "a": regex: missing closing )`,
		"[[rules]]\nid = 'a'\nregex = 'a'\nsecretGroup = 1":         "secretGroup is 1",
		"[[rules]]\nid = 'a'\nregex = 'a'\nrequired = [{id = 'b'}]": `requires "b"`,
		"[allowlist]\nregexes = ['(?=a)']":                          "allowlist number 1: regexes: invalid or unsupported Perl syntax",
		"[allowlist]\nstopwords = ['']":                             "would hide every secret",
		"[allowlist]\nregexTarget = 'all'\nregexes = ['a']":         `regexTarget is "all"`,
		"[[allowlists]]\ntargetRules = ['b']\nregexes = ['a']":      `there is no rule "b"`,
		"[extend]\npath = 'base.toml'":                              "not followed",
	} {
		if _, err := Load(toml); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", toml, err, want)
		}
	}
}

func TestACopyOfTheDefaultRulesLosesNothing(t *testing.T) {
	rules, err := Load(config.DefaultConfig)
	if err != nil {
		t.Fatal(err)
	}
	random := newMaker("copy")
	text := "use " + random.google() + ", or\n" + lines(random.pem("PRIVATE KEY", 4)[:4]...)
	if matches, _ := rules.NewFinder().Find([]byte(text)); len(matches) != 2 {
		t.Errorf("found %q", values(matches))
	}
}
