package audit

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"agy-audit/cmd/agy-audit/internal/config"
)

const (
	brokenRule = "---\ndescription: Style\n---\nBe brief.\n"
	mendedRule = "---\ntrigger: always_on\n---\nBe brief.\n"
)

// listingPolicy has a finding for each file that it can see.
func listingPolicy(id string) string {
	return fmt.Sprintf(`# METADATA
# title: Lists files
# custom: {severity: note}
package agy.policies[%q]

findings contains {"path": "AGENTS.md", "message": file.path} if some file in input.files
`, id)
}

// setUp writes files below a scratch folder, in which "home" is the home.
func setUp(tb testing.TB, files map[string]string) (dir string, engine *Engine, request config.Request) {
	tb.Helper()
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	for name, content := range files {
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(content), 0o600))
	}
	if err != nil {
		tb.Fatal(err)
	}
	engine = New(Host{Now: time.Now})
	tb.Cleanup(engine.Close)
	return dir, engine, config.Request{Flags: config.Flags{"home": {filepath.Join(dir, "home")}}}
}

func open(t *testing.T, engine *Engine, path string, request config.Request) *Target {
	t.Helper()
	target, err := engine.Open(path, request)
	if err != nil {
		t.Fatal(err)
	}
	return target
}

// found gives each active finding as "policy path", or for a custom policy as "policy message".
func found(t *testing.T, target *Target) (lines []string) {
	t.Helper()
	result, err := target.Audit(t.Context())
	if err != nil {
		t.Error(err)
		return nil
	}
	for _, f := range result.Outcome.Active {
		if strings.HasSuffix(f.Policy, "-lister") {
			f.Path = f.Message
		}
		lines = append(lines, f.Policy+" "+f.Path)
	}
	slices.Sort(lines)
	return lines
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOneTargetIsAuditedWithManyDraftsAtOnce(t *testing.T) {
	dir, engine, request := setUp(t, map[string]string{"shop/.agents/rules/style.md": brokenRule})
	target := open(t, engine, filepath.Join(dir, "shop"), request)
	var audits sync.WaitGroup
	for _, trial := range []struct {
		name  string
		draft []byte
		want  []string
	}{
		{"style.md", []byte(mendedRule), nil},
		{"style.md", nil, nil},
		{"new.md", []byte("Wrap errors.\n"), []string{"missing-trigger .agents/rules/new.md", "missing-trigger .agents/rules/style.md"}},
	} {
		after := *target
		after.Options.Drafts = map[string][]byte{filepath.Join(target.Root, ".agents", "rules", trial.name): trial.draft}
		audits.Go(func() { expect(t, found(t, &after), trial.want...) })
	}
	audits.Wait()
	expect(t, found(t, target), "missing-trigger .agents/rules/style.md")
}

func TestOneTargetIsAuditedBeforeAndAfter(t *testing.T) {
	dir, engine, request := setUp(t, map[string]string{"shop/.agents/rules/style.md": brokenRule})
	shop := filepath.Join(dir, "shop")
	for _, args := range []string{"init --quiet --template=", "add --all", "-c user.name=Test -c user.email=test@example.com commit --quiet --message=Start"} {
		git := exec.Command("git", strings.Fields(args)...) //nolint:gosec // The arguments are those above.
		git.Dir, git.Env = shop, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	if err := os.WriteFile(filepath.Join(shop, ".agents", "rules", "style.md"), []byte(mendedRule), 0o600); err != nil {
		t.Fatal(err)
	}
	target := open(t, engine, shop, request)
	expect(t, found(t, target))
	target.Options.Commit = "HEAD"
	expect(t, found(t, target), "missing-trigger .agents/rules/style.md")
}

func TestARepositorysPoliciesSeeItAloneAndCanBeLeftOut(t *testing.T) {
	dir, engine, request := setUp(t, map[string]string{
		"home/.gemini/GEMINI.md":      "Answer in English.\n",
		"shop/AGENTS.md":              "Wrap errors.\n",
		"shop/.agents/rules/style.md": brokenRule,
		"shop/rego/policy.rego":       listingPolicy("repo-lister"),
		"shop/.agy-audit.yaml": `policy: rego
policies: {repo-lister: warning, missing-trigger: off}
waivers: [{policy: repo-lister, path: other.md, reason: Kept}]`,
	})
	shop := filepath.Join(dir, "shop")
	expect(t, found(t, open(t, engine, shop, request)), "repo-lister .agents/rules/style.md", "repo-lister AGENTS.md")

	// They are not even read, while the rest of the config holds.
	if err := os.WriteFile(filepath.Join(shop, "rego", "policy.rego"), []byte("not Rego"), 0o600); err != nil {
		t.Fatal(err)
	}
	request.WithoutRepoPolicies = true
	expect(t, found(t, open(t, engine, shop, request)))
}

func TestTheUsersPoliciesAreLoadedOnceForAllWorkspaces(t *testing.T) {
	dir, engine, request := setUp(t, map[string]string{
		"mine/policy.rego": listingPolicy("user-lister"), "a/AGENTS.md": "Wrap errors.\n", "b/GEMINI.md": "Be brief.\n",
	})
	request.Flags["policy"] = []string{filepath.Join(dir, "mine")}
	expect(t, found(t, open(t, engine, filepath.Join(dir, "a"), request)), "user-lister AGENTS.md")
	if err := os.Remove(filepath.Join(dir, "mine", "policy.rego")); err != nil {
		t.Fatal(err)
	}
	expect(t, found(t, open(t, engine, filepath.Join(dir, "b"), request)), "user-lister GEMINI.md")
}

// manyWorkspaces is a home with global skills, whose conversations each name a small project.
func manyWorkspaces(tb testing.TB, projects, skills int) (*Engine, config.Request) {
	tb.Helper()
	files := map[string]string{}
	for i := range projects {
		files[fmt.Sprintf("home/p%d/.agents/rules/style.md", i)] = brokenRule
	}
	for i := range skills {
		skill := fmt.Appendf(nil, "---\nname: s%d\ndescription: Use for s%[1]d.\n---\n", i)
		for line := range 60 {
			skill = fmt.Appendf(skill, "- Always use w%dx%d with a%[2]dy%[1]d, b%[1]dz%[2]d and c%[2]dv%[1]d for each task of that kind.\n", i, line)
		}
		files[fmt.Sprintf("home/.gemini/config/skills/s%d/SKILL.md", i)] = string(skill)
	}
	files["home/.claude/projects/-p/notes.txt"] = ""
	dir, engine, request := setUp(tb, files)
	for i := range projects {
		line := fmt.Sprintf(`{"type":"user","cwd":%q,"message":{"role":"user","content":"hi"}}`+"\n", filepath.Join(dir, "home", fmt.Sprint("p", i)))
		name := fmt.Sprintf("home/.claude/projects/-p/%08d-1111-4222-8333-444455556666.jsonl", i)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(line), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	tb.Chdir(dir)
	return engine, request
}

func TestAllWorkspacesTakesItsScopesFromTheSettings(t *testing.T) {
	engine, request := manyWorkspaces(t, 2, 0)
	check := func() {
		t.Helper()
		report, err := engine.AllWorkspaces(t.Context(), request, "")
		if err != nil {
			t.Fatal(err)
		}
		if len(report.Repositories) != 2 || report.Home != nil {
			t.Errorf("got %d repositories and the home %+v, want 2 and none", len(report.Repositories), report.Home)
		}
	}
	t.Setenv("AGY_AUDIT_SCOPE", "workspace")
	check()
	t.Setenv("AGY_AUDIT_SCOPE", "history")
	request.Flags["scope"] = []string{"Workspace"}
	check()
}

// A global file is judged again only where a project has another agent read it.
func TestAllWorkspacesJudgesEachViewOfAGlobalFile(t *testing.T) {
	const skill = "---\nname: Ship It\n---\nTag it.\n"
	dir, engine, request := setUp(t, map[string]string{
		"home/.gemini/config/skills/ship/SKILL.md": skill, "home/.agents/skills/tag/SKILL.md": skill,
		"shop/.codex/config.toml": "", "shop/.agents/skills/own/SKILL.md": skill,
	})
	shop := filepath.Join(dir, "shop")
	report, err := engine.AllWorkspaces(t.Context(), request, shop)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range report.Findings {
		got = append(got, f.Policy+" "+f.Path)
	}
	slices.Sort(got)
	expect(t, got, found(t, open(t, engine, shop, request))...)
	for _, path := range []string{"~/.gemini/config/skills/ship", "~/.agents/skills/tag", ".agents/skills/own"} {
		if !slices.Contains(got, "skill-metadata "+path+"/SKILL.md") {
			t.Errorf("%s was not judged: %q", path, got)
		}
	}
}

func BenchmarkAllWorkspaces(b *testing.B) {
	engine, request := manyWorkspaces(b, 20, 100)
	for b.Loop() {
		if _, err := engine.AllWorkspaces(b.Context(), request, ""); err != nil {
			b.Fatal(err)
		}
	}
}
