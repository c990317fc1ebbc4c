package hook

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"time"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/internal/text"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

const (
	// Deadline is the hook's own. It lies well before the agent's, at which some agents block the call.
	Deadline       = 10 * time.Second
	timeoutSeconds = 30
	// mostInput is twice the largest file that a scan reads.
	mostInput = 8 << 20
	// allowMarker lets a prompt through.
	allowMarker = "agy-audit:allow"
)

// Run is one run of the hook.
type Run struct {
	*Protocol
	Event Event
	Flags config.Flags
	Now   func() time.Time
}

// Answer reads the agent's input and returns what to print. That is nothing if all is well, and
// nothing if anything goes wrong. It returns when ctx ends, even if the work cannot be stopped.
func (r Run) Answer(ctx context.Context, stdin io.Reader) []byte {
	answers := make(chan []byte, 1)
	go func() {
		var output []byte
		defer func() {
			_ = recover() // our fault must not stop the agent
			answers <- output
		}()
		if answer := r.answer(ctx, stdin); answer != nil && ctx.Err() == nil { // a judgment that was cut short may be wrong
			output, _ = json.Marshal(answer)
			output = append(output, '\n')
		}
	}()
	select {
	case output := <-answers:
		return output
	case <-ctx.Done():
		return nil
	}
}

func (r Run) answer(ctx context.Context, stdin io.Reader) object {
	var input strings.Builder
	if _, err := io.CopyN(&input, stdin, mostInput+1); err == nil {
		_, _ = io.Copy(io.Discard, stdin) // the agent must not meet a closed pipe
		return nil
	}
	c := r.parse(strings.TrimPrefix(input.String(), "\uFEFF")) // PowerShell may pipe a byte order mark
	// These are the user's settings alone: a repository has no say in what counts as memory or as a key.
	settings, err := config.Load(c.folder, config.Request{Flags: r.Flags, Scopes: []facts.Scope{facts.ScopeGlobal}})
	if err != nil {
		return nil
	}
	options := settings.Scanner
	options.Now = r.Now()
	if r.Event == Write {
		return r.answerWrite(ctx, c, options)
	}
	if r.Event == Prompt && c.prompt != "" && !strings.Contains(c.prompt, allowMarker) {
		if kinds, _ := scanner.KeysIn(c.prompt, options); len(kinds) > 0 {
			return r.stop(r.whyStopped(kinds, options))
		}
	}
	if r.Event == feedback || r.Event == Prompt && r.feedback == r.prompt {
		if warnings := queueOf(c, options).take(); warnings != "" {
			return r.tell(warnings)
		}
	}
	return nil
}

func (r Run) whyStopped(kinds []string, options scanner.Options) string {
	home := Shown(scanner.HookFilesOf(r.ID, options).Home, options.Home)
	return strings.TrimSpace("agy-audit stopped this prompt, since it holds a key (" + text.Line(strings.Join(kinds, ", ")) + "). " +
		"Put the key in an environment variable and give its name. To send it anyway, add " + allowMarker + " to the prompt. " +
		r.Name() + " may still have saved it in " + home + " (" + strings.Join(r.saved, ", ") + `): "agy-audit scan" finds the copies. ` + r.caveat)
}

// Shown names a path from "~/" where it can.
func Shown(path, home string) string {
	if name, inHome := config.Below(config.ResolveLinks(home), path); inHome {
		return "~/" + name
	}
	return path
}
