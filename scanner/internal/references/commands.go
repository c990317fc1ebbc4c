package references

import (
	"path"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
)

// commandLanguages are the fence languages whose lines may be commands.
var commandLanguages = []string{
	"", "bash", "bat", "cmd", "console", "fish", "plain", "plaintext", "powershell", "ps1", "pwsh",
	"sh", "shell", "shell-session", "terminal", "text", "txt", "zsh",
}

var (
	proseCommand = lazy.Regexp(`\b(npm|pnpm|yarn|bun) run [a-z]([\w:.-]*\w)?`)
	shellToken   = lazy.Regexp(`&&|\|\|?|;|"[^"]*"|'[^']*'|[^\s;|&]+`)
	programName  = lazy.Regexp(`^[a-z.][\w./+-]*$`)
	assignment   = lazy.Regexp(`^[A-Z_][A-Z\d_]*=`)
)

var (
	// commandPrefixes are prompts, and programs that only run the next word.
	commandPrefixes = []string{"$", ">", "%", "sudo", "time", "env", "corepack"}
	// makers create their arguments, and outputMarks come right before a file that is written.
	makers      = []string{"mkdir", "touch", "tee", "New-Item"}
	copiers     = []string{"cp", "mv", "ln", "copy"}
	removers    = []string{"rm", "rmdir", "del", "Remove-Item"}
	outputMarks = []string{">", ">>", "2>", "-o", "--out", "--output", "--outfile", "--out-dir", "--output-dir"}
)

type shellWord struct {
	text       string
	start, end int
}

// commandLine reads a line of shell that starts in dir, and returns the folder in which it ends.
// Package shell is too strict for documentation, where "cp <from> src\a.ts" has no redirection and no escape.
func (f *referenceFinder) commandLine(start, end int, form Form, dir string) string {
	var words []shellWord
	for _, at := range shellToken().FindAllStringIndex(f.text[start:end], -1) {
		word := shellWord{f.text[start+at[0] : start+at[1]], start + at[0], start + at[1]}
		if word.text[0] == '#' || word.text == "//" {
			break
		}
		if word.text == "&&" || word.text == ";" || word.text[0] == '|' {
			dir, words = f.simpleCommand(words, form, dir), nil
			continue
		}
		words = append(words, unquoted(word))
	}
	return f.simpleCommand(words, form, dir)
}

// unquoted takes off quotes, and the parentheses of a subshell.
func unquoted(word shellWord) shellWord {
	inner := strings.TrimLeft(word.text, `"'(`)
	word.start += len(word.text) - len(inner)
	word.text = strings.TrimRight(inner, `"'),`)
	word.end = word.start + len(word.text)
	return word
}

func (f *referenceFinder) simpleCommand(words []shellWord, form Form, dir string) string {
	words = slices.DeleteFunc(words, func(word shellWord) bool { return word.text == "" })
	for len(words) > 0 && (slices.Contains(commandPrefixes, words[0].text) || assignment().MatchString(words[0].text)) {
		words = words[1:]
	}
	if len(words) == 0 {
		return dir
	}
	command := make([]string, len(words))
	for i, word := range words {
		command[i] = word.text
	}
	if programName().MatchString(command[0]) {
		f.add(Reference{Start: words[0].start, End: words[len(words)-1].end, Form: form, Command: command, Dir: dir})
	}
	for i, word := range words {
		cues := argumentCues(command, i)
		if option, _, ok := strings.Cut(word.text, "="); ok && strings.HasPrefix(option, "--") {
			word.start, cues.Created = word.start+len(option+"="), slices.Contains(outputMarks, option)
		}
		if !strings.Contains(word.text, " ") {
			f.addPath(word.start, word.end, Reference{Form: FormArgument, Dir: dir, Cues: cues})
		}
	}
	if command[0] != "cd" || len(command) < 2 {
		return dir
	}
	if target := command[1]; strings.ContainsAny(target[:1], "/~$") || len(dir) > longestPath {
		return target
	}
	return path.Join(dir, strings.ReplaceAll(command[1], `\`, "/"))
}

func argumentCues(command []string, i int) Cues {
	if i == 0 {
		return Cues{}
	}
	return Cues{
		Created: slices.Contains(makers, command[0]) || slices.Contains(outputMarks, command[i-1]) ||
			slices.Contains(copiers, command[0]) && i == len(command)-1,
		Negated: slices.Contains(removers, command[0]) || command[0] == "git" && command[1] == "rm",
		Hedged:  command[0] == "if" || command[0] == "test" || command[0] == "[" || command[0] == "[[",
	}
}
