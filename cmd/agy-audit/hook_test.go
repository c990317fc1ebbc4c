package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"

	"github.com/tidwall/gjson"

	"agy-audit/cmd/agy-audit/internal/hook"
	"agy-audit/scanner"
)

const ruleWithoutTrigger = "Keep handlers small.\n"

type arguments = map[string]any

// askHook runs the hook, which must exit with 0 and leave stderr alone, and returns its answer.
func (w *world) askHook(ctx context.Context, stdin io.Reader, args ...string) string {
	w.tb.Helper()
	var stdout, stderr strings.Builder
	root := newRootCommand(&app{stdout: &stdout, stderr: &stderr, now: func() time.Time { return testNow }})
	root.SetIn(stdin)
	root.SetArgs(append([]string{"hook", "run"}, args...))
	if err := root.ExecuteContext(ctx); err != nil || stderr.Len() > 0 {
		w.tb.Fatalf("%q: %v, stderr %q", args, err, stderr.String())
	}
	return stdout.String()
}

func (w *world) hookInput(agent, tool string, args any, prompt string) string {
	input := arguments{"session_id": "one", "cwd": w.repo, "tool_name": tool, "tool_input": args, "prompt": prompt}
	switch agent {
	case "antigravity":
		input = arguments{"conversationId": "one", "workspacePaths": []string{w.repo}, "toolCall": arguments{"name": tool, "args": args}, "lastUserInput": prompt}
	case "copilot":
		input = arguments{"sessionId": "one", "cwd": w.repo, "toolName": tool, "toolArgs": args, "prompt": prompt}
	}
	encoded, err := json.Marshal(input)
	w.check(err)
	return string(encoded)
}

func (w *world) beforeWrite(agent, tool string, args any) string {
	w.tb.Helper()
	return w.askHook(w.tb.Context(), strings.NewReader(w.hookInput(agent, tool, args, "")), "--agent", agent, "--event", "write")
}

func (w *world) onEvent(agent, event, prompt string) string {
	w.tb.Helper()
	return w.askHook(w.tb.Context(), strings.NewReader(w.hookInput(agent, "", nil, prompt)), "--agent", agent, "--event", event)
}

func (w *world) claudeWrites(name, content string) string {
	w.tb.Helper()
	return w.beforeWrite("claude", "Write", arguments{"file_path": w.path(name), "content": content})
}

func (w *world) codexPatches(patch string) string {
	w.tb.Helper()
	return w.beforeWrite("codex", "apply_patch", arguments{"command": "*** Begin Patch\n" + patch + "*** End Patch\n"})
}

// newHookWorld has a sound rule, which also shows Antigravity to be in use.
func newHookWorld(tb testing.TB) *world {
	tb.Helper()
	w := newWorld(tb)
	w.write(".agents/rules/style.md", "---\ntrigger: always_on\n---\nUse tabs.\n")
	return w
}

