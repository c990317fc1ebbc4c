package formats

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/shell"
)

// The agents borrow each other's names for tools and arguments, so one table serves all.
// Names are in lower case and without "_".
var (
	toolKinds = []struct {
		kind  history.ToolKind
		names []string
	}{
		{history.ToolRead, []string{
			"read", "readfile", "readfilev2", "readmanyfiles", "view", "viewfile", "viewfileoutline", "viewcodeitem", "notebookread",
			"grep", "rg", "grepsearch", "searchfilecontent",
		}},
		{history.ToolWrite, []string{
			"write", "writefile", "writetofile", "create", "edit", "editfile", "editfilev2", "multiedit", "notebookedit", "replace", "strreplace",
			"searchreplace", "replacefilecontent", "multireplacefilecontent", "applypatch", "codeaction",
		}},
		{history.ToolShell, []string{
			"bash", "powershell", "shell", "shellcommand", "execcommand", "runcommand", "runshellcommand", "runterminalcmd", "runterminalcommandv2",
		}},
		{history.ToolWeb, []string{"webfetch", "websearch", "googlewebsearch", "searchweb", "readurlcontent"}},
		{history.ToolSkill, []string{"skill", "activateskill"}},
	}
	pathArguments = []string{"filepath", "path", "paths", "absolutepath", "targetfile", "notebookpath", "searchpath", "dirpath"}
	patchedFile   = lazy.Regexp(`\*\*\* (?:Add|Update|Delete) File: (.+?)(?:\n|\\n)`)
)

// longestCommand bounds what is kept of a command. A longer one is a script, and is left out.
const longestCommand = 4 << 10

func plainName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func toolKind(name string) history.ToolKind {
	name = plainName(name)
	for _, tools := range toolKinds {
		if slices.Contains(tools.names, name) {
			return tools.kind
		}
	}
	return ""
}

// toolCall describes a call. Its arguments are an object, the same in a string, or a patch.
// It keeps no part of them but Raw, as they can hold a whole file.
func toolCall(id, name string, arguments gjson.Result) history.ToolEvent {
	e := history.ToolEvent{CallID: strings.Clone(id), Name: strings.Clone(name), Kind: toolKind(name), Raw: cmp.Or(arguments.Raw, "{}")}
	if strings.HasPrefix(arguments.Str, "{") {
		arguments = gjson.Parse(arguments.Str)
	}
	var folder string
	for key, value := range arguments.ForEach {
		switch key := plainName(key.Str); {
		case slices.Contains(pathArguments, key) && e.Kind != history.ToolShell:
			for _, item := range value.Array() {
				e.Paths = append(e.Paths, toolPath(argumentText(item)))
			}
		case key == "command" || key == "commandline" || key == "cmd":
			e.Command = commandText(value)
		case key == "cwd" || key == "workdir" || key == "dirpath":
			folder = toolPath(argumentText(value))
		case key == "url":
			e.URL = argumentText(value)
		case e.Kind == history.ToolSkill && (key == "skill" || key == "name"):
			e.Skill = argumentText(value)
		}
	}
	switch {
	case e.Kind == history.ToolShell:
		return withShownFiles(e, folder)
	case e.Kind == history.ToolWrite && len(e.Paths) == 0:
		e.Paths = patchedFiles(arguments.Raw)
	}
	e.Command = ""
	return e
}

func toolResult(id string, raw gjson.Result) history.ToolEvent {
	return history.ToolEvent{CallID: id, IsResult: true, Raw: raw.Raw}
}

func recordOf(c *history.Conversation) *history.File { return c.Record }

// resultOf is the result of a call that lies in the same record.
func resultOf(call history.ToolEvent, raw string) history.ToolEvent {
	call.IsResult, call.Raw = true, raw
	return call
}

// argumentText also undoes the second encoding that Antigravity's shorter log gives each value.
func argumentText(value gjson.Result) string {
	if text := value.Str; strings.HasPrefix(text, `"`) && gjson.Valid(text) {
		value = gjson.Parse(text)
	}
	if len(value.Str) > longestCommand {
		return ""
	}
	return strings.Clone(value.Str)
}

