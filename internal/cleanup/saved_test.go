package cleanup

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// versionOne stands for the reports that users have saved. Never edit it to make a test pass.
const versionOne = "testdata/version-1.json"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func asJSON(data []byte) (value any) {
	must(0, json.Unmarshal(data, &value))
	return value
}

func saveAs(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "saved.json")
	must(0, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestVersionOneOpensWhole(t *testing.T) {
	again := must(json.Marshal(must(Open(versionOne))))
	if !reflect.DeepEqual(asJSON(again), asJSON(must(os.ReadFile(versionOne)))) {
		t.Errorf("a field was lost or changed:\n%s", again)
	}
}

func TestVersionOneGivesItsOwnActionsAgain(t *testing.T) {
	r := must(Open(versionOne))
	got := r.plan()
	for i := range got { // without the fields that were added since
		got[i].Commands, got[i].Pushed, got[i].First[0].Exposure = nil, 0, ""
	}
	if !reflect.DeepEqual(got, r.Actions) {
		t.Errorf("got %+v\nwant %+v", got, r.Actions)
	}
}

func TestOpenTakesWhatShellsAndLaterReleasesWrite(t *testing.T) {
	saved := string(must(os.ReadFile(versionOne)))
	for name, content := range map[string]string{
		"BOM":         "\ufeff" + saved,
		"CRLF":        strings.ReplaceAll(saved, "\n", "\r\n"),
		"UTF-16":      must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(saved)),
		"added field": strings.Replace(saved, `"date"`, `"later": [1], "date"`, 1),
	} {
		if got, err := Open(saveAs(t, content)); err != nil || !reflect.DeepEqual(got, must(Open(versionOne))) {
			t.Errorf("%s: read differently, error %v", name, err)
		}
	}
}

func TestOpenNamesFileAndCause(t *testing.T) {
	saved := string(must(os.ReadFile(versionOne)))
	edit := func(old, replacement string) string { return strings.ReplaceAll(saved, old, replacement) }
	for _, test := range []struct{ content, want string }{
		{"", "it is empty"},
		{saved[:len(saved)/2], "damaged or not JSON"},
		{saved + saved, "damaged or not JSON"},
		{"<!doctype html>", "damaged or not JSON"},
		{"[]", "not written by"},
		{"null", "not written by"},
		{`{"version": 1, "date": "2026-06-22", "findings": [], "gaps": []}`, "not written by"},
		{`{"findings": {}, "version": 2}`, "it is version 2"},
		{edit(`"bytes": 49152`, `"bytes": "many"`), `"conversations.bytes" cannot be a JSON string`},
		{edit(`"2026-06-22"`, `"../x"`), "its date"},
		{edit(`"severity": "note"`, `"severity": "bad"`), "finding 4 lacks"},
		{edit(`"name": "shop"`, `"name": "blog"`), "used twice"},
		{edit(`"name": "shop"`, `"name": "store"`), "not among its repositories"},
		{edit(`"trail"`, `"lost"`), "secret 1 has no trail"},
	} {
		path := saveAs(t, test.content)
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want the file's name and %q", err, test.want)
		}
	}
}

// The first release saved no roles. Its reports still give the actions above, and compare as they did.
func TestAReportWithoutRolesComparesAsItDid(t *testing.T) {
	for policy, want := range map[string]int{"stale-path": 0, "machine-path": 0, "secret-in-history": 1, "empty-file": 1} {
		earlier := Assemble(audit(fault(policy, "AGENTS.md")))
		earlier.Roles = nil
		later := audit()
		later.RepoPolicies, later.HomePolicies = []string{policy}, []string{policy}
		later.Inventory.MissingEvidence = []facts.MissingEvidence{{Kind: "free-pages"}}
		now := Assemble(later)
		if now.Compare(must(decode(must(json.Marshal(earlier))))); len(now.Changes.Fixed) != want {
			t.Errorf("%s: got %+v, want %d fixed", policy, now.Changes, want)
		}
	}
}

func TestARoleSurvivesSavingAndMergingWithAnOldReport(t *testing.T) {
	a := audit(fault("team-owner", "AGENTS.md"))
	a.Name, a.Policies = "team", []finding.Policy{{ID: "team-owner", Role: finding.Role{Action: "make-rules"}}}
	old, saved := must(Open(versionOne)), must(decode(must(json.Marshal(Assemble(a)))))
	want := actionOfKind(old, MakeRules).Count + 1
	merged := Merge([]Part{{old, "old.json"}, {saved, "new.json"}})
	again := must(decode(must(json.Marshal(merged))))
	if got := actionOfKind(merged, MakeRules).Count; got != want || !reflect.DeepEqual(again.plan(), merged.Actions) {
		t.Errorf("got %d, want %d; reopened, the actions are %+v", got, want, again.plan())
	}
}