func TestHookKnowsEveryWriteTool(t *testing.T) {
	w := newHookWorld(t)
	rule, old := w.path(".agents/rules/style.md"), "trigger: always_on"
	const claudeDenial = "hookSpecificOutput.permissionDecision"
	for trigger, denied := range map[string]bool{"trigger: sometimes": true, "trigger: manual": false} {
		whole := "---\n" + trigger + "\n---\nUse tabs.\n"
		patch := "*** Begin Patch\n*** Update File: .agents/rules/style.md\n@@\n-" + old + "\n+" + trigger + "\n*** End Patch"
		for _, c := range []struct {
			agent, tool, decision string
			args                  any
		}{
			{"antigravity", "write_to_file", "decision", arguments{"TargetFile": rule, "CodeContent": whole}},
			{"antigravity", "replace_file_content", "decision", arguments{"TargetFile": rule, "TargetContent": old, "ReplacementContent": trigger}},
			{"antigravity", "multi_replace_file_content", "decision", arguments{"TargetFile": rule, "ReplacementChunks": []arguments{
				{"TargetContent": "tabs", "ReplacementContent": "spaces"}, {"TargetContent": old, "ReplacementContent": trigger},
			}}},
			{"antigravity", "write_file", "decision", arguments{"path": rule, "CONTENT": whole, "Overwrite": true}},
			{"antigravity", "edit_file", "decision", arguments{"Path": rule, "Target": old, "Replacement": trigger}},
			{"claude", "Write", claudeDenial, arguments{"file_path": rule, "content": whole}},
			{"claude", "Edit", claudeDenial, arguments{"file_path": rule, "old_string": old, "new_string": trigger}},
			{"codex", "apply_patch", claudeDenial, arguments{"command": patch}},
			{"gemini", "write_file", "decision", arguments{"file_path": ".agents/rules/style.md", "content": whole}},
			{"gemini", "replace", "decision", arguments{"file_path": rule, "old_string": old, "new_string": trigger}},
			{"copilot", "create", "permissionDecision", arguments{"path": rule, "file_text": whole}},
			{"copilot", "edit", "permissionDecision", fmt.Sprintf(`{"path": %q, "old_str": %q, "new_str": %q}`, rule, old, trigger)},
			{"copilot", "apply_patch", "permissionDecision", patch},
		} {
			got := w.beforeWrite(c.agent, c.tool, c.args)
			isDenial := gjson.Get(got, c.decision).Str == "deny" && strings.Contains(got, ".agents/rules/style.md:2 [invalid-trigger]")
			if denied && !isDenial || !denied && got != "" {
				t.Errorf("%s %s with %q: %s", c.agent, c.tool, trigger, got)
			}
		}
	}
	if got := w.beforeWrite("antigravity", "write_file", arguments{"Path": rule, "Content": ruleWithoutTrigger, "Append": true}); got != "" {
		t.Errorf("appending keeps the header, and gave %s", got)
	}
}

