package main

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// fakeGH stands in for GitHub's command line, and serves what is in the home folder.
const fakeGH = `#!/bin/sh
case "$1 $2" in
  "repo list") cat "$HOME/repositories" ;;
  "repo clone") git clone --quiet "$HOME/$3" "$4" ;;
  "run list") if [ -d "$HOME/artifact" ]; then echo 7; fi ;;
  "run download") cp -R "$HOME/artifact" "$7" ;;
esac
`

func newWorkflowRunner(t *testing.T) *runner {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the workflows run on Ubuntu")
	}
	r := newRunner(t)
	r.write("~/bin/gh", fakeGH)
	r.check(os.Chmod(r.path("~/bin/gh"), 0o700)) //nolint:gosec // It is a program.
	r.searchPath = slices.Insert(r.searchPath, 0, r.path("~/bin"))
	r.values = map[string]string{"github.repository": "acme/shop"}
	r.env = []string{"GITHUB_REPOSITORY=acme/shop"}
	return r
}

// runNamed runs one shell step of a workflow, and checks its exit code.
func (r *runner) runNamed(workflow, job, name string, code int) {
	r.tb.Helper()
	var parsed struct {
		Jobs map[string]struct{ Steps []actionStep }
	}
	r.check(yaml.Unmarshal([]byte(r.read(filepath.Join(r.action, "../../workflows", workflow))), &parsed))
	steps := parsed.Jobs[job].Steps
	at := slices.IndexFunc(steps, func(step actionStep) bool { return step.Name == name })
	if at < 0 || r.runShell(steps[at]) != code {
		r.tb.Fatalf("step %q is missing, or does not exit with %d:\n%s", name, code, &r.log)
	}
}

func TestWeeklyWorkflowComparesWithItsLastRun(t *testing.T) {
	r := newWorkflowRunner(t)
	week := func() string {
		r.temp, r.summary = t.TempDir(), ""
		r.runNamed("weekly.yml", "report", "Fetch the last report", 0)
		r.runNamed("weekly.yml", "report", "Report", 0)
		return r.summary
	}
	r.write(".agents/rules/names.md", ignoredRule)
	if summary := week(); !strings.Contains(summary, "names.md") || !strings.Contains(r.read(r.temp+"/report/latest.html"), "acme/shop") {
		t.Errorf("the first summary is:\n%s", summary)
	}
	r.check(os.CopyFS(r.path("~/artifact"), os.DirFS(r.temp+"/report")))
	r.write(".agents/rules/names.md", soundRule)
	if summary := week(); !strings.Contains(summary, "**1 fixed**") {
		t.Errorf("the second summary is:\n%s", summary)
	}
	r.write("~/artifact/agy-audit-2026-07-01.json", "{")
	if summary := week(); !strings.Contains(summary, "it is damaged") {
		t.Errorf("after a damaged report the summary is:\n%s", summary)
	}
}

func TestOrganisationWorkflowMergesWhatItCouldAudit(t *testing.T) {
	r := newWorkflowRunner(t)
	for _, name := range []string{".github", "shop"} {
		repo := r.path("~/acme/" + name)
		r.check(createWorld(repo, r.home))
		r.write("~/acme/"+name+"/.agents/rules/names.md", ignoredRule)
		r.check(commitAll(repo, 1, "Add a rule"))
	}
	r.write("~/repositories", strings.Repeat("acme/any\n", 3000))
	r.runNamed("organisation.yml", "plan", "Split the repositories into batches", 0)
	if batches := r.values["steps.list.outputs.batches"]; !strings.HasPrefix(batches, "[1,2,") || !strings.HasSuffix(batches, ",256]") {
		t.Errorf("3,000 repositories give the matrix %s", batches)
	}

	// One folder stands in for the artifacts that pass between the jobs.
	t.Chdir(r.temp + "/plan")
	r.check(os.WriteFile("repositories", []byte("acme/.github\nacme/gone\nacme/shop\n"), privateFile))
	r.values["strategy.job-total"] = "2"
	for batch, code := range map[string]int{"1": 0, "2": 1} {
		r.values["matrix.batch"] = batch
		r.runNamed("organisation.yml", "audit", "Audit each repository", code)
		r.check(errors.Join(os.CopyFS(".", os.DirFS("reports")), os.RemoveAll("reports")))
	}
	r.runNamed("organisation.yml", "merge", "Fetch the last report", 0)
	r.runNamed("organisation.yml", "merge", "Merge", 0)
	for _, want := range []string{"**Not audited:** `acme/gone`", "acme/.github", "acme/shop"} {
		if !strings.Contains(r.summary, want) {
			t.Errorf("the summary lacks %q:\n%s", want, r.summary)
		}
	}
}
