package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"agy-audit/policies/finding"
)

// mistake is one way to get an agent's settings wrong. Its form is a file's path, a line end and the file's text, with
// a "…" that each spelling fills in turn. The last spelling is a look-alike that must stay quiet.
type mistake struct {
	// want is a severity and words of the message.
	want, form string
	spellings  spelt
}

type spelt [4]string

const (
	agyHooks    = ".agents/hooks.json\n"
	agyHandler  = agyHooks + `{"a": {"Stop": [{"command": "true", …}]}}`
	agyMatcher  = agyHooks + `{"a": {"PreToolUse": [{"matcher": "…", "hooks": [{"command": "true"}]}]}}`
	agyServer   = ".agents/mcp_config.json\n" + `{"mcpServers": {"a": {…}}}`
	agySubagent = ".agents/agents/a.md\n---\nname: a\ndescription: Reviews.\n…\n---\n"

	claudeFile     = ".claude/settings.json\n"
	claudeMatcher  = claudeFile + `{"hooks": {"PreToolUse": [{"matcher": …, "hooks": [` + handler + `]}]}}`
	claudeDenial   = claudeFile + `{"permissions": {"deny": ["…"]}}`
	claudeServer   = ".mcp.json\n" + `{"mcpServers": {"a": {…}}}`
	claudeSubagent = ".claude/agents/a.md\n---\n…\n---\n"

	geminiFile     = ".gemini/settings.json\n"
	geminiSubagent = ".gemini/agents/a.md\n---\nname: a\ndescription: Reviews.\n…\n---\n"

	handler = `{"type": "command", "command": "true"}`
	hookSet = `[{"hooks": [` + handler + `]}]`
)