func TestHookDeniesOnlyWhatAnEditAdds(t *testing.T) {
	w, key := newHookWorld(t), fakeKey("github", "hook")
	w.write(".agents/rules/old.md", ruleWithoutTrigger)
	w.write("CLAUDE.md", "Read @docs/style.md first.\n")
	w.write("docs/style.md", "Be brief.\n")
	w.write("AGENTS.md", "Deploy with "+key+" today.\n")
	w.write(".agy-audit.yaml", "exclude: [.agents/rules/draft-*]\npolicy: [checks]\n")
	w.write("checks/broken.rego", "no policy at all")
	w.commit(1)
	const proposal = "# Learning proposal\n\nCreate `.agents/rules/db.md`:\n\n```markdown\n%sUse transactions.\n```\n"
	other := fakeKey("github", "other")
	for name, c := range map[string]struct{ got, policy string }{
		"a new fault":                 {w.claudeWrites(".agents/rules/new.md", "Name things well.\n"), "missing-trigger"},
		"a global rule":               {w.claudeWrites("~/.gemini/config/rules/new.md", "Name things well.\n"), "missing-trigger"},
		"a second key":                {w.claudeWrites("AGENTS.md", "Deploy with "+key+" today.\nOr use "+other+" instead.\n"), "secret-in-memory"},
		"a key in an included file":   {w.claudeWrites("docs/style.md", "Use "+other+" here.\n"), "secret-in-memory"},
		"broken config":               {w.claudeWrites(".claude/settings.json", `{"hooks": `), "broken-config"},
		"a key in a proposal":         {w.claudeWrites("~/.gemini/antigravity/brain/one/learning_proposal.md", "Use "+other+" here.\n"), "secret-in-proposal"},
		"a deleted include":           {w.codexPatches("*** Delete File: docs/style.md\n"), "broken-include"},
		"the second file of a patch":  {w.codexPatches("*** Add File: .agents/rules/a.md\n+---\n+trigger: manual\n+---\n+One.\n*** Add File: .agents/rules/b.md\n+Two.\n"), "missing-trigger"},
		"an old fault":                {got: w.claudeWrites(".agents/rules/old.md", "Name things well.\n"+ruleWithoutTrigger)},
		"an old fault, renamed":       {got: w.codexPatches("*** Update File: .agents/rules/old.md\n*** Move to: .agents/rules/older.md\n@@\n " + ruleWithoutTrigger)},
		"deleting what is not there":  {got: w.codexPatches("*** Delete File: .agents/rules/absent.md\n")},
		"an old key":                  {got: w.claudeWrites("AGENTS.md", "Be kind.\nDeploy with "+key+" today.\n")},
		"a committed key, taken out":  {got: w.claudeWrites("AGENTS.md", "Deploy with $TOKEN today.\n")},
		"an include made with it":     {got: w.codexPatches("*** Add File: docs/new.md\n+Test it.\n*** Update File: CLAUDE.md\n@@\n+Then @docs/new.md too.\n")},
		"an excluded rule":            {got: w.claudeWrites(".agents/rules/draft-api.md", "Name things well.\n")},
		"source code":                 {got: w.claudeWrites("src/deploy.js", "const token = '"+other+"'\n")},
		"a plan in the agent's home":  {got: w.claudeWrites("~/.claude/plans/plan.md", "Use "+other+" here.\n")},
		"a sound proposal":            {got: w.claudeWrites("~/.gemini/antigravity/brain/one/learning_proposal.md", fmt.Sprintf(proposal, "---\ntrigger: always_on\n---\n"))},
		"an edit that the tool fails": {got: w.beforeWrite("claude", "Edit", arguments{"file_path": w.path("CLAUDE.md"), "old_string": "absent", "new_string": other})},
	} {
		isDenial := strings.Contains(c.got, `"deny"`) && strings.Contains(c.got, "["+c.policy+"]")
		if c.policy == "" && c.got != "" || c.policy != "" && !isDenial || strings.Contains(c.got, key[4:12]) || strings.Contains(c.got, other[4:12]) {
			t.Errorf("%s: got %q, want %q", name, c.got, c.policy)
		}
	}
	if got := w.claudeWrites("~/.gemini/antigravity/brain/one/learning_proposal.md", fmt.Sprintf(proposal, "")); !strings.Contains(got, "[proposal-would-fail]") {
		t.Errorf("a proposal of a rule that will not load gave %q", got)
	}
}

func TestHookSeesWhatAnEditDoesToOtherFiles(t *testing.T) {
	w := newHookWorld(t)
	w.write("~/.codex/config.toml", "project_doc_max_bytes = 2000\n")
	w.write("AGENTS.md", "Be brief.\n")
	w.write("api/AGENTS.md", filler("api", 1000))
	if got := w.claudeWrites("AGENTS.md", filler("root", 1500)); !strings.Contains(got, "api/AGENTS.md") {
		t.Errorf("got %q", got)
	}
}

func TestHookFollowsLinks(t *testing.T) {
	w, key := newHookWorld(t), fakeKey("github", "link")
	w.write("docs/guide.md", "Be brief.\n")
	w.write("~/dotfiles/claude/CLAUDE.md", "Be kind.\n")
	if err := errors.Join(os.Symlink("docs/guide.md", w.path("AGENTS.md")), os.Symlink("dotfiles/claude", w.path("~/.claude"))); err != nil {
		t.Skip(err)
	}
	for _, name := range []string{"AGENTS.md", "docs/guide.md", "~/.claude/CLAUDE.md", "~/.claude/rules/new.md", "~/dotfiles/claude/rules/new.md"} {
		if got := w.claudeWrites(name, "Deploy with "+key+"\n"); !strings.Contains(got, "[secret-in-memory]") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestHookLetsAProjectOverItsBudgetBeMended(t *testing.T) {
	w := newHookWorld(t)
	rule := func(name string, size int) string { return alwaysOn + filler(name, size) }
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		w.write(".agents/rules/"+name+".md", rule(name, 14_000))
	}
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		if got := w.claudeWrites(".agents/rules/"+name+".md", rule(name, 13_900)); got != "" {
			t.Errorf("shortening %s gave %s", name, got)
		}
	}
	if got := w.claudeWrites(".agents/rules/style.md", rule("style", 100)); !strings.Contains(got, "[budget-exceeded]") || strings.Contains(got, `"deny"`) {
		t.Errorf("a line more in a rule that loads gave %s", got)
	}
	if got := w.claudeWrites(".agents/rules/e.md", rule("e", 15_000)); !strings.Contains(got, `again:\n- .agents/rules/e.md [budget-exceeded]`) {
		t.Errorf("text that will not load gave %s", got)
	}
}

