package settings

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/configfile"
	"agy-audit/scanner/internal/shell"
)

var (
	shells = slices.Concat(shell.Shells, shell.PowerShells, []string{"cmd"})
	// evaluators run the text or the file that they are given in the shell itself.
	evaluators = []string{"eval", "source", ".", "iex", "invoke-expression"}
	// wrappers run the command that follows them.
	wrappers = []string{"sudo", "env", "exec", "nohup", "command", "time", "timeout", "nice"}
	// codeFlags have a shell or an interpreter take its program from the next argument.
	codeFlags = []string{"-e", "--eval", "-command", "/c"}
)

// programName is a command's name without its folder, version and ending.
func programName(word string) string {
	name := strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/"))), ".exe")
	if strings.HasPrefix(name, "python") && strings.Trim(name[len("python"):], "0123456789.") == "" {
		return "python"
	}
	return name
}

func takesCode(name string) bool {
	return slices.Contains(shells, name) || slices.Contains(shell.Interpreters, name)
}

// isCodeFlag also knows -c behind a shell's other flags, as in -euc.
func isCodeFlag(word string) bool {
	word = strings.ToLower(word)
	return slices.Contains(codeFlags, word) || strings.HasPrefix(word, "-") && strings.TrimLeft(word[1:], "eilux") == "c"
}

// runsAnything says whether a command that starts with these words can be any program.
func runsAnything(words []string) bool {
	name := programName(words[0])
	if len(words) == 1 {
		return takesCode(name) || name == "eval" || name == "sudo"
	}
	return len(words) == 2 && takesCode(name) && isCodeFlag(words[1])
}

// launch describes a command, which is a line for a shell unless it has a list of arguments. It also returns
// all the text that is known to run: the line and its script. inPlace is false where the working folder is not known.
func (r *reader) launch(command string, args *configfile.Node, isLine, inPlace bool) (launch facts.Launch, text string) {
	if isLine && args == nil {
		launch = launchOfLine(command)
	} else {
		launch = launchOfWords(append([]string{command}, args.Strings()...))
	}
	var script string
	if launch.Script, script = r.script(launch, inPlace); launch.Download == "" && launch.Script != nil && isShellScript(launch.Script.Written, script) {
		launch.Script.Download = downloadInScript(script)
	}
	return r.redacted(launch), launch.Command + "\n" + script
}

// redacted masks the line as a whole, since a word alone does not show that it is a password.
func (r *reader) redacted(launch facts.Launch) facts.Launch {
	if launch.Script != nil {
		launch.Script.Download = r.Redact(launch.Script.Download)
	}
	line := r.Redact(launch.Command)
	if line == launch.Command {
		return launch
	}
	masked := launchOfLine(line)
	masked.Script, masked.Download = launch.Script, r.Redact(launch.Download)
	return masked
}

func launchOfWords(words []string) facts.Launch {
	quoted := slices.Clone(words)
	for i, word := range words {
		if strings.ContainsAny(word, " \t\n'\"|&;<>()`#\\") {
			quoted[i], _ = syntax.Quote(word, syntax.LangBash)
		}
	}
	return launchOfLine(strings.Join(quoted, " "))
}

func launchOfLine(line string) facts.Launch {
	launch := facts.Launch{Command: line}
	addCalls(&launch, line, 0)
	launch.Download = cmp.Or(launch.Download, evaluatedDownload(line))
	return launch
}

func addCalls(launch *facts.Launch, line string, depth int) {
	const mostDepth = 3
	commands, _ := shell.Commands(line) // what is not shell has no calls
	for i, command := range commands {
		words := wordsOf(command)
		launch.Calls = append(launch.Calls, facts.Call{Words: words})
		words = unwrapped(words)
		if launch.Download == "" {
			launch.Download = downloadRunBy(commands, i)
		}
		if at := slices.IndexFunc(words, isCodeFlag); at > 0 && depth < mostDepth && slices.Contains(shells, programName(words[0])) {
			addCalls(launch, strings.Join(words[at+1:], " "), depth+1)
		}
	}
}

func wordsOf(command shell.Command) (words []string) {
	for _, word := range command.Words {
		words = append(words, word.Text)
	}
	return words
}

// unwrapped drops sudo and its like, with their flags, variables and numbers.
func unwrapped(words []string) []string {
	for len(words) > 1 && slices.Contains(wrappers, programName(words[0])) {
		for words = words[1:]; len(words) > 1 && (strings.IndexAny(words[0], "-0123456789") == 0 || strings.Contains(words[0], "=")); {
			if words[0] == "-u" && len(words) > 2 { // it names a user or a variable
				words = words[1:]
			}
			words = words[1:]
		}
	}
	return words
}

// programOf returns the argument that a shell or an interpreter runs, or the command itself. It is "" for the standard input.
func programOf(words []string) string {
	name, rest := programName(words[0]), words[1:]
	if len(rest) > 0 && rest[0] == "run" && (name == "uv" || name == "deno" || name == "bun") {
		rest = rest[1:]
	} else if !takesCode(name) && !slices.Contains(evaluators, name) {
		return words[0]
	}
	for i, word := range rest {
		switch {
		case word == "-" || word == "-s" || word == "/dev/stdin":
			return ""
		case word == "pipefail" && i > 0:
		case !strings.HasPrefix(word, "-"), word == "--version", name == "python" && word != "-m" && strings.HasPrefix(word, "-m"):
			return word
		}
	}
	return ""
}