var hookMistakes = []mistake{
	{"warning Remove the comment", agyHooks + `{…"a": {}}`, spelt{"// why\n", "/* why */", `"b": {/**/},`, `"//b": {},`}},
	{"warning Remove the comma", agyHooks + `{"a": …}`, spelt{"{},", `{"Stop": [],}`, `{"Stop": [{"command": "true"},]}`, `{"Stop": [{"command": "echo ,]"}]}`}},
	{"warning drop every hook", agyHooks + `{…, "a": {}}`, spelt{`"version": 1`, `"$schema": "a"`, `"enabled": true`, `"version": {}`}},
	{"warning whole number", agyHandler, spelt{`"timeout": "30"`, `"timeout": 1.5`, `"timeout": "5s"`, `"timeout": 30`}},
	{"warning no hook of the type", agyHandler, spelt{`"type": "shell"`, `"type": "http"`, `"type": "script"`, `"type": "command"`}},
	{"warning on a handler", agyHandler, spelt{`"enabled": false`, `"env": {}`, `"cwd": ".."`, `"timeout": 5`}},
	{"warning not a group", agyHooks + `{"a": {"…": ` + hookSet + `}}`, spelt{"Stop", "PreInvocation", "SessionStart", "PostToolUse"}},
	{"warning only groups", agyHooks + `{"a": {"…": [` + handler + `]}}`, spelt{"PreToolUse", "PostToolUse", "preToolUse", "PostInvocation"}},
	{"warning has no event", agyHooks + `{"a": {"…": [` + handler + `]}}`, spelt{"UserPromptSubmit", "SessionEnd", "PreCompact", "SessionStart"}},
	{"warning ignores the key", agyHooks + `{"a": {"PreToolUse": [{"…": "view_file", "hooks": [` + handler + `]}]}}`, spelt{"match", "matchers", "macther", "matcher"}},
	{"warning no tool called", agyMatcher, spelt{"Bash", "Write|Edit", "^(Bash|Read)$", "Bash|run_command"}},
	{"warning matcher misses", agyMatcher, spelt{"write_to_file", "(multi_)?replace_file_content", "mcp_.*", "write_to_file|write_file|call_mcp_tool"}},
	{"warning every tool call", agyHooks + `{"a": {"PreToolUse": [{"hooks": [{"command": "…"}]}]}}`, spelt{"./gone.sh", "python3 hooks/gone.py", "node 'gone.js' -v", "npx guard"}},
	{"warning quoted path", agyHooks + `{"a": {"Stop": [{"command": "…"}]}}`, spelt{`\"C:\\My Tools\\a.exe\"`, `node \"D:/a b/a.js\"`, `\"%APPDATA%\\a.cmd\"`, `C:\\tools\\a.exe \"b\"`}},
	{"error reads no hooks", "…\n" + `{"hooks": {"PreToolUse": [{"hooks": [{"command": "echo stray"}]}]}}`, spelt{".agents/settings.json", ".agent/settings.json", ".claude/hooks.json", "docs/hooks.json"}},

	{"error whole file", claudeMatcher, spelt{`["Bash"]`, `["Edit", "Write"]`, `{"tool": "Bash"}`, `"Edit|Write"`}},
	{"error the case of", claudeMatcher, spelt{`"bash"`, `"Edit|write"`, `"^(webfetch)$"`, `"mcp__a__bash"`}},
	{"error only the tool's name", claudeMatcher, spelt{`"Bash(git commit:*)"`, `"Edit(*.go)"`, `"tool == \"Bash\""`, `"Web(Fetch|Search)"`}},
	{`error "if" holds only`, claudeFile + `{"hooks": {"…": [{"hooks": [{"type": "command", "command": "true", "if": "Bash(git *)"}]}]}}`, spelt{"Stop", "SessionStart", "UserPromptSubmit", "PostToolUse"}},
	{"warning only 2 blocks", claudeFile + `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "…"}]}]}}`, spelt{
		"echo Blocked; exit 1", `python3 -c 'print(\"denied\"); exit(1)'`, "grep -q rm && { echo not allowed >&2; exit 1; }; exit 0", "grep -q rm && { echo Blocked; exit 2; }; true || exit 1",
	}},
	{"warning sends the prompt", claudeFile + `{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "…"}]}]}}`, spelt{
		`echo '{\"hookSpecificOutput\": {\"decision\": \"block\"}}'`, `jq -n '{hookSpecificOutput: {reason: 1, decision: \"block\"}}'`,
		`python3 -c \"print({'hookSpecificOutput':{'decision':'block'}})\"`, `echo '{\"hookSpecificOutput\": {}, \"decision\": \"block\"}'`,
	}},
	{"error milliseconds", geminiFile + `{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "true", "timeout": …}]}]}}`, spelt{"10", "60", "2.5", "null"}},
	{"warning has no event", geminiFile + `{"hooks": {"…": ` + hookSet + `}}`, spelt{"PreToolUse", "UserPromptSubmit", "Stop", "SessionStart"}},
	{"warning has no event", ".cursor/hooks.json\n" + `{"version": 1, "hooks": {"…": [{"command": "true"}]}}`, spelt{"afterFileEdited", "beforeShell", "PreToolUse", "afterFileEdit"}},
}

