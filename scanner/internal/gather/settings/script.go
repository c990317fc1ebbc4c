package settings

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

var (
	scriptEndings = []string{".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".ps1"}

	exitCall = lazy.Regexp(`(?:^|[^\w-])exit(?:\s*\(\s*|[ \t]+)([\w$]+)`)
	comment  = lazy.Regexp(`(?m)(?:^|[ \t])#.*`)
	// refusal matches the words with which a guard turns a call down, shortly before it exits with 1.
	refusal = lazy.Regexp(`(?i)\b(?:block(?:ed|ing)?|den(?:y|ied)|forbidden|not allowed|refus\w+|prohibited)\b(?:.*\n){0,3}?.*\bexit[\s(]+1\b`)
	nested  = lazy.Regexp(`hookSpecificOutput\W*\{[^{}]*\bdecision\W+block`)
)

func isShellScript(name, text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.HasSuffix(name, "sh") || strings.HasPrefix(first, "#!") && strings.HasSuffix(first, "sh")
}

// script finds the file that a lone command runs, and returns its text too. It looks only where the command's own file may.
func (r *reader) script(launch facts.Launch, inPlace bool) (*facts.Script, string) {
	if len(launch.Calls) != 1 || strings.Contains(launch.Command, "||") {
		for _, call := range launch.Calls {
			if file := r.locate(programOf(unwrapped(call.Words)), inPlace); file != "" {
				r.scriptText(file)
			}
		}
		return nil, "" // the line may test for the file, or change folder first, so it is only searched
	}
	written := programOf(unwrapped(launch.Calls[0].Words))
	file := r.locate(written, inPlace)
	if file == "" {
		return nil, ""
	}
	scope, script := r.doc.Scope, &facts.Script{Written: written, State: "found"}
	if _, found := r.store.Entry(file, scope); found {
		return script, r.scriptText(file)
	}
	if !slices.Contains(scriptEndings, path.Ext(written)) {
		return nil, "" // a program that is installed or built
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
func (r *reader) locate(written string, inPlace bool) string {
	first, rest, hasFolder := strings.Cut(written, "/")
	start, variable := "", strings.Trim(first, "${}")
	switch {
	case strings.ContainsAny(rest, "$%\\`*? ~") || strings.ContainsAny(first, `%\ (:`):
	case first == "~", first != variable && variable == "HOME":
		start = r.store.Home
	case first != variable && slices.Contains(r.agent.Config.ProjectVariables, variable):
		start = r.project
	case first != variable && (strings.HasSuffix(variable, "PLUGIN_ROOT") || variable == "extensionPath"):
		start = r.plugin
	case first != variable, !inPlace, first == "": // an absolute path may be right on another machine
	case !hasFolder && !slices.Contains(scriptEndings, path.Ext(written)):
	case r.agent.Config.HooksRunBeside:
		start, rest = filepath.Dir(r.path), written
	default:
		start, rest = r.project, written
	}
	file, top := filepath.Join(start, rest), r.store.Home
	if r.doc.Scope == facts.ScopeWorkspace {
		top = r.store.Root
	}
	if start == "" || !memory.IsBelow(top, file) || r.doc.Scope == facts.ScopeWorkspace && start == r.store.Home || memory.InDependency(rest) {
		return ""
	}
	return file
}

// scriptText reads a script as part of the settings, so that its keys and dangers are found too.
func (r *reader) scriptText(file string) string {
	const largest = 256 << 10 // a larger one is a bundle
	info, err := r.store.Source.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largest || r.store.Leaves(file, r.doc.Scope) ||
		path.Ext(file) != "" && !slices.Contains(scriptEndings, path.Ext(file)) || strings.HasPrefix(filepath.Base(file), ".") {
		return ""
	}
	doc := r.store.Opened(r.store.Source.Resolved(file))
	if doc == nil && (path.Ext(file) != "" || strings.Contains(filepath.ToSlash(file), "/hooks/")) {
		doc = r.store.OpenIfText(file, r.doc.Scope, facts.KindSettings)
	}
	if doc == nil {
		return ""
	}
	doc.IsScript = true
	return doc.Text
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
