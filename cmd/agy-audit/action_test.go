package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	uploadAction = "github/codeql-action/upload-sarif"
	soundRule    = "---\ntrigger: always_on\n---\nKeep functions short.\n"
	ignoredRule  = "---\ntrigger: sometimes\n---\nName things with care.\n"
)

// expect runs the action, and checks its exit code and that its log has each phrase.
func (r *runner) expect(inputs map[string]string, code int, phrases ...string) {
	r.tb.Helper()
	if got := r.runAction(inputs); got != code {
		r.tb.Fatalf("the action exits with %d, want %d:\n%s", got, code, &r.log)
	}
	for _, phrase := range phrases {
		if !strings.Contains(r.log.String(), phrase) {
			r.tb.Errorf("the log lacks %q:\n%s", phrase, &r.log)
		}
	}
}

func TestActionPassesACleanRepository(t *testing.T) {
	r := newRunner(t)
	r.write(".agents/rules/style.md", soundRule)
	r.commit(1)
	r.expect(nil, 0)
	if !strings.Contains(r.summary, "No findings in 1 file.") || len(r.used) > 0 || strings.Contains(r.log.String(), "::warning") {
		t.Errorf("used %v, with the summary:\n%s\nand the log:\n%s", r.used, r.summary, &r.log)
	}
	r.expect(map[string]string{"upload-sarif": "true"}, 0)
	if upload := r.used[uploadAction]; upload["category"] != "agy-audit" || !strings.Contains(r.read(upload["sarif_file"]), `"results": []`) {
		t.Errorf("the clean result, which closes old alerts, is uploaded as %v", upload)
	}
}

func TestActionAnnotatesOrUploadsAndThenFails(t *testing.T) {
	r := newRunner(t)
	r.write("-web app/.agents/rules/names.md", ignoredRule)
	r.write("~/.gemini/GEMINI.md", "Use the token "+fakeKey("github", "action")+"\n")
	r.commit(1)
	r.expect(nil, 1, "::error file=-web app/.agents/rules/names.md,line=2,")
	if !strings.Contains(r.summary, "invalid-trigger") || r.used[uploadAction] != nil {
		t.Errorf("used %v, with the summary:\n%s", r.used, r.summary)
	}

	r.expect(map[string]string{"upload-sarif": "true", "path": "-web app"}, 1)
	upload := r.used[uploadAction]
	if upload["category"] != "agy-audit/-web app" || upload["checkout_path"] != r.repo || strings.Contains(r.log.String(), "::error") {
		t.Fatalf("uploaded %v, with the log:\n%s", upload, &r.log)
	}
	if sarif := r.read(upload["sarif_file"]); !strings.Contains(sarif, `"uri": "-web%20app/.agents/rules/names.md"`) || strings.Contains(sarif, "uriBaseId") {
		t.Errorf("uploaded:\n%s", sarif)
	}
	r.expect(map[string]string{"fail-on": "never"}, 0, "::error file=")
}

func TestActionUploadsNothingFromAFailedScan(t *testing.T) {
	r := newRunner(t)
	r.write(".agents/rules/style.md", soundRule)
	r.write("broken/policy.rego", "package agy.policies[\n")
	for name, value := range map[string]string{
		"policy": "broken", "baseline": "absent.json", "fail-on": "fatal", "path": "absent",
		"binary": "absent", "upload-sarif": "yes", "category": "a\nupload=true",
	} {
		inputs := map[string]string{"upload-sarif": "true"}
		inputs[name] = value
		r.expect(inputs, exitFailure, "::error title=agy-audit::")
		if r.used[uploadAction] != nil || strings.Contains(r.summary, "No findings") {
			t.Errorf("with a bad %s it used %v, with the summary:\n%s", name, r.used, r.summary)
		}
	}
}

func TestActionTakesABaselineAndPolicies(t *testing.T) {
	r := newRunner(t)
	r.write(".agents/rules/names.md", ignoredRule)
	r.commit(1)
	if result := r.run("baseline"); result.code != 0 {
		t.Fatal(result.stderr)
	}
	r.check(os.Rename(".agy-audit-baseline.json", "known faults.json"))
	r.expect(map[string]string{"baseline": "known faults.json"}, 0, "1 in the baseline")

	for _, id := range []string{"first", "second"} {
		r.write("team "+id+"/policy.rego", fmt.Sprintf("# METADATA\n# title: Always\n# custom: {severity: error}\npackage agy.policies[%q]\n\n"+
			`findings contains {"path": file.path, "message": "It fires."} if some file in input.files`+"\n", id))
	}
	r.expect(map[string]string{"baseline": "known faults.json", "policy": "team first\nteam second\n"}, 1, "title=first", "title=second")
}

