// Package shell splits a script that a shell would really run, such as a hook's, into its commands. It runs and expands nothing.
package shell

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Command is a program with its arguments, without variable settings and redirections.
type Command struct {
	Words []Word
	// Piped is true when it reads what another command writes, as sh does in "curl x | sh".
	Piped bool
	// Output is the file to which ">" sends what it writes.
	Output string
}

// Word is one word, without quotes and escapes. An expansion such as $HOME or $(date) stays as written.
type Word struct {
	Text string
	// Start and End are offsets in the script, around the quotes.
	Start, End int
}

// longestScript bounds the parser's recursion, in bytes.
const longestScript = 64 << 10

// Commands returns the commands of a bash script in the order in which they start, those in substitutions too.
func Commands(script string) ([]Command, error) {
	if len(script) > longestScript {
		return nil, fmt.Errorf("the script is longer than %d KiB", longestScript>>10)
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, fmt.Errorf("not valid shell: %w", err)
	}
	var all []Command
	piped := map[syntax.Command]bool{}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			piped[node.Y.Cmd] = node.Op == syntax.Pipe || node.Op == syntax.PipeAll
		case *syntax.Stmt:
			if call, ok := node.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
				all = append(all, commandOf(script, call, node.Redirs, piped[call]))
			}
		}
	}
	return all, nil
}

func commandOf(script string, call *syntax.CallExpr, redirects []*syntax.Redirect, piped bool) Command {
	command := Command{Piped: piped}
	for _, word := range call.Args {
		command.Words = append(command.Words, Word{unquote(script, word.Parts, false), offset(script, word.Pos()), offset(script, word.End())})
	}
	for _, redirect := range redirects {
		switch redirect.Op {
		case syntax.RdrIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			command.Piped = false
		case syntax.RdrOut:
			if redirect.N == nil || redirect.N.Value == "1" {
				command.Output = unquote(script, redirect.Word.Parts, false)
			}
		}
	}
	return command
}

func offset(script string, at syntax.Pos) int { return min(int(at.Offset()), len(script)) }

func unquote(script string, parts []syntax.WordPart, inQuotes bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			for i := 0; i < len(part.Value); i++ {
				if rest := part.Value[i:]; len(rest) > 1 && rest[0] == '\\' && (!inQuotes || strings.IndexByte("$`\"\\", rest[1]) >= 0) {
					i++
				}
				text.WriteByte(part.Value[i])
			}
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(unquote(script, part.Parts, true))
		default:
			end := offset(script, part.End())
			text.WriteString(script[min(offset(script, part.Pos()), end):end])
		}
	}
	return text.String()
}