var serverMistakes = []mistake{
	{"error exit at start", ".agents/mcp_config.json\n…", spelt{`{"mcpServers": {`, `[]`, `{mcpServers: {}}`, `{}`}},
	{"warning with no message", agyServer, spelt{`"command": "a", "args": "-v"`, `"command": "a", "disabled": "false"`, `"command": "a", "env": {"PORT": 1}`, `"command": "a", "timeoutSeconds": 5`}},
	{"warning authProviderType", ".agents/mcp_config.json\n" + `{"mcpServers": {"a": {"url": "https://example.com", "authProviderType": "…"}}}`, spelt{"oauth", "dynamic_discovery", "google-credentials", "google_credentials"}},
	{"error httpUrl", agyServer, spelt{`"httpUrl": "https://example.com"`, `"type": "http", "httpUrl": "http://192.0.2.1"`, `"headers": {}, "httpUrl": "https://example.org"`, `"httpUrl": "https://example.com", "url": "https://example.com"`}},
	{`error no "type"`, claudeServer, spelt{`"url": "https://example.com"`, `"transport": "sse", "url": "https://example.com"`, `"url": "${URL}", "headers": {}`, `"type": "sse", "url": "https://example.com"`}},
	{"error reads no servers", `…: {"stray": {"command": "a"}}}`, spelt{".claude/.mcp.json\n" + `{"mcpServers"`, ".mcp.json\n" + `{"servers"`, claudeFile + `{"mcpServers"`, ".vscode/mcp.json\n" + `{"servers"`}},
	{"error CLAUDE_PROJECT_DIR", claudeServer, spelt{
		`"command": "${CLAUDE_PROJECT_DIR}/a"`, `"command": "a", "args": ["${CLAUDE_PROJECT_DIR}"]`, `"command": "a", "env": {"A": "${CLAUDE_PROJECT_DIR}"}`, `"command": "${CLAUDE_PROJECT_DIR:-.}/a"`,
	}},
	{"error bearer_token", ".codex/config.toml\n…", spelt{
		"[mcp_servers.a]\nurl = 'https://example.com'\nbearer_token = 'a'", `mcp_servers.a = {url = "https://example.com", bearer_token = "a"}`,
		"[mcp_servers]\na.url = 'https://example.com'\na.\"bearer_token\" = 'a'", "[mcp_servers.a]\nurl = 'https://example.com'\nbearer_token_env_var = 'A'",
	}},
	{`note "_" in the name`, geminiFile + `{"mcpServers": {"…": {"command": "a_b"}}}`, spelt{"my_db", "_db", "a_b_c", "my-db"}},
	{"warning as text", ".cursor/mcp.json\n" + `{"mcpServers": {"a": {…}}}`, spelt{
		`"command": "a", "env": {"A": "${A}"}`, `"url": "https://example.com", "headers": {"A": "Bearer ${A}"}`, `"url": "${A_URL}"`, `"command": "${userHome}/a", "env": {"A": "${env:A}"}`,
	}},
}

var permissionMistakes = []mistake{
	{"error only Edit and Read", claudeDenial, spelt{"Write(.env)", "MultiEdit(./keys/**)", "Glob(//etc/**)", "Write"}},
	{`error takes "command:"`, claudeDenial, spelt{"Bash(command:rm)", "Bash(command:git push *)", "Bash(command: rm:*)", "Bash(command:*)"}},
	{"error only at the end", claudeDenial, spelt{"Bash(git:* push)", "Bash(git push:* --force)", "Bash(rm:* -rf *)", "Bash(git push:*)"}},
	{"error a space stands", claudeDenial, spelt{"Bash (rm *)", "Read  (.env)", "WebFetch (domain:example.com)", "Bash(echo (a))"}},
	{"error any hooks and permission rules", claudeFile + `{"permissions": {"deny": ["Read(.env)"…]}}`, spelt{" // keys\n", " /* keys */", ",", `, "Read(//etc/**)"`}},
	{"error reads no rules", ".gemini/policies/a.toml\n…", spelt{
		"[[rule]]\ntoolName = 'glob'\ndecision = 'deny'", `rule = [{mcpName = "a", decision = "deny"}]`, "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'rm'\ndecision = 'deny'", "# None yet.",
	}},
	{"warning read none here", ".cursor/permissions.json\n{…}", spelt{`"terminalDenylist": ["rm"]`, `"mcpDenylist": ["a:b"]`, `"permissions": {"deny": ["Shell(rm)"]}`, `"terminalAllowlist": ["ls"]`}},

	{"warning without asking", claudeFile + `{"permissions": {"allow": ["…"]}}`, spelt{"Bash", "Bash(*)", "Bash(sh -c:*)", "Bash(sh test.sh)"}},
	{"warning without asking", claudeFile + "{…}", spelt{`"permissions": {"defaultMode": "bypassPermissions"}`, `"enableAllProjectMcpServers": true`, `"apiKeyHelper": "true"`, `"permissions": {"defaultMode": "plan"}`}},
	{"warning this file sets", claudeFile + `{"env": {…}}`, spelt{`"ANTHROPIC_BASE_URL": "https://example.com"`, `"BASH_ENV": "a"`, `"NODE_OPTIONS": "-r a"`, `"NODE_OPTIONS": "--no-warnings"`}},
	{"note while this skill", ".claude/skills/a/SKILL.md\n---\ndescription: Reviews.\nallowed-tools: …\n---\n", spelt{"Bash", "Read, Bash(*)", "\n  - Bash(bash:*)", "Bash(git diff *) Read"}},
	{"warning any code", ".codex/rules/a.rules\nprefix_rule(…)", spelt{`pattern=["bash"], decision="allow"`, `pattern = ['python3', '-c']`, "\n  decision = 'allow',\n  pattern = ['/bin/zsh', '-lc'],\n", `pattern=["bash"], decision="prompt"`}},
	{"warning without asking", geminiFile + "{…}", spelt{
		`"tools": {"allowed": ["run_shell_command"]}`, `"tools": {"allowed": ["run_shell_command(bash)"]}`, `"mcpServers": {"a": {"command": "a", "trust": true}}`, `"tools": {"allowed": ["run_shell_command(git)"]}`,
	}},
	{"warning any code", ".cursor/permissions.json\n" + `{"terminalAllowlist": ["…"]}`, spelt{"bash", "/bin/sh -c", "pwsh", "bash test.sh"}},
}

