package main

import (
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"
)

// commandPatterns find the commands in each format of a report.
var commandPatterns = map[string]string{
	"html":     `<kbd>((?:agy-audit|git) [^<]*)</kbd>`,
	"markdown": "`((?:agy-audit|git) [^`]*)`",
	"table":    `(?m)^ +((?:agy-audit|git) .*)$`,
	"json":     `"line": "((?:agy-audit|git) .*)"|\\"((?:agy-audit|git) .*?)\\"`,
}

// faultyProjects makes projects whose reports print every kind of command. Each has a key of its own at the same place.
func (w *world) faultyProjects(names ...string) {
	w.tb.Helper()
	shared := fakeKey("aws", "shared")
	for i, name := range names {
		w.project(name)
		w.write(name+"/AGENTS.md", "Deploy with "+fakeKey("github", name)+"\n")
		w.write(name+"/.agents/rules/typo.md", "---\ntrigger: always\n---\nRound once.\n")
		w.write(name+"/.agents/rules/long.md", "---\ntrigger: always_on\n---\n# One\n\n"+filler(name, 20_000)+"\n# Two\n\n"+filler(name+"2", 8000))
		w.write(name+"/learning_proposal.md", "# Proposal\n")
		w.write(fmt.Sprintf("%s/ops/rotate/tenants%d.sh", name, i), "")
		w.check(commitAll(w.path(name), 3, "Start"))
		w.chatIn(w.path(name), fmt.Sprint("old-", i), 400, fmt.Sprint("try ", i, " ", fakeKey("stripe", name), " or ", shared))
	}
	w.write("~/.gemini/GEMINI.md", "Push with "+fakeKey("slack", "global")+"\n\n## Database\n\nRun `ops/rotate/tenants0.sh` after a change of schema.\n")
}

// printedCommands gives the distinct commands of a report in all its formats, and checks that each format has these verbs.
func (w *world) printedCommands(verbs []string, args ...string) []string {
	w.tb.Helper()
	dir, commands := w.tb.TempDir(), map[string]bool{}
	for format := range commandPatterns {
		args = append(args, "--output", format+"="+filepath.Join(dir, format))
	}
	w.report(append(args, "--verbose")...)
	for format, pattern := range commandPatterns {
		out, err := os.ReadFile(filepath.Join(dir, format))
		w.check(err)
		var found []string
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(out), -1) {
			command := strings.Join(match[1:], "")
			switch format {
			case "html":
				command = html.UnescapeString(command)
			case "json":
				w.check(json.Unmarshal([]byte(`"`+command+`"`), &command))
			}
			found, commands[command] = append(found, command), true
		}
		for _, verb := range verbs {
			if !slices.ContainsFunc(found, func(command string) bool { return strings.HasPrefix(command, verb) }) {
				w.tb.Errorf("%s prints no %q: %q", format, verb, found)
			}
		}
	}
	return slices.Sorted(maps.Keys(commands))
}

// runAsPrinted reads each command as a shell does, and runs it in a folder that is no project.
func (w *world) runAsPrinted(commands []string) {
	w.tb.Helper()
	w.tb.Chdir(w.tb.TempDir())
	for _, command := range commands {
		words, err := shell.Fields(command, os.Getenv)
		w.check(err)
		if words[0] == "git" {
			git := exec.Command("git", words[1:]...) //nolint:gosec // The report under test chooses the arguments.
			git.Env = append(gitEnvironment(), "PATH="+os.Getenv("PATH"))
			if out, err := git.CombinedOutput(); err != nil {
				w.tb.Errorf("%s: %v: %s", command, err, out)
			}
			continue
		}
		result := w.run(words[1:]...)
		if result.code != exitClean || words[1] == "fix" && !strings.Contains(result.stdout, "+trigger: always_on") {
			w.tb.Errorf("%s: exit %d\n%s%s", command, result.code, result.stdout, result.stderr)
		}
	}
}

var everyVerb = []string{"agy-audit dismiss", "agy-audit redact", "agy-audit clean", "agy-audit fix", "agy-audit move", "git"}

func TestEveryCommandOfAReportWorksAsPrinted(t *testing.T) {
	w := newWorld(t)
	w.faultyProjects("~/a/app", "~/b/ann's app")
	commands := w.printedCommands(everyVerb, "--all-workspaces")
	if !slices.ContainsFunc(commands, func(command string) bool { return strings.Contains(command, "move ~/.gemini/GEMINI.md") }) {
		t.Errorf("no global text is moved: %q", commands)
	}
	w.runAsPrinted(commands)
	if r := w.report("--all-workspaces"); len(r.Secrets) > 0 {
		t.Errorf("these were not dismissed: %+v", r.Secrets)
	}
}

func TestCommandsOfMergedReportsFindAnotherHome(t *testing.T) {
	w := newWorld(t)
	w.faultyProjects("~/shop", "../outside")
	t.Setenv("AGY_AUDIT_HOME", "")
	for _, name := range []string{"HOME", "USERPROFILE"} {
		t.Setenv(name, t.TempDir())
	}
	args := []string{"--from"}
	for i, name := range []string{"~/shop", "../outside"} {
		args = append(args, filepath.Join(t.TempDir(), fmt.Sprint(i, ".json")))
		w.report(w.path(name), "--home", w.home, "--output", "json="+args[i+1])
	}
	w.runAsPrinted(w.printedCommands(everyVerb, args...))
	if r := w.report("--all-workspaces", "--home", w.home); len(r.Secrets) > 0 {
		t.Errorf("these were not dismissed: %+v", r.Secrets)
	}
	w.runAsPrinted(w.printedCommands([]string{"agy-audit redact --dismissed --home"}, "--home", w.home, "--scope", "history"))
}
