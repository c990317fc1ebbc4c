package edit

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"agy-audit/internal/lazy"
	"agy-audit/internal/text"
	"agy-audit/scanner"
)

// A long invisible run is not spelt out, because it may encode a secret.
var invisibleRun = lazy.Regexp(`[\p{Cf}\x{FE00}-\x{FE0F}\x{E0100}-\x{E01EF}]{8,}`)

// Diff returns the change as a unified diff that is safe to print: secrets are
// masked, and nothing in it acts on a terminal or a CI runner.
func (f File) Diff() string {
	from, to := "a/"+text.Visible(f.OldName), "b/"+text.Visible(f.Name)
	if f.Before == nil {
		from = "/dev/null"
	} else if f.After == nil {
		to = "/dev/null"
	}
	unified := diff.Diff(from, []byte(f.oldMasked), to, []byte(f.masked))
	if len(unified) == 0 {
		unified = []byte("\n--- " + from + "\n+++ " + to + "\n")
	}
	_, hunks, _ := strings.Cut(string(unified), "\n") // the first line imitates a command
	if header, body, found := strings.Cut(hunks, "\n@@"); found {
		hunks = header + "\n@@" + scanner.Redact(body)
	}
	var out strings.Builder
	for line := range strings.Lines(invisibleRun().ReplaceAllString(hunks, "<hidden text>")) {
		// Tabs are harmless, and a patch needs them as they are.
		pieces := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		for i, piece := range pieces {
			pieces[i] = text.Safe(piece)
		}
		out.WriteString(strings.Join(pieces, "\t") + "\n")
	}
	return out.String()
}
