package skills

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/danger"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

const (
	dangersPerFile = 100
	excerptColumns = 100
)

func dangersOf(doc *memory.Document, redact func(string) string) (dangers []facts.Danger, omissions gather.Omissions) {
	type key struct{}
	type found struct {
		signs   []danger.Sign
		stopped int
	}
	all := memory.Derive(doc, key{}, func() (f found) {
		f.signs, f.stopped = danger.Find(doc.Text)
		return f
	})
	if len(all.signs) > dangersPerFile {
		all.signs, all.stopped = all.signs[:dangersPerFile], all.signs[dangersPerFile].Start
	}
	if all.stopped > 0 {
		omissions.AddGap(doc.Path, "too many commands", fmt.Sprintf("it was searched for dangerous ones up to line %d", doc.Line(all.stopped)))
	}
	var prose *markdown.Document
	if len(all.signs) > 0 && !doc.IsScript && (doc.Kind != facts.KindResource || slices.Contains([]string{".md", ".mdc", ".mdx", ".txt"}, path.Ext(doc.Path))) {
		prose = doc.Markdown()
	}
	for _, sign := range all.signs {
		excerpt := redact(doc.Text[sign.Start:sign.End])
		dangers = append(dangers, factOf(sign, doc.Path, doc.Span(sign.Start, sign.End), excerpt, danger.Cues(doc.Path, doc.Text, prose, sign)))
	}
	return dangers, omissions
}

// dangersOfRuns searches the commands of hooks and servers, which their files hold only in escaped form.
// It leaves out a download that runs, which the command's own facts tell of, and a line that has a known danger.
func dangersOfRuns(runs []facts.AutoRun, known []facts.Danger) (dangers []facts.Danger) {
	for _, run := range runs {
		signs, _ := danger.Find(run.Command)
		if len(signs) == 0 || slices.ContainsFunc(known, func(d facts.Danger) bool { return d.Path == run.Path && d.Line == run.Line }) {
			continue
		}
		for _, sign := range signs {
			if run.Download == "" || !sign.IsDownload() {
				cues := danger.Cues("", run.Command, nil, sign)
				dangers = append(dangers, factOf(sign, run.Path, facts.Span{Line: run.Line}, run.Command[sign.Start:sign.End], cues))
			}
		}
	}
	return dangers
}

func factOf(sign danger.Sign, file string, span facts.Span, excerpt string, cues []string) facts.Danger {
	return facts.Danger{
		Path: file, Span: span, Behaviour: sign.Behaviour, Host: sign.Host, Subject: sign.Subject,
		Excerpt: text.Shorten(strings.Join(strings.Fields(excerpt), " "), excerptColumns), Cues: cues,
	}
}
