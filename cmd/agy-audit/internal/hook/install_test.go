package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agy-audit/scanner"
)

var bothEvents = Launch{Program: "/opt/my tools/agy", Events: []Event{Write, Prompt}}

// installOver saves a text as an agent's hook file, and returns what the launch makes of it.
func installOver(t *testing.T, site Site, text string, launch Launch) (string, error) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(site.Path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(site.Path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	write, err := site.Install(launch)
	if write == nil {
		return text, err
	}
	return string(write.After), err
}

const theirs = `{"matcher": "x", "hooks": [{"type": "command", "command": "echo // ]"}]}`

var usersFiles = []string{
	`{"z":1,"a":[2]}`,
	"{\n\t\"z\": 1.50,\n\t\"hooks\": {\n\t\t\"BeforeTool\": [\n\t\t\t" + theirs + "\n\t\t]\n\t}\n}\n",
	"\uFEFF{\r\n    \"é\": \"\\u00e9\"\r\n}\r\n",
	"// mine\n{\n  \"hooks\": { /* none, yet } */ },\n  \"a\": 1 // last, \"really\n}\n// end",
	"{\"hooks\": {\"BeforeAgent\": [" + theirs + " // why\n]}, \"hooks\": {\"BeforeAgent\": [ // nothing\n]}}",
	"\xff\xfe{\x00\"\x00a\x00\"\x00:\x001\x00}\x00",
}

func TestRemoveGivesBackEveryByte(t *testing.T) {
	site := gemini().Site("", scanner.Options{Home: t.TempDir()})
	for _, original := range usersFiles {
		installed, err := installOver(t, site, original, bothEvents)
		again, _ := installOver(t, site, installed, bothEvents)
		entries, _ := site.Entries()
		if err != nil || again != installed || len(entries) != 3 || entries[0].Program != bothEvents.Program {
			t.Fatalf("%q: %v, %d entries in %q", original, err, len(entries), again)
		}
		narrowed, _ := installOver(t, site, installed, Launch{Program: "agy-audit", Events: []Event{Prompt}})
		removed, err := installOver(t, site, narrowed, Launch{})
		if entries, _ = site.Entries(); len(entries) != 1 || entries[0].Event != Prompt {
			t.Errorf("a second install left %d entries in %q", len(entries), narrowed)
		}
		if same := strings.ReplaceAll(removed, "*/\n   }", "*/ }") == original; err != nil || !same {
			t.Errorf("got %q, %v, want %q", removed, err, original)
		}
	}
}

func TestRemoveLeavesAHandlerThatSharesOurGroup(t *testing.T) {
	site := claude().Site("", scanner.Options{Home: t.TempDir()})
	const around = `{"hooks": {"PreToolUse": [{"hooks": [%{"command": "lint"}]}]}}`
	got, err := installOver(t, site, strings.Replace(around, "%", `{"command": "a hook run --agent claude --event write"},`, 1), Launch{})
	if err != nil || got != strings.Replace(around, "%", "", 1) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestALineThatDoesMoreIsTheUsers(t *testing.T) {
	site := claude().Site("", scanner.Options{Home: t.TempDir()})
	const run = "agy-audit hook run --agent claude --event write"
	for line, isOurs := range map[string]bool{
		"lint && " + run: false, run + "; lint": false, run + " | tee log": false, "lint;" + run: false,
		posixShell.line("/o'k dir/agy", "hook", "run", "--agent", "claude", "--event", "write", "--home", "/my home"): true,
	} {
		text := fmt.Sprintf(`{"a": 1, "hooks": {"PreToolUse": [{"hooks": [{"command": %q}]}]}}`, line)
		if got, err := installOver(t, site, text, Launch{}); err != nil || (got != text) != isOurs {
			t.Errorf("%s: got %q, %v", line, got, err)
		}
	}
}

func TestEveryAgentHasHookFilesThatAScanReads(t *testing.T) {
	options := scanner.Options{Home: t.TempDir()}
	for _, agent := range scanner.Agents() {
		files := scanner.HookFilesOf(agent.ID, options)
		if (For(agent.ID) != nil) != (files.User != "") {
			t.Errorf("%s has a protocol or files, and not both", agent.ID)
		}
		if files.User != "" && (scanner.GuessKind(files.User, options) == "" || scanner.GuessKind(filepath.Join(options.Home, "p", files.Project), options) == "") {
			t.Errorf("%+v are not taken for an agent's", files)
		}
	}
}

func TestCommandLinesForWindows(t *testing.T) {
	for want, s := range map[string]shell{
		`"C:/Program Files/o'k.exe" hook run --agent a --event write 2>nul || exit 0`:                     commandPrompt,
		`try { & 'C:/Program Files/o''k.exe' hook run --agent a --event write 2>$null } catch {}; exit 0`: powerShell,
	} {
		const program = "C:/Program Files/o'k.exe"
		got := s.line(program, "hook", "run", "--agent", "a", "--event", "write")
		if got != want || s.unquote(ourCommand().FindStringSubmatch(got)[1]) != program {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// FuzzDocument adds to any object and takes that out again, which may change nothing but space.
func FuzzDocument(f *testing.F) {
	for _, text := range usersFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d := newDocument(text)
		if d.check(true) != nil {
			return
		}
		d.add(d.root(), "added", []int{1})
		if err := d.check(true); err != nil {
			t.Fatalf("%q: %v", d.text, err)
		}
		d.remove(d.member(d.root(), "added"))
		if d.check(true) != nil || !isBlank(d.text, text) {
			t.Errorf("%q became %q", text, d.text)
		}
	})
}

// Codex 0.177.3 itself wrote this hash, for a handler with this command.
func TestCodexApprovalIsOfOneCommandInOnePlace(t *testing.T) {
	site := codex().Site("", scanner.Options{Home: t.TempDir()})
	const (
		ours = `{"hooks": [{"type": "command", "command": "agy-audit hook run --agent codex --event prompt 2>/dev/null || exit 0", "timeout": 30}]}`
		hash = "sha256:2aed5f1990bce7bb00462888c92810304fe1f1ec31697d810cd03d216033de8a"
	)
	for _, c := range []struct{ list, extra, want string }{
		{ours, "", ""},
		{ours, "enabled = false", "switch it on"},
		{theirs + "," + ours, "", "approve it"},
		{strings.Replace(ours, "agy-audit", "other", 1), "", "approve it"},
	} {
		_, _ = installOver(t, site, `{"hooks": {"UserPromptSubmit": [`+c.list+`]}}`, bothEvents)
		record := fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n%s\n", site.Path+":user_prompt_submit:0:0", hash, c.extra)
		if err := os.WriteFile(filepath.Join(site.files.Home, "config.toml"), []byte(record), 0o600); err != nil {
			t.Fatal(err)
		}
		entries, err := site.Entries()
		if got := site.Approval(entries); err != nil || len(entries) != 1 || !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}