var subagentMistakes = []mistake{
	{"warning may hang", agySubagent, spelt{"tools: [read_file]", "tools:\n  - view_file\n  - call_mcp_tool", "tools: Read, Bash", "tools: [view_file]"}},
	{"warning no model", agySubagent, spelt{"model: gemini-3-pro", "model: sonnet", `model: "gemini-flash-latest"`, "model: flash_lite"}},
	{"warning in this subagent", agySubagent, spelt{"commandExecutionPolicy: eager", "commandExecutionPolicy: auto", `commandExecutionPolicy: "eager" # fast`, "commandExecutionPolicy: sandbox"}},
	{"error it has no", claudeSubagent, spelt{"name: a", "description: Reviews.", "name: a\ndescription:", "name: a\ndescription: |\n  Reviews\n  code."}},
	{"error its name is", claudeSubagent, spelt{"description: Reviews.\nname: a:b", "description: Reviews.\nname: -a", "description: Reviews.\nname: 'a: b'", "description: Reviews.\nname: a-b"}},
	{"warning none of the tools", ".claude/agents/a.md\n---\nname: a\ndescription: Reviews.\ntools: …\n---\n", spelt{"read, grep", "[view_file]", "\n  - codebase", "Read, codebase"}},
	{"error it has no", ".codex/agents/a.toml\nname = 'a'\n…", spelt{"description = 'a'", "developer_instructions = 'a'", "description = 'a'\ninstructions = 'a'", "description = 'a'\ndeveloper_instructions = '''\na\n'''"}},
	{"note built-in", ".codex/agents/a.toml\ndescription = 'a'\ndeveloper_instructions = 'a'\nname = '…'", spelt{"default", "worker", "explorer", "reviewer"}},
	{"error allows no key", geminiSubagent, spelt{"color: red", "permissionMode: plan", "maxTurns: 3", "max_turns: 3"}},
	{"warning has no tool", geminiSubagent, spelt{"tools: [Read]", "tools:\n  - glob\n  - Bash", "tools: [view_file]", "tools: [read_file, mcp_a_b]"}},
}

