package settings

// A command here is known to run, so it is parsed, and a download from any address counts.
// Package danger reads prose and code too, so it parses nothing and must be narrower.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/shell"
)

// PowerShell's way with parentheses is no valid shell.
var evaluatedFetch = lazy.Regexp(`(?i)\b(?:iex|invoke-expression)\s*\$?\(.*\b(?:iwr|irm|invoke-webrequest|invoke-restmethod|downloadstring)\b.*?(https?://[^\s'")]+)`)

func evaluatedDownload(line string) string {
	if lower := strings.ToLower(line); strings.Contains(lower, "iex") || strings.Contains(lower, "invoke-expression") {
		if match := evaluatedFetch().FindStringSubmatch(comment().ReplaceAllString(line, "")); match != nil {
			return match[1]
		}
	}
	return ""
}

// downloadInScript goes line by line through a script that is too long to parse, or is in another shell's syntax.
func downloadInScript(script string) string {
	whole := launchOfLine(script)
	for line := range strings.Lines(script) {
		if whole.Calls != nil || whole.Download != "" {
			break
		}
		if strings.Contains(line, "://") {
			whole.Download = launchOfLine(line).Download
		}
	}
	return whole.Download
}

func isAddress(word string) bool {
	return strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://")
}

// downloadRunBy returns the address of the download that commands[i] makes, if the line runs it.
// A package that npx or uvx installs is not counted.
func downloadRunBy(commands []shell.Command, i int) string {
	words := unwrapped(wordsOf(commands[i]))
	if program := programOf(words); isAddress(program) && len(words) > 1 {
		return program
	}
	if !slices.Contains(shell.Fetchers, programName(words[0])) {
		return ""
	}
	const reach = 20 // commands, so that a long script is not searched again for each download
	saved, piped := cmp.Or(commands[i].Output, savedAs(words)), true
	for j := max(0, i-reach); j < min(len(commands), i+reach); j++ {
		program := programOf(unwrapped(wordsOf(commands[j])))
		piped = piped && (j <= i || commands[j].Piped)
		switch {
		case j < i && isSubstitutedInto(commands[i], commands[j], program),
			j > i && piped && program == "",
			j > i && saved != "" && path.Clean(program) == path.Clean(saved) && !strings.Contains(strings.Join(wordsOf(commands[j]), " "), " --version"):
			if at := slices.IndexFunc(words, isAddress); at >= 0 {
				return words[at]
			}
			return words[0]
		}
	}
	return ""
}

// isSubstitutedInto says whether what a command prints is the program that another runs, as in sh <(curl x).
func isSubstitutedInto(inner, outer shell.Command, program string) bool {
	isSubstitution := strings.HasPrefix(program, "$(") || strings.HasPrefix(program, "<(") || strings.HasPrefix(program, "`")
	return isSubstitution && slices.ContainsFunc(outer.Words, func(w shell.Word) bool {
		return w.Text == program && w.Start < inner.Words[0].Start && inner.Words[0].End < w.End
	})
}

// savedAs returns the file that a download is written to, or the name that it has in its address.
func savedAs(words []string) (file string) {
	for i, word := range words {
		if name, ok := strings.CutPrefix(word, "--output-document="); ok {
			return name
		}
		isFlag := strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.HasSuffix(strings.ToLower(word), "o")
		if (isFlag || word == "--output" || strings.EqualFold(word, "-OutFile")) && i+1 < len(words) && !isAddress(words[i+1]) {
			return words[i+1]
		} else if isAddress(word) && path.Ext(word) != "" {
			file = path.Base(word)
		}
	}
	return file
}