func TestHookPassesWarningsOnWhereTheAgentTakesThem(t *testing.T) {
	w := newHookWorld(t)
	rule, text := w.path(".agents/rules/notes.md"), "---\ntrigger: glob\nglobs: \"web/*.vue\"\n---\nKeep components small.\n"
	expect := func(got, field string) {
		t.Helper()
		if !strings.Contains(gjson.Get(got, field).Str, "[unmatched-glob]") || strings.Contains(got, "ecision") {
			t.Errorf("%s: got %q", field, got)
		}
	}
	expect(w.claudeWrites(".agents/rules/notes.md", text), "hookSpecificOutput.additionalContext")
	expect(w.beforeWrite("copilot", "create", arguments{"path": rule, "file_text": text}), "additionalContext")
	for _, c := range []struct{ agent, event, field string }{
		{"gemini", "feedback", "hookSpecificOutput.additionalContext"},
		{"antigravity", "feedback", "injectSteps.0.systemMessage.systemMessage"},
		{"antigravity", "prompt", "injectSteps.0.systemMessage.systemMessage"},
	} {
		early := w.beforeWrite(c.agent, "write_file", arguments{"file_path": rule, "path": rule, "content": text})
		elsewhere := w.askHook(t.Context(), strings.NewReader(`{"session_id": "two", "conversationId": "two"}`), "--agent", c.agent, "--event", c.event)
		expect(w.onEvent(c.agent, c.event, "go on"), c.field)
		if again := w.onEvent(c.agent, c.event, "go on"); early+elsewhere+again != "" {
			t.Errorf("%s was also told %q, %q and %q", c.agent, early, elsewhere, again)
		}
	}
}

func TestHookStopsAPromptWithAKey(t *testing.T) {
	w, key := newHookWorld(t), fakeKey("github", "prompt")
	for agent, stop := range map[string]string{
		"antigravity": `"terminationBehavior":"terminate"`, "claude": `"suppressOriginalPrompt":true`,
		"codex": `"decision":"block"`, "gemini": `"decision":"deny"`, "copilot": `"decision":"block"`,
	} {
		got := w.onEvent(agent, "prompt", "deploy with "+key)
		for _, want := range []string{stop, "GitHub token", "add agy-audit:allow", "may still have saved it in ~/."} {
			if !strings.Contains(got, want) || strings.Contains(got, key[4:10]) {
				t.Errorf("%s: got %q, want %s and no key", agent, got, want)
			}
		}
	}
	w.write("AGENTS.md", "Deploy with "+key+"\n")
	if got := w.run("dismiss", w.scan()[0].Fingerprint, "--reason", "rotated"); got.code != exitClean {
		t.Fatal(got)
	}
	for _, prompt := range []string{
		"mend the build", "deploy with " + key, fakeKey("github", "other") + " agy-audit:allow",
		`api_key = "` + key[4:] + `"`, "postgres://app:" + key[4:20] + "@db.internal/app",
	} {
		if got := w.onEvent("claude", "prompt", prompt); got != "" {
			t.Errorf("%q gave %q", prompt, got)
		}
	}
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("a fault of ours") }