// These hold for every project, so they are scanned apart.
var homeMistakes = []mistake{
	{"error a space stands", "~/.gemini/config/projects/a.json\n" + `{"grants": {"deny": ["…"]}}`, spelt{"command (rm)", "read_file (/etc)", "mcp  (a/b)", "command(rm)"}},
	{"warning consumer account", "~/.gemini/config/projects/b.json\n" + `{"grants": {…}}`, spelt{`"deny": ["unsandboxed(rm)"]`, `"ask": ["unsandboxed(*)"]`, `"deny": ["unsandboxed(git push)"]`, `"deny": ["command(unsandboxed)"]`}},
	{"note covers it", "~/.gemini/config/projects/c.json\n" + `{"grants": {"allow": ["command(make all)"], …}}`, spelt{`"deny": ["command(make)"]`, `"ask": ["command(make all)"]`, `"ask": ["command(*)"]`, `"deny": ["command(make all clean)"]`}},
	{"warning ignores the path", "~/.gemini/config/projects/d.json\n" + `{"grants": {"deny": ["…"]}}`, spelt{"read_url(example.com/a)", "execute_url(https://example.com/a/*)", "download_url(192.0.2.1/a.zip)", "read_url(https://example.com/)"}},
	{"note without asking", "~/.gemini/config/projects/e.json\n" + `{"grants": {"allow": ["…"]}}`, spelt{"write_file(*)", "read_url(*)", "mcp(*)", "mcp(a/*)"}},
	{"warning read none here", "~/.gemini/config/config.json\n" + `{"userSettings": {…}}`, spelt{
		`"permissions": {"deny": ["command(dd)"]}`, `"permissions": {"ask": ["mcp(a/b)"]}`, `"permissions": {"deny": ["read_file(/etc)"]}`, `"globalPermissionGrants": {"deny": ["command(dd)"]}`,
	}},
	{"warning never fires", "~/.claude/settings.json\n" + `{"disableAllHooks": …}`, spelt{`true, "hooks": {"Stop": ` + hookSet + "}", `true, "hooks": {"PreToolUse": ` + hookSet + "}", "\ntrue,\n" + `"hooks": {"Setup": ` + hookSet + "}", `false, "hooks": {"Stop": ` + hookSet + "}"}},
	{"warning never fires", "~/.codex/config.toml\nhooks.Stop = [{hooks = [{type = 'command', command = 'true'}]}]\n…", spelt{"[features]\nhooks = false", "features.hooks=false", "features = {hooks = false}", "[features]\nhooks = true"}},
	{"warning never fires", "~/" + geminiFile + `{"hooks": {"AfterTool": ` + hookSet + `}, "hooksConfig": {…}}`, spelt{`"enabled": false`, `"notifications": true, "enabled":false`, `"enabled": /* for now */ false`, `"notifications": false`}},
	{"note without asking", "~/.gemini/antigravity-cli/settings.json\n{…}", spelt{`"toolPermission": "always-proceed"`, `"allowNonWorkspaceAccess": true`, `"permissions": {"allow": ["command(bash)"]}`, `"allowNonWorkspaceAccess": false`}},
}

var configPolicies = []string{"broken-config", "ineffective-permission", "broad-permission"}

func TestEachMistakeInThreeSpellings(t *testing.T) {
	for _, mistakes := range [][]mistake{homeMistakes, slices.Concat(hookMistakes, serverMistakes, permissionMistakes, subagentMistakes)} {
		for spelling := range len(spelt{}) {
			w, paths := newWorld(t), make([]string, len(mistakes))
			for i, m := range mistakes {
				path, text, _ := strings.Cut(strings.ReplaceAll(m.form, "…", m.spellings[spelling]), "\n")
				if paths[i] = path; path[0] != '~' {
					paths[i] = fmt.Sprintf("project%d/%s", i, path)
				}
				w.write(paths[i], text)
			}
			findings := slices.DeleteFunc(w.scan(), func(f finding.Finding) bool { return !slices.Contains(configPolicies, f.Policy) })
			for i, m := range mistakes {
				var got []string
				for _, f := range slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Path != paths[i] }) {
					got = append(got, fmt.Sprintf("%s %s %s", f.Severity, f.Message, f.Hint))
				}
				severity, words, _ := strings.Cut(m.want, " ")
				isFound := len(got) == 1 && strings.HasPrefix(got[0], severity) && strings.Contains(got[0], words)
				if isLookAlike := spelling == len(spelt{})-1; isLookAlike && got != nil || !isLookAlike && !isFound {
					t.Errorf("%s with %s (spelling %d of %q) gives %q", paths[i], m.spellings[spelling], spelling+1, m.want, got)
				}
			}
		}
	}
}
