package ci

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/view"
)

// What a GitHub runner keeps of one step's annotations.
const (
	annotationsPerLevel = 10
	annotationLength    = 4096
)

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// WriteAnnotations writes workflow commands, and then the totals as plain lines.
func WriteAnnotations(w io.Writer, s view.Scan) error {
	var lines, plainLines []string
	seen, unshown := map[finding.Severity]int{}, 0
	if effects := s.Effects(); effects != nil {
		lines, seen[finding.Note] = append(lines, effectAnnotation("notice", s, effects)), 1
	}
	if loosenings := s.Loosenings(); loosenings != nil {
		lines, seen[finding.Warning] = append(lines, effectAnnotation("warning", s, loosenings)), 1
	}
	for _, f := range s.Outcome.Active {
		if seen[f.Severity]++; seen[f.Severity] > annotationsPerLevel {
			unshown++
			continue
		}
		lines = append(lines, annotation(f))
	}
	if unshown > 0 {
		plainLines = append(plainLines, fmt.Sprintf("Not annotated: %s, as GitHub shows only %d of each severity. JSON has them all.",
			text.Count(unshown, "more finding"), annotationsPerLevel))
	}
	if s.ShowHidden {
		for _, f := range s.Outcome.Hidden {
			plainLines = append(plainLines, fmt.Sprintf("%s: %s: %s (%s)", view.PlaceWords(f.Place), f.Policy, f.Message, view.HiddenWords(f)))
		}
	}
	for _, line := range slices.Concat(plainLines, s.Caveats(), s.Remarks()) {
		lines = append(lines, text.Safe(line))
	}
	verdict := text.Safe(s.Verdict().Text)
	if s.ReadNothing() {
		// Nobody opens the log of a green check.
		verdict = "::warning title=agy-audit::" + escapeData.Replace(verdict)
	}
	_, err := fmt.Fprintln(w, strings.Join(append(lines, verdict), "\n"))
	return err
}

func annotation(f finding.Finding) string {
	command := string(f.Severity)
	if f.Severity == finding.Note {
		command = "notice"
	}
	message := text.Line(f.Message)
	var properties string
	if f.InRepo() {
		line := max(f.Line, 1)
		properties = fmt.Sprintf("file=%s,line=%d,endLine=%d,", property(strings.TrimPrefix(f.Path, "./")), line, line)
		if f.Column > 0 && f.EndColumn > f.Column {
			properties += fmt.Sprintf("col=%d,endColumn=%d,", f.Column, f.EndColumn)
		}
	} else {
		message = text.Safe(view.PlaceWords(f.Place)) + ": " + message
	}
	if f.Hint != "" {
		message += "\nHint: " + text.Line(f.Hint)
	}
	return "::" + command + " " + properties + "title=" + property(f.Policy) + "::" + escapeData.Replace(text.Clip(message, annotationLength))
}

func property(value string) string {
	return text.Safe(escapeProperty.Replace(value))
}
