package policies

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"

	"agy-audit/internal/bulk"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// addFingerprints identifies each of one policy's findings by its path, its key,
// and its ordinal among those that share both. No line number goes in, so it
// survives edits elsewhere. Users store fingerprints: the recipe must never change.
func addFingerprints(findings []finding.Finding) {
	bulk.SortStable(findings, func(a, b *finding.Finding) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	seen := make(map[string]int, len(findings))
	for i := range findings {
		f := &findings[i]
		if f.Fingerprint != "" {
			continue // a secret's comes with its fact
		}
		identity := strings.Join([]string{f.Policy, f.Path, f.Key}, "\x00")
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", identity, seen[identity]))
		f.Fingerprint = hex.EncodeToString(sum[:8])
		seen[identity]++
	}
}

// guessKeys serves custom policies that give no key. It takes the message without
// its figures, which may be sizes or line numbers, and the text of the line.
func guessKeys(findings []finding.Finding, files []facts.File) {
	texts, lines := map[string]string{}, map[string][]string{}
	for _, file := range files {
		texts[file.Path] = file.Text
	}
	for i, f := range findings {
		if f.Key != "" || f.Measure != 0 {
			continue
		}
		findings[i].Key = strings.Join(strings.FieldsFunc(f.Message, func(r rune) bool { return !unicode.IsLetter(r) }), " ")
		if lines[f.Path] == nil {
			lines[f.Path] = strings.Split(texts[f.Path], "\n")
		}
		if f.Line > 0 && f.Line <= len(lines[f.Path]) {
			findings[i].Key += "\n" + strings.TrimSpace(lines[f.Path][f.Line-1])
		}
	}
}