// commandText takes a line or a list of words, and drops the shell around it, as in "bash -lc LINE".
func commandText(value gjson.Result) string {
	line, words := argumentText(value), stringsOf(value)
	if value.IsArray() {
		line = strings.Join(words, " ")
	} else if commands, _ := shell.Commands(line); len(commands) == 1 {
		words = nil
		for _, word := range commands[0].Words {
			words = append(words, word.Text)
		}
	}
	if len(words) == 3 && slices.Contains([]string{"-c", "-lc", "-Command"}, words[1]) && strings.Contains(path.Base(words[0]), "sh") {
		line = words[2]
	}
	return argumentText(gjson.Result{Str: line})
}

func toolPath(location string) string {
	return cmp.Or(history.ParseWorkspace(location), strings.ReplaceAll(location, `\`, "/"))
}

func patchedFiles(patch string) (paths []string) {
	for _, match := range patchedFile().FindAllStringSubmatch(patch, -1) {
		paths = append(paths, strings.Clone(toolPath(strings.ReplaceAll(match[1], `\\`, `\`))))
	}
	return paths
}

var (
	// viewers print the files that they are given. So do filters, whose first operand is a pattern or script.
	viewers = []string{"cat", "head", "tail", "nl", "less", "bat", "type", "Get-Content", "sort", "uniq", "wc"}
	filters = []string{"grep", "egrep", "rg", "sed", "jq"}
)

// withShownFiles makes a read of a command that does nothing but show files, as some agents have no other way to read.
func withShownFiles(e history.ToolEvent, folder string) history.ToolEvent {
	commands, _ := shell.Commands(e.Command) // one that does not parse stays a command
	var paths []string
	for _, c := range commands {
		program, operands := path.Base(c.Words[0].Text), operandsOf(c)
		switch {
		case program == "cd" && len(operands) == 1:
			folder = joinPath(folder, operands[0])
			continue
		case slices.Contains(filters, program) && len(operands) > 0:
			operands = operands[1:]
		case !slices.Contains(viewers, program):
			return e
		}
		if len(operands) == 0 && !c.Piped {
			operands = []string{"."}
		}
		for _, operand := range operands {
			paths = append(paths, joinPath(folder, operand))
		}
	}
	// A redirection writes, or reads a file that the words do not name.
	if len(paths) > 0 && !strings.ContainsAny(strings.NewReplacer("2>/dev/null", "", "2>&1", "").Replace(e.Command), "<>") {
		e.Kind, e.Paths = history.ToolRead, paths
	}
	return e
}

// operandsOf leaves out flags, and the counts that follow them.
func operandsOf(c shell.Command) (operands []string) {
	for _, word := range c.Words[1:] {
		if !strings.HasPrefix(word.Text, "-") && strings.Trim(word.Text, "+0123456789") != "" {
			operands = append(operands, word.Text)
		}
	}
	return operands
}

func joinPath(folder, name string) string {
	if history.ParseWorkspace(name) != "" || strings.HasPrefix(name, "~") || strings.HasPrefix(name, "$") {
		return toolPath(name)
	}
	return path.Join(folder, toolPath(name))
}

// toolsInBlocks reads the content of a message in the form of Anthropic's API, or in that of the AI SDK.
func toolsInBlocks(content gjson.Result) (events []history.ToolEvent) {
	for _, block := range content.Array() {
		switch block.Get("type").Str {
		case "tool_use":
			events = append(events, toolCall(block.Get("id").Str, block.Get("name").Str, block.Get("input")))
		case "tool_result":
			events = append(events, toolResult(block.Get("tool_use_id").Str, block))
		case "tool-call":
			events = append(events, toolCall(block.Get("toolCallId").Str, block.Get("toolName").Str, block.Get("args")))
		case "tool-result":
			events = append(events, toolResult(block.Get("toolCallId").Str, block))
		}
	}
	return events
}