func TestHookNeverGetsInTheWay(t *testing.T) {
	w := newHookWorld(t)
	flags := []string{"--agent", "claude", "--event", "write"}
	input := func(content string) string {
		return w.hookInput("claude", "Write", arguments{"file_path": w.path(".agents/rules/new.md"), "content": content}, "")
	}
	denied := input(ruleWithoutTrigger)
	if w.askHook(t.Context(), strings.NewReader(denied), flags...) == "" {
		t.Fatal("the input that the other cases spoil is not denied")
	}
	stalled, unblock := io.Pipe()
	defer unblock.Close()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	huge := strings.NewReader(strings.Replace(denied, "Keep", strings.Repeat("Keep ", 10<<20), 1))
	answers := map[string]string{
		"empty":          w.askHook(t.Context(), strings.NewReader(""), flags...),
		"torn":           w.askHook(t.Context(), strings.NewReader(denied[:len(denied)-1]), flags...),
		"50 MB":          w.askHook(t.Context(), huge, flags...),
		"deep":           w.askHook(t.Context(), strings.NewReader(strings.Repeat("[", 8<<20)), flags...),
		"a failed read":  w.askHook(t.Context(), iotest.ErrReader(io.ErrClosedPipe), flags...),
		"a panic":        w.askHook(t.Context(), panicking{}, flags...),
		"out of time":    w.askHook(ended, stalled, flags...),
		"no flags":       w.askHook(t.Context(), strings.NewReader(denied)),
		"a strange flag": w.askHook(t.Context(), strings.NewReader(denied), append(flags, "--loud")...),
		"a strange name": w.askHook(t.Context(), strings.NewReader(denied), "--agent", "nobody", "--event", "write"),
	}
	for _, file := range []string{".agy-audit.yaml", "~/.config/agy-audit/config.yaml"} {
		w.write(file, "policies: [")
		answers[file] = w.askHook(t.Context(), strings.NewReader(denied), flags...)
	}
	for name, got := range answers {
		if got != "" {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if huge.Len() > 0 {
		t.Error("the agent was left with input that it could not write")
	}
}

func TestHookExitsWithZeroOnASignal(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it has no signals to send")
	}
	newWorld(t)
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT} {
		var output strings.Builder
		process := exec.Command("agy-audit", "hook", "run", "--agent", "claude", "--event", "write")
		process.Stdout, process.Stderr = &output, &output
		stdin, _ := process.StdinPipe()
		err := process.Start()
		if err == nil {
			_, err = stdin.Write(make([]byte, 1<<20)) // more than a pipe holds, so the hook is reading by now
			err = errors.Join(err, process.Process.Signal(signal), process.Wait())
		}
		if err != nil || output.Len() > 0 {
			t.Errorf("%v: %v, %q", signal, err, output.String())
		}
	}
}

func TestInstalledCommandRunsAndOutlivesTheProgram(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs sh")
	}
	w := newHookWorld(t)
	program, err := exec.LookPath("agy-audit")
	w.check(err)
	link := w.path("~/it's a $name")
	w.check(os.Symlink(filepath.Dir(program), link))
	t.Setenv("NOW", testNow.Format(time.RFC3339))
	site := hook.For("claude").Site("", scanner.Options{Home: w.home})
	command := gjson.Get(site.Preview(hook.Launch{Program: link + "/agy-audit", Events: []hook.Event{hook.Write}}), "hooks.PreToolUse.0.hooks.0.command").Str
	for _, want := range []string{`"deny"`, ""} {
		shell := exec.Command("sh", "-c", command) //nolint:gosec // The command is our own.
		shell.Stdin = strings.NewReader(w.hookInput("claude", "Write", arguments{"file_path": w.path(".agents/rules/new.md"), "content": ruleWithoutTrigger}, ""))
		if out, err := shell.CombinedOutput(); err != nil || !strings.Contains(string(out), want) || want == "" && len(out) > 0 {
			t.Errorf("%s: %v, %q", command, err, out)
		}
		w.check(os.RemoveAll(link))
	}
}
