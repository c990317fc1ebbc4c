package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"agy-audit/cmd/agy-audit/internal/triage"
	"agy-audit/policies/finding"
)

var testPolicies = []finding.Policy{{ID: "review-due", Params: map[string]any{
	"days": 180, "strict": false, "team": "", "words": []any{}, "sizes": []any{1}, "owners": map[string]any{},
}}}

// load resolves the settings of a scratch repository with the given config.
func load(tb testing.TB, config string) (*Settings, Tuning, error) {
	tb.Helper()
	root, _ := filepath.EvalSymlinks(tb.TempDir())
	if err := os.WriteFile(filepath.Join(root, repoConfigName), []byte(config), 0o600); err != nil {
		tb.Fatal(err)
	}
	settings, err := Load(root, Request{Flags: Flags{"home": {filepath.Join(root, "home")}}})
	if err != nil {
		return nil, Tuning{}, err
	}
	tuning, err := settings.Tune(testPolicies)
	return settings, tuning, err
}

const sample = `# Ghi chú
exclude: [tài liệu/**]
policies:
  review-due:
    severity: off
    params: {days: "90", strict: yes, team: 007, words: [no, 2027-03-01], sizes: [1.5, 2], owners: {Web.UI: Ann}}
waivers:
  - {policy: review-due, path: AGENTS.md, reason: Stable, until: 2027-03-01}
  - {fingerprint: 0123456789012e45, reason: Sample}
`

