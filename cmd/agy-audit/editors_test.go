package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// editorRecipe returns the block of docs/editors.md that is in this language.
func editorRecipe(t *testing.T, language string) string {
	t.Helper()
	_, rest, found := strings.Cut(readProjectFile(t, "docs", "editors.md"), "```"+language+"\n")
	if !found {
		t.Fatalf("the page has no %s block", language)
	}
	block, _, _ := strings.Cut(rest, "```")
	return block
}

// neovimSession opens a rule, mends it without saving, and then makes it too large for the budget. It prints the diagnostics of each state.
const neovimSession = `
local function show(step)
  local changed = false
  local set = vim.diagnostic.set
  vim.diagnostic.set = function(...) set(...); changed = true end
  step()
  assert(vim.wait(60000, function() return changed end), "no diagnostics came")
  vim.diagnostic.set = set
  for _, d in ipairs(vim.diagnostic.get(0)) do
    io.stdout:write(("%d:%d %s %s %s\n"):format(d.lnum, d.col, vim.diagnostic.severity[d.severity], d.code, d.message:match("^%S+")))
  end
  io.stdout:write("--\n")
end
local function edit(from, to, lines)
  return function() vim.api.nvim_buf_set_lines(0, from, to, false, lines); vim.cmd("doautocmd TextChanged") end
end
show(function() vim.cmd("edit " .. vim.fn.fnameescape(".agents/rules/my names.md")) end)
show(edit(1, 2, { "trigger: always_on" }))
show(edit(4, 4, vim.fn.readfile("../home/more.txt")))
`

func TestNeovimRecipe(t *testing.T) {
	nvim, err := exec.LookPath("nvim")
	if err != nil {
		t.Skip("Neovim is not installed; .ci/run installs it")
	}
	recipe := editorRecipe(t, "lua")
	w := newWorld(t)
	w.write(".agents/rules/my names.md", ignoredRule)
	w.write(".agents/rules/a.md", alwaysOn+filler("a", 23_000))
	w.write(".agents/rules/b.md", alwaysOn+filler("b", 22_000))
	w.write("~/more.txt", filler("more", 18_000))
	w.write("~/recipe.lua", recipe)
	w.write("~/session.lua", neovimSession)
	w.write(".agy-audit.yaml", "policies: {budget-near: off}\n")
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	editor := exec.CommandContext(ctx, nvim, "--headless", "--noplugin", "-n", "-i", "NONE", "-u", w.path("~/recipe.lua"), //nolint:gosec // The paths are the test's own.
		"-c", "luafile ../home/session.lua", "-c", "quitall!")
	editor.Env = append(gitEnvironment(), "PATH="+os.Getenv("PATH"), "HOME="+w.home, "AGY_AUDIT_HOME="+w.home, "NOW="+testNow.Format(time.RFC3339))
	out, err := editor.CombinedOutput()
	const want = "1:9 ERROR invalid-trigger Antigravity\n--\n--\n0:0 ERROR budget-exceeded a.md:\n--\n"
	if err != nil || string(out) != want {
		t.Errorf("Neovim gave %v and:\n%s\nwant:\n%s", err, out, want)
	}
}

func TestProblemMatcher(t *testing.T) {
	var file struct {
		Tasks []struct {
			Args           []string
			ProblemMatcher struct {
				Pattern struct {
					Regexp                                      string
					File, Line, Column, Severity, Message, Code int
				}
			}
		}
	}
	recipe := editorRecipe(t, "json")
	w := newWorld(t)
	w.check(json.Unmarshal([]byte(recipe), &file))
	w.write(".agents/rules/my [old] names.md", ignoredRule)
	w.write(".agents/rules/empty.md", "")
	w.write("AGENTS.md", "Until 2020-01-01, do not deploy: see [notes](docs/a.md).\n"+filler("long", 30_000))
	task := file.Tasks[0]
	at, pattern := task.ProblemMatcher.Pattern, regexp.MustCompile(task.ProblemMatcher.Pattern.Regexp)
	var got, want []string
	for line := range strings.Lines(w.run(task.Args...).stdout) {
		parts := pattern.FindStringSubmatch(strings.TrimSuffix(line, "\n"))
		if parts == nil {
			t.Fatalf("the pattern does not match %q", line)
		}
		got = append(got, strings.Join([]string{parts[at.File], parts[at.Line], parts[at.Column], parts[at.Severity], parts[at.Code], parts[at.Message]}, "|"))
	}
	for _, f := range w.scan() {
		want = append(want, fmt.Sprintf("%s|%d|%d|%s|%s|%s", f.Path, max(f.Line, 1), max(f.Column, 1), f.Severity, f.Policy, f.Message))
	}
	if len(want) < 3 || !slices.Equal(got, want) {
		t.Errorf("the pattern reads\n%q, want\n%q", got, want)
	}
}
