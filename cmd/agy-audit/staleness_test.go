package main

import (
	"crypto/sha1" //nolint:gosec // It is how git names an object.
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func (w *world) gitIn(dir string, args ...string) {
	w.tb.Helper()
	w.check(runGit(dir, testNow, args...))
}

// staleWorld has an AGENTS.md whose line names a file that a later commit renamed.
func staleWorld(tb testing.TB) *world {
	tb.Helper()
	w := newWorld(tb)
	w.write("AGENTS.md", "Follow `docs/gates.md`.\n")
	w.write("docs/gates.md", filler("gates", 800))
	w.commit(40)
	w.write("AGENTS.md", "Follow `docs/gates.md`.\n\nBe brief.\n")
	w.gitIn(w.repo, "mv", "docs/gates.md", "docs/merging.md")
	w.write("docs/merging.md", filler("gates", 880))
	w.commit(20)
	return w
}

func (w *world) wantStaleness(dir, evidence string, want ...string) {
	w.tb.Helper()
	result := w.run("scan", dir, "--format", "json")
	findings, err := decodeFindings(result.stdout)
	w.check(err)
	if got := findingLines(findings); !slices.Equal(got, want) || !strings.Contains(result.stdout, evidence) {
		w.tb.Errorf("want %q and %q in:\n%s", want, evidence, result.stdout)
	}
}

func TestStalenessUsesTheEvidenceThatIsLeft(t *testing.T) {
	const proven, guessed = "error stale-path AGENTS.md:1", "warning broken-path AGENTS.md:1"
	w := staleWorld(t)
	w.gitIn(w.repo, "config", "uploadpack.allowFilter", "true")
	clone := func(option string) string {
		dir := filepath.Join(t.TempDir(), "clone")
		w.gitIn(w.repo, "clone", option, "file://"+filepath.ToSlash(w.repo), dir)
		return dir
	}
	w.wantStaleness(w.repo, "docs/merging.md", proven)
	w.wantStaleness(clone("--depth=1"), "fetch-depth: 0", guessed)
	w.wantStaleness(clone("--filter=blob:none"), "partial-clone", guessed)
	w.wantStaleness(clone("--filter=tree:0"), "partial-clone", guessed)

	linked := filepath.Join(t.TempDir(), "linked")
	w.gitIn(w.repo, "worktree", "add", linked)
	w.wantStaleness(linked, "docs/merging.md", proven)

	w.check(os.RemoveAll(filepath.Join(w.repo, ".git")))
	w.wantStaleness(w.repo, "no-git", guessed)
	w.wantStaleness(linked, "Git cannot read", guessed)
	w.gitIn(w.repo, "init")
	w.wantStaleness(w.repo, "no-commits", guessed)
	t.Setenv("PATH", t.TempDir())
	w.wantStaleness(w.repo, "Install git", guessed)
}

func TestDamageIsNotTakenForAnEmptyOrPartialRepository(t *testing.T) {
	const proven, guessed = "error stale-path AGENTS.md:1", "warning broken-path AGENTS.md:1"
	w := staleWorld(t)
	w.gitIn(w.repo, "branch", "--move", "main")
	w.write(".git/refs/heads/other", "nonsense\n")
	w.wantStaleness(w.repo, "repository is damaged", proven)
	w.check(os.Remove(w.path(".git/refs/heads/other")))

	lost := fmt.Sprintf("%x", sha1.Sum([]byte("blob 24\x00Follow `docs/gates.md`.\n"))) //nolint:gosec // It is how git names an object.
	w.check(os.Remove(w.path(".git/objects/" + lost[:2] + "/" + lost[2:])))
	w.wantStaleness(w.repo, "damaged-repository", guessed)

	w.write(".git/refs/heads/main", "")
	w.wantStaleness(w.repo, "damaged-repository", guessed)
}

func TestALineOfEndlessNamesIsCheckedInPart(t *testing.T) {
	w := newWorld(t)
	w.write("package.json", `{"dependencies": {"react": "19.0.0"}}`)
	w.write(".agents/skills/ui/SKILL.md", "---\nname: ui\ndescription: Use for the UI.\n---\n"+strings.Repeat("React 19 ", 2001))
	if result := w.run("facts"); !strings.Contains(result.stdout, "package managers were checked up to line 5") {
		t.Errorf("no gap in:\n%s", result.stdout)
	}
}

func TestFilesOffTheDiskOnPurposeAreNotStale(t *testing.T) {
	w := newWorld(t)
	w.write("AGENTS.md", "Read `docs/gates.md` and [the library](lib/ui/README.md), then run `npm run e2e`.\n")
	w.write("docs/gates.md", "Two approvals.\n")
	w.write("package.json", "{}")
	w.write("web/package.json", `{"scripts": {"e2e": "true"}}`)
	w.gitIn(w.repo, "add", "--all")
	w.gitIn(w.repo, "update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",lib/ui")
	w.gitIn(w.repo, "commit", "--message", "Start")
	w.gitIn(w.repo, "sparse-checkout", "set", "--cone", "lib")
	w.wantStaleness(w.repo, "")
}

func TestHomeNotesAreCheckedAgainstTheirProject(t *testing.T) {
	w := staleWorld(t)
	w.write("AGENTS.md", "Be brief.\n")
	const item = "~/.gemini/antigravity/knowledge/merging/"
	cited := filepath.ToSlash(w.path("docs/gates.md"))
	w.write(item+"metadata.json", fmt.Sprintf(`{"references": [{"type": "file", "value": %q}, {"type": "file", "value": %q}]}`,
		cited, filepath.ToSlash(w.path("~/gone/src/a.go"))))
	w.write(item+"artifacts/overview.md", "The gates are in `"+cited+"`; the route is `/api/gates.json`.\n")
	w.check(setDates(w.path(item+"artifacts"), daysAgo(30)))
	w.wantStaleness(w.repo, "project-gone", "warning stale-path "+item+"artifacts/overview.md:1", "warning stale-path "+item+"metadata.json:1")
}

func TestHomeNotesMayNameTheirNeighbours(t *testing.T) {
	w := staleWorld(t)
	w.write("AGENTS.md", "Be brief.\n")
	const item = "~/.gemini/antigravity/knowledge/merging/"
	w.write(item+"metadata.json", fmt.Sprintf(`{"references": [{"type": "file", "value": %q}]}`, filepath.ToSlash(w.path("AGENTS.md"))))
	w.write(item+"artifacts/more.md", "Plans go to `docs/plans.md`.\n")
	w.write(item+"artifacts/overview.md", "See [more](more.md).\nSee [less](less.md).\nThe gates are in `docs/gates.md`.\n")
	w.check(setDates(w.path(item+"artifacts"), daysAgo(30)))
	w.wantStaleness(w.repo, "neither beside this file",
		"warning broken-path "+item+"artifacts/overview.md:2", "warning stale-path "+item+"artifacts/overview.md:3")
}

// shellProgram writes a script for git to run, which Windows cannot.
func (w *world) shellProgram(name, body string) string {
	w.tb.Helper()
	if runtime.GOOS == "windows" {
		w.tb.Skip("needs a shell")
	}
	file := filepath.Join(w.tb.TempDir(), name)
	w.check(os.WriteFile(file, []byte("#!/bin/sh\n"+body+"\n"), 0o700)) //nolint:gosec // It is to be run.
	return file
}

func TestStalenessRunsNothingThatARepositoryNames(t *testing.T) {
	w := staleWorld(t)
	mark := filepath.Join(t.TempDir(), "ran")
	program := w.shellProgram("mark", "echo ran >> "+mark)
	w.write(".gitattributes", "* filter=mark diff=mark\n")
	w.write("AGENTS.md", "Follow `docs/gates.md`.\n\nAn edit that is not committed.\n")
	w.gitIn(w.repo, "mv", "docs/merging.md", "docs/staged.md")
	for _, key := range []string{
		"filter.mark.clean", "filter.mark.smudge", "diff.mark.textconv", "diff.mark.command", "diff.external",
		"core.fsmonitor", "core.pager", "pager.log", "gpg.program", "remote.origin.uploadpack",
	} {
		w.gitIn(w.repo, "config", key, program)
	}
	w.gitIn(w.repo, "config", "log.showSignature", "true")

	w.wantStaleness(w.repo, "docs/staged.md", "error stale-path AGENTS.md:1")
	if _, err := os.Stat(mark); err == nil {
		t.Fatal("the scan ran a program that the repository names")
	}
	_ = runGit(w.repo, testNow, "blame", "AGENTS.md") // Only what it runs matters.
	if _, err := os.Stat(mark); err != nil {
		t.Fatal("plain git ran nothing either, so the test proves nothing")
	}
}

func TestGitCallsDoNotGrowWithFilesOrReferences(t *testing.T) {
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	calls := func(rules int) int {
		w := newWorld(t)
		var scripts, libraries []string
		for i := range rules {
			w.write(fmt.Sprintf(".agents/rules/r%d.md", i),
				fmt.Sprintf("---\ntrigger: always_on\n---\nRead `docs/%d.md`, run `npm run job%[1]d`, and use `lib%[1]d`.\n"+
					"Call `startJob%[1]d()` on `redis:%[1]d.2`, for each of `jobs/%[1]d/*.js`.\n", i))
			scripts, libraries = append(scripts, fmt.Sprintf(`"job%d": "true"`, i)), append(libraries, fmt.Sprintf(`"lib%d": "1"`, i))
			w.write(fmt.Sprintf("docs/%d.md", i), filler(fmt.Sprint(i), 160))
			w.write(fmt.Sprintf("jobs/%d/main.js", i), fmt.Sprintf("function startJob%d() {}\n", i))
			w.write(fmt.Sprintf("jobs/%d/compose.yml", i), fmt.Sprintf("image: redis:%d.2\n", i))
		}
		w.write("package.json", fmt.Sprintf(`{"scripts": {%s}, "dependencies": {%s}}`, strings.Join(scripts, ","), strings.Join(libraries, ",")))
		w.commit(30)
		w.write("package.json", "{}")
		for i := range rules {
			w.gitIn(w.repo, "mv", fmt.Sprintf("docs/%d.md", i), fmt.Sprintf("docs/page%d.md", i))
			w.gitIn(w.repo, "rm", fmt.Sprintf("jobs/%d/main.js", i))
			w.write(fmt.Sprintf("jobs/%d/compose.yml", i), "image: redis:9.0\n")
			w.commit(20)
		}
		log, path := filepath.Join(t.TempDir(), "calls"), os.Getenv("PATH")
		t.Setenv("PATH", filepath.Dir(w.shellProgram("git", "echo >> "+log+"\nexec "+git+` "$@"`)))
		defer t.Setenv("PATH", path)
		if found := len(w.scan()); found != 2*rules {
			t.Fatalf("%d findings for %d stale rules", found, rules)
		}
		lines, err := os.ReadFile(log)
		w.check(err)
		return len(lines)
	}
	const mostCalls = 12
	if few, many := calls(1), calls(8); few != many || many > mostCalls {
		t.Errorf("1 rule takes %d git calls, and 8 take %d; want the same, and at most %d", few, many, mostCalls)
	}
}