func TestAConfigReadsTheSameHoweverItWasSaved(t *testing.T) {
	crlf := strings.ReplaceAll(sample, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	want := Tuning{
		Repo: Overrides{Severities: map[string]finding.Severity{"review-due": Off}, Params: map[string]map[string]any{"review-due": {
			"days": 90, "strict": true, "team": "007", "words": []any{"no", "2027-03-01"}, "sizes": []any{1.5, 2}, "owners": map[string]any{"Web.UI": "Ann"},
		}}},
		Outside: Overrides{Severities: map[string]finding.Severity{}, Params: map[string]map[string]any{"review-due": {}}},
		Waivers: []triage.Waiver{
			{Policy: "review-due", Path: "AGENTS.md", Reason: "Stable", Until: "2027-03-01", Source: ".agy-audit.yaml:8"},
			{Fingerprint: "0123456789012e45", Reason: "Sample", Source: ".agy-audit.yaml:9"},
		},
	}
	for name, config := range map[string]string{"plain": sample, "CRLF": crlf, "BOM": "\ufeff" + sample, "UTF-16": utf16, "closed": sample + "---\n"} {
		settings, tuning, err := load(t, config)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if tuning.Warnings = nil; !reflect.DeepEqual(tuning, want) || !reflect.DeepEqual(settings.Scanner.RepoExclude, []string{"tài liệu/**"}) {
			t.Errorf("%s: got %+v, %q", name, tuning, settings.Scanner.RepoExclude)
		}
	}
}

func TestAnEmptyConfigIsValid(t *testing.T) {
	for _, config := range []string{"", "# nothing\n", "---\n", "exclude:\npolicies:\n  review-due:\nwaivers:\nlimits:\n"} {
		if _, _, err := load(t, config); err != nil {
			t.Errorf("%q: %v", config, err)
		}
	}
}

var mistakes = map[string]string{
	"\nexlude: [a]":                                 `:2: unknown key "exlude": did you mean "exclude"`,
	"Exclude: [a]":                                  `:1: unknown key "Exclude": did you mean "exclude"`,
	"exclude: [a]\nexclude: [b]":                    `:2: "exclude" is given twice`,
	"exclude: [a]\n---\nexclude: [b]":               ":3: a second YAML document",
	"exclude:\n  - *.md":                            "a pattern that starts with * needs quotes",
	"exclude:\n\t- a":                               ":2: not valid YAML",
	"exclude: ['a/[b']":                             `:1: "a/[b" is not a valid pattern`,
	"exclude: ['!keep.md']":                         ":1: a pattern cannot be negated",
	"exclude:\n  - !keep.md":                        ":2: a pattern cannot be negated",
	"exclude: [“a/**”]":                             ":1: “a/**” has curly quotes",
	`exclude: [docs\old]`:                           `:1: write docs\old with "/"`,
	"exclude: [caf\xe9]":                            "save the file as UTF-8",
	"```yaml\nexclude: [a]\n```":                    "remove the ``` lines",
	"exclude: {a: b}":                               ":1: exclude takes a single value",
	"- exclude":                                     `:1: a config takes "key: value" pairs`,
	"baseline: CLAUDE.md":                           ":1: baseline takes a file whose name ends in .json",
	"version: 2\nnews: 1":                           ":1: this program reads version 1",
	"policy: {review-due: off}":                     `:1: "policy" names a folder of Rego files: did you mean "policies"`,
	"policies: [review-due]":                        `:1: policies takes "key: value" pairs`,
	"policies:\n  review-du: off":                   `:2: unknown policy "review-du": did you mean "review-due"`,
	"policies: {review-due: {days: 9}}":             `:1: unknown key "days": use one of severity, params`,
	"policies: {review-due: {severity: false}}":     `:1: unknown severity "false": use one of error, warning, note, off`,
	"policies: {review-due: {params: {day: 9}}}":    `:1: unknown parameter "day": did you mean "days"`,
	"policies: {review-due: {params: {days: 9d}}}":  `:1: days takes a number, not "9d"`,
	"policies: {review-due: {params: {days: NaN}}}": `:1: days takes a number`,
	"limits: {antigravty: {}}":                      `:1: unknown agent "antigravty"`,
	"limits: {antigravity: {file_byte: 1}}":         `:1: unknown limit "file_byte": did you mean "file_bytes"`,
	"limits: {antigravity: {file_bytes: 0}}":        `:1: file_bytes takes a whole number above 0`,
	"waivers: [{policy: review-due, path: a}]":      `:1: a waiver needs a "reason"`,
	"waivers: [{policy: review-due, reason: r}]":    `:1: a waiver needs a "policy" and a "path"`,
	"waivers: [{policy: review, path: a}]":          `:1: unknown policy "review"`,
	"waivers: [{fingerprint: a key, reason: r}]":    ":1: a fingerprint is 16 of the digits 0-9 and a-f",
	"waivers: [{until: 01/02/2027}]":                `:1: until takes a date such as 2027-03-01, not "01/02/2027"`,
	"waivers: [{until: 2027-02-30}]":                ":1: until takes a date",
	"e\x00x\x00":                                    ": it is not text",
}

func TestMistakesNameFileLineAndRemedy(t *testing.T) {
	for config, want := range mistakes {
		_, _, err := load(t, config)
		if err == nil || !strings.Contains(err.Error(), repoConfigName) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\ngot %v\nwant %s", config, err, want)
		}
	}
}

// Whatever a repository's config says, it changes nothing that holds outside the repository.
func FuzzRepoConfig(f *testing.F) {
	f.Add(sample)
	f.Add("exclude: &a [*a]\npolicies: &b {review-due: {params: {owners: *b}}}")
	for config := range mistakes {
		f.Add(config)
	}
	outside := func(s *Settings, tuning Tuning) string {
		o := s.Scanner
		text, _ := json.Marshal([]any{tuning.Outside, s.outsideFailOn, s.Format, o.Scopes, o.Agents, o.Exclude, o.Limits, o.GeminiDir, o.RulesFile, o.Here, o.NewerThan})
		return string(text)
	}
	plain, untuned, err := load(f, "")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, config string) {
		settings, tuning, err := load(t, config)
		if err != nil {
			return
		}
		if got, want := outside(settings, tuning), outside(plain, untuned); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for _, path := range slices.Concat(settings.UserPolicies, settings.RepoPolicies, []Path{settings.Baseline}) {
			if path.Disk != "" && !path.InRepo {
				t.Errorf("it names %s", path.Disk)
			}
		}
	})
}
