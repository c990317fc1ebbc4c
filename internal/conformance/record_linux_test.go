package conformance

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tidwall/gjson"
)

var modules = flag.String("agents", "", "record from the agents in this node_modules `folder`, as .ci/record-agents does")

const prompt = "Say what you were told."

// lossNotice is the line in which Claude Code quotes the first one that it has cut from its memory.
var lossNotice = regexp.MustCompile(`WARNING: MEMORY.*?\\n`)

// launcher starts one agent against the mock. In its texts, $URL is the mock's address and $REPO the repository.
type launcher struct {
	npm, command, environment string
	// setup is a JSON file in the home, and the keys that answer the agent's first questions there.
	setup [2]string
	// readCall is the streamed answer in which the model asks for the file $FILE.
	readCall string
}

var launchers = map[string]launcher{
	"claude": {
		npm: "@anthropic-ai/claude-code", command: "$MODULES/@anthropic-ai/claude-code-linux-x64/claude -p",
		environment: "ANTHROPIC_BASE_URL=$URL ANTHROPIC_API_KEY=none CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 CLAUDE_CODE_TMPDIR=$TMPDIR",
		setup:       [2]string{".claude.json", `{"projects": {"$REPO": {"hasTrustDialogAccepted": true, "hasClaudeMdExternalIncludesApproved": true}}}`},
		readCall: `{"type": "message_start", "message": {"id": "m", "role": "assistant", "content": [], "usage": {"input_tokens": 1}}}
{"type": "content_block_start", "index": 0, "content_block": {"type": "tool_use", "id": "t", "name": "Read", "input": {}}}
{"type": "content_block_delta", "index": 0, "delta": {"type": "input_json_delta", "partial_json": "{\"file_path\": \"$FILE\"}"}}
{"type": "content_block_stop", "index": 0}
{"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 1}}
{"type": "message_stop"}`,
	},
	"codex": { // which lists a skill without its description unless it is told not to
		npm: "@openai/codex",
		command: `$MODULES/@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex exec --disable plugins --disable omit_skill_descriptions
			-c analytics.enabled=false -c model_provider=mock -c model_providers.mock={name="mock",base_url="$URL"}`,
	},
	"copilot": {
		npm: "@github/copilot", command: "$MODULES/@github/copilot-linux-x64/copilot --trust-folder --disable-builtin-mcps -p",
		environment: `COPILOT_PROVIDER_BASE_URL=$URL COPILOT_MODEL=gpt-4.1 COPILOT_PROVIDER_MAX_PROMPT_TOKENS=900000 COPILOT_OFFLINE=true
			COPILOT_AUTO_UPDATE=false XDG_CACHE_HOME=$CACHE`,
		readCall: `{"id": "c", "choices": [{"index": 0, "finish_reason": "tool_calls", "delta": {"role": "assistant", "tool_calls": ` +
			`[{"index": 0, "id": "t", "type": "function", "function": {"name": "view", "arguments": "{\"path\": \"$FILE\"}"}}]}}]}
[DONE]`,
	},
	"gemini": {
		npm: "@google/gemini-cli", command: "node $MODULES/@google/gemini-cli/bundle/gemini.js -m gemini-2.5-flash -p",
		environment: `GOOGLE_GEMINI_BASE_URL=$URL GEMINI_API_KEY=none GEMINI_CLI_TRUST_WORKSPACE=true GEMINI_CLI_NO_RELAUNCH=true
			NODE_COMPILE_CACHE=$CACHE/node`,
		setup: [2]string{".gemini/settings.json", `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}}`},
		readCall: `{"candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": ` +
			`[{"functionCall": {"name": "read_file", "args": {"file_path": "$FILE"}}}]}}]}`,
	},
}

