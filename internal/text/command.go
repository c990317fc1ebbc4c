package text

import (
	"strings"
	"unicode"

	"agy-audit/internal/lazy"
)

// shellWord leaves a shell nothing to act on but a "~", so scanned text in a hint cannot chain a command of its own.
const shellWord = `(?:[-\pL\pN_.@+/:~=,]|'[^']*'|\\')+`

var (
	commandInQuotes = lazy.Regexp(`"((?:agy-audit|git (?:-C ` + shellWord + ` )?(?:rm --cached|config core\.symlinks))(?: ` + shellWord + `)+)"`)
	commandWord     = lazy.Regexp(shellWord)
	quotedPart      = lazy.Regexp(`'([^']*)'|\\(')`)
)

// SplitCommands cuts a hint at the commands that it quotes. The parts at odd indexes are those, without their quotes.
func SplitCommands(hint string) (parts []string) {
	end := 0
	if strings.Contains(hint, `"agy-audit `) || strings.Contains(hint, `"git `) {
		for _, at := range commandInQuotes().FindAllStringSubmatchIndex(hint, -1) {
			parts, end = append(parts, hint[end:at[0]], hint[at[2]:at[3]]), at[1]
		}
	}
	return append(parts, hint[end:])
}

// Arguments gives the words of a command from SplitCommands, unquoted.
func Arguments(command string) []string {
	if !strings.Contains(command, "'") {
		return strings.Fields(command)
	}
	words := commandWord().FindAllString(command, -1)
	for i, word := range words {
		words[i] = quotedPart().ReplaceAllString(word, "$1$2")
	}
	return words
}

// CommandLine joins arguments for a POSIX shell, which still expands a leading "~/".
func CommandLine(arguments ...string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune("-_.@+/:=,", r)
	}
	words := make([]string, len(arguments))
	for i, word := range arguments {
		if words[i] = word; word == "~" {
			continue
		}
		if rest := strings.TrimPrefix(word, "~/"); word == "" || strings.ContainsFunc(rest, special) {
			words[i] = word[:len(word)-len(rest)] + "'" + strings.ReplaceAll(rest, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
