package settings

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

var (
	shellEndings  = []string{".sh", ".bash", ".zsh", ".fish", ".ps1", ".bat", ".cmd"}
	scriptEndings = slices.Concat(shellEndings, []string{".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb", ".pl", ".php"})

	exitCall = lazy.Regexp(`(?:^|[^\w-])exit(?:\s*\(\s*|[ \t]+)([\w$]+)`)
	comment  = lazy.Regexp(`(?m)(?:^|[ \t])#.*`)
	// refusal matches the words with which a guard turns a call down, shortly before it exits with 1.
	refusal = lazy.Regexp(`(?i)\b(?:block(?:ed|ing)?|den(?:y|ied)|forbidden|not allowed|refus\w+|prohibited)\b(?:.*\n){0,3}?.*\bexit[\s(]+1\b`)
	nested  = lazy.Regexp(`hookSpecificOutput\W*\{[^{}]*\bdecision\W+block`)
)

func hasScriptEnding(name string) bool { return slices.Contains(scriptEndings, path.Ext(name)) }

func isShellScript(name, text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.HasSuffix(name, "sh") || strings.HasPrefix(first, "#!") && strings.HasSuffix(first, "sh")
}

// script finds the file that a lone command runs, and returns its text too. It looks only where the command's own file may.
func (r *reader) script(launch facts.Launch, inPlace bool) (*facts.Script, string) {
	if len(launch.Calls) != 1 || strings.Contains(launch.Command, "||") {
		for _, call := range launch.Calls {
			if file, _ := r.locate(programOf(unwrapped(call.Words)), inPlace); file != "" {
				r.scriptText(file)
			}
		}
		return nil, "" // the line may test for the file, or change folder first, so it is only searched
	}
	written := programOf(unwrapped(launch.Calls[0].Words))
	file, isSure := r.locate(written, inPlace)
	if file == "" {
		return nil, ""
	}
	scope, script := r.doc.Scope, &facts.Script{Written: written, State: "found"}
	if _, found := r.store.Entry(file, scope); found {
		return script, r.scriptText(file)
	}
	if !isSure || !hasScriptEnding(written) {
		return nil, "" // it may be elsewhere, or a program that is installed or built
	}
	script.State = "missing"
	if name, inRepo := r.store.InRepo(file); inRepo && scope == facts.ScopeWorkspace {
		if _, found := r.store.Entry(memory.Join(r.project, written), scope); found {
			script.State = "from-root"
		} else {
			r.missing[name] = append(r.missing[name], script)
		}
	}
	return script, ""
}

// locate returns the absolute path of a script, or "" if that depends on what we do not know.
// It is not sure of a path that may be right only on another machine or in another folder, or that may be code.
func (r *reader) locate(written string, inPlace bool) (file string, isSure bool) {
	first, rest, hasFolder := strings.Cut(written, "/")
	start, variable, isSure := "", strings.Trim(first, "${}"), !strings.Contains(written, " ")
	switch {
	case filepath.IsAbs(written) && (inPlace || isWrapper(written)):
		start, rest, isSure = r.store.Source.Resolved(filepath.Dir(written)), filepath.Base(written), false
	case strings.ContainsAny(rest, "$%\\`*?~") || strings.ContainsAny(first, `%\ (:`):
	case first == "~", first != variable && variable == "HOME":
		if r.doc.Scope != facts.ScopeWorkspace {
			start = r.store.Home
		}
	case first != variable && slices.Contains(r.agent.Config.ProjectVariables, variable):
		start = r.project
	case first != variable && (strings.HasSuffix(variable, "PLUGIN_ROOT") || variable == "extensionPath"):
		start = r.plugin
	case first != variable, first == "", !hasFolder && !hasScriptEnding(written):
	case inPlace && r.agent.Config.HooksRunBeside:
		start, rest = filepath.Dir(r.path), written
	case inPlace, isWrapper(written):
		start, rest, isSure = r.project, written, isSure && inPlace
	}
	file, top := filepath.Join(start, rest), r.store.Home
	if r.doc.Scope == facts.ScopeWorkspace {
		top = r.store.Root
	}
	if name, isBelow := memory.Below(top, file); start == "" || !isBelow || memory.InDependency(name) {
		return "", false
	}
	return file, isSure
}

// isWrapper tells a script that was written for the agent from a server's own source code, which is no part of the settings.
func isWrapper(written string) bool {
	return slices.Contains(shellEndings, path.Ext(written)) || slices.ContainsFunc(strings.Split(filepath.ToSlash(written), "/"), registry.IsAgentFolder)
}

// isScript leaves out a file such as .env, which is where keys belong, and the programs that are installed in the home.
func (r *reader) isScript(file string) bool {
	if strings.HasPrefix(filepath.Base(file), ".") {
		return false
	}
	return hasScriptEnding(file) || filepath.Ext(file) == "" && (r.doc.Scope == facts.ScopeWorkspace || strings.Contains(filepath.ToSlash(file), "/hooks/"))
}

// scriptText reads a script as part of the settings, so that its keys and dangers are found too. One that it cannot read is a gap.
func (r *reader) scriptText(file string) string {
	const largest = 256 << 10 // a larger one is a bundle
	scope := r.doc.Scope
	info, err := r.store.Source.Stat(file)
	if err != nil || !info.Mode().IsRegular() || r.store.Excludes(file, scope) {
		return ""
	}
	doc := r.store.Opened(r.store.Source.Resolved(file))
	switch {
	case r.store.Leaves(file, scope):
		r.addUnread(file, "outside the repository", "a link to a script that runs by itself")
		return ""
	case doc != nil || !r.isScript(file):
	case info.Size() > largest:
		r.addUnread(file, "too large", "a script of over 256 KiB that runs by itself")
	default:
		if doc = r.store.OpenIfText(file, scope, facts.KindSettings); doc == nil {
			r.addUnread(file, "binary", "a script that runs by itself and is not text")
		}
	}
	if doc == nil || info.Size() > largest || !hasScriptEnding(file) && filepath.Ext(file) != "" {
		return ""
	}
	doc.IsScript = true
	return doc.Text
}

// addUnread passes over a file without an ending, which is a compiled program as a rule.
func (r *reader) addUnread(file, reason, detail string) {
	if hasScriptEnding(file) {
		r.AddGap(r.store.Name(file, r.doc.Scope), reason, detail)
	}
}

// answersOf says how a hook's text may end, and which answers it seems to give.
func answersOf(text string) (exits, says []string) {
	if strings.Contains(text, "exit") {
		for _, match := range exitCall().FindAllStringSubmatch(comment().ReplaceAllString(text, ""), -1) {
			status := match[1]
			if strings.Trim(status, "0123456789") != "" {
				status = "?"
			}
			if !slices.Contains(exits, status) {
				exits = append(exits, status)
			}
		}
	}
	if slices.Contains(exits, "1") && refusal().MatchString(text) {
		says = append(says, "refusal")
	}
	if strings.Contains(text, "ecision") {
		says = append(says, "decision")
		if nested().MatchString(text) {
			says = append(says, "nested-decision")
		}
	}
	return exits, says
}