func TestActionComparesWithItsBase(t *testing.T) {
	r := newRunner(t)
	r.write(".agents/rules/names.md", ignoredRule)
	r.commit(2)
	r.check(runGit(r.repo, testNow, "update-ref", "refs/remotes/origin/trunk", "HEAD"))
	r.write(".agents/rules/style.md", soundRule)
	r.commit(1)
	r.expect(map[string]string{"base": "trunk", "upload-sarif": "true"}, 0, "::notice title=agy-audit::Since")
	if sarif := r.read(r.used[uploadAction]["sarif_file"]); !strings.Contains(sarif, "names.md") || !strings.Contains(r.summary, "Starts loading") {
		t.Errorf("uploaded %s\nwith the summary:\n%s", sarif, r.summary)
	}
	r.expect(map[string]string{"base": strings.Repeat("0", 40)}, 1, "names.md")
	r.expect(map[string]string{"base": "absent"}, exitFailure, "git fetch")
}

func TestActionEnforces(t *testing.T) {
	r := newRunner(t)
	r.write(".agents/rules/names.md", ignoredRule)
	r.write(".agy-audit.yaml", "policies: {invalid-trigger: off}\n")
	r.write("our org/enforce.yaml", "policies: {invalid-trigger: error}\n")
	r.expect(nil, 0)
	r.expect(map[string]string{"enforce": "our org/enforce.yaml"}, 1, "title=invalid-trigger")
}

func TestActionWarnsOfAShallowCheckout(t *testing.T) {
	r := newRunner(t)
	r.write(".agents/rules/style.md", soundRule)
	r.commit(2)
	r.commit(1)
	r.check(runGit(r.repo, testNow, "clone", "--quiet", "--depth=1", "--no-local", ".", "shallow"))
	r.expect(map[string]string{"path": "shallow"}, 0, "::warning title=agy-audit::This checkout is shallow", "fetch-depth: 0")
}

func TestActionWarnsThatNothingWasChecked(t *testing.T) {
	r := newRunner(t)
	for _, upload := range []string{"false", "true"} {
		r.expect(map[string]string{"upload-sarif": upload}, 0, "::warning title=agy-audit::No agent files found")
	}
}

func TestActionTakesItsLevelFromTheConfigUnlessGivenOne(t *testing.T) {
	r := newRunner(t)
	r.write(".agents/rules/names.md", ignoredRule)
	r.write(".agy-audit.yaml", "fail-on: warning\npolicies: {invalid-trigger: warning}\n")
	r.expect(nil, 1, "::warning file=")
	r.expect(map[string]string{"fail-on": "error"}, 0, "::warning file=")
}

func TestActionAuditsForTheNamedAgents(t *testing.T) {
	r := newRunner(t)
	r.write(".agents/rules/names.md", ignoredRule)
	r.write("CLAUDE.md", "AGENTS.md")
	r.write("AGENTS.md", "Be brief.\n")
	r.expect(map[string]string{"agent": "claude, codex\n"}, 0, "::warning file=CLAUDE.md")
	r.expect(map[string]string{"agent": "claude\nantigravity"}, 1, "::error file=")
}

func TestActionUsesTheGivenBinaryOrArchive(t *testing.T) {
	r := newRunner(t)
	program := r.takeProgram()
	r.write(".agents/rules/names.md", ignoredRule)
	r.expect(map[string]string{"binary": program}, 1, "invalid-trigger")

	// Packing the program itself would be slow.
	script := fmt.Sprintf("#!/bin/sh\necho from the archive\nexec '%s' \"$@\"\n", program)
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	r.check(archive.WriteHeader(&tar.Header{Name: "agy-audit", Size: int64(len(script))}))
	_, err := archive.Write([]byte(script))
	r.check(errors.Join(err, archive.Close(), zipped.Close()))
	r.write("~/release.tar.gz", packed.String())
	r.expect(map[string]string{"binary": r.path("~/release.tar.gz")}, 1, "from the archive", "invalid-trigger")
}

func TestActionKeysItsCacheByItsSource(t *testing.T) {
	r := newRunner(t)
	r.cached = r.takeProgram()
	source, path := r.path("~/source"), r.searchPath
	r.check(os.CopyFS(filepath.Join(source, ".github/actions/scan"), os.DirFS(r.action)))
	r.action = filepath.Join(source, ".github/actions/scan")
	keyAfter := func(file, content string) string {
		r.write("~/source/"+file, content)
		r.temp, r.searchPath = t.TempDir(), slices.Clone(path)
		r.expect(map[string]string{"install-only": "true"}, 0)
		if len(r.used) != 1 || r.summary != "" {
			t.Fatalf("a cached install used %v, with the summary %q", r.used, r.summary)
		}
		return r.used["actions/cache/restore"]["key"]
	}
	first := keyAfter("policies/a.rego", "one")
	if same, changed := keyAfter("docs/a.md", "one"), keyAfter("policies/a.rego", "two"); same != first || changed == first {
		t.Errorf("the key is %s, then %s after a change of docs, and %s after a change of policy", first, same, changed)
	}
}