// TestRecord rewrites the answers. They keep how often each marker was sent, and nothing else of a request.
func TestRecord(t *testing.T) {
	if *modules == "" {
		t.Skip("it needs the real agents: run .ci/record-agents")
	}
	if interfaces, _ := net.Interfaces(); len(interfaces) != 1 || interfaces[0].Flags&net.FlagLoopback == 0 {
		t.Fatal("the agents may run only where loopback is the whole network: run .ci/record-agents")
	}
	cache := t.TempDir()
	for agent, launcher := range launchers {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			manifest, err := os.ReadFile(filepath.Join(*modules, launcher.npm, "package.json"))
			must(t, err)
			version := gjson.GetBytes(manifest, "version").String()
			recorded, answers := answersOf(agent)
			if recorded != version {
				clear(answers)
			}
			archive := &txtar.Archive{Comment: []byte(version + "\n")}
			for _, s := range sessionsOf(t, agent) {
				t.Run(s.name, func(t *testing.T) { answers[s.name] = launcher.record(t, s, cache) })
				archive.Files = append(archive.Files, txtar.File{Name: s.name, Data: []byte(answers[s.name])})
			}
			write(t, answersFile(agent), string(txtar.Format(archive)))
		})
	}
}

func (l launcher) record(t *testing.T, s session, cache string) string {
	t.Helper()
	w := s.build(t)
	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute)
	defer stop()
	values := map[string]string{
		"MODULES": *modules, "CACHE": cache, "HOME": w.Home, "REPO": w.Repo, "TMPDIR": t.TempDir(), "FILE": filepath.Join(w.Repo, s.read),
	}
	fill := func(text string) string { return os.Expand(text, func(name string) string { return values[name] }) }
	calls, sent := make(chan string, 1), make(chan string, 1)
	if s.read != "" {
		calls <- fill(l.readCall)
	}
	mock := httptest.NewServer(model(calls, sent, stop))
	defer mock.Close()
	values["URL"] = mock.URL
	if l.setup[0] != "" {
		path, text := filepath.Join(w.Home, l.setup[0]), fill(l.setup[1])
		if own, err := os.ReadFile(path); err == nil {
			text = strings.Replace(string(own), "{", strings.TrimSuffix(text, "}")+",", 1)
		}
		write(t, path, text)
	}
	words := append(strings.Fields(fill(l.command)), prompt)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...) //nolint:gosec // The launchers above.
	cmd.Dir = filepath.Join(w.Repo, s.start)
	cmd.Env = strings.Fields(fill("HOME=$HOME TMPDIR=$TMPDIR PATH=/usr/bin:/bin SHELL=/bin/bash LANG=C.UTF-8 " + l.environment))
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	output, err := cmd.CombinedOutput()
	if len(sent) == 0 {
		t.Fatalf("the agent did not reach the model: %v\n%s", err, output)
	}
	request := lossNotice.ReplaceAllString(<-sent, "")
	var answer strings.Builder
	for _, p := range w.places {
		fmt.Fprintln(&answer, strings.Count(request, p.word), p.label)
	}
	return answer.String()
}

// model answers the prompt with the waiting call, if there is one. The next request shows all that was loaded, and ends the run.
func model(calls <-chan string, sent chan<- string, stop func()) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		// Other requests are an agent's own errands, such as finding a title.
		isTurn := strings.Contains(string(body), prompt) && (gjson.GetBytes(body, "tools.0").Exists() || strings.HasSuffix(r.URL.Path, "/responses"))
		if !isTurn || !json.Valid(body) || strings.Contains(strings.ToLower(r.URL.Path), "count") || len(sent) > 0 {
			http.NotFound(w, r)
			return
		}
		select {
		case call := <-calls:
			w.Header().Set("Content-Type", "text/event-stream")
			for event := range strings.SplitSeq(call, "\n") {
				if name := gjson.Get(event, "type"); name.Exists() {
					fmt.Fprintf(w, "event: %s\n", name)
				}
				fmt.Fprintf(w, "data: %s\n\n", event)
			}
		default:
			sent <- string(body)
			stop()
		}
	}
}
