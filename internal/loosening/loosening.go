// Package loosening words what the settings keep a scan from saying, for the scan's formats and the report's alike.
package loosening

import (
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
)

// Sentences names the policies that are off or lowered, and counts the excluded files.
func Sentences(loosened []finding.Loosening, excludedFiles int) (sentences []string) {
	var off, lowered []string
	for _, l := range loosened {
		where := ""
		if l.Only != "" {
			where = " (" + l.Only + " only)"
		}
		if l.To == "off" {
			off = append(off, l.Policy+where)
		} else {
			lowered = append(lowered, l.Policy+" to "+string(l.To)+where)
		}
	}
	if len(off) > 0 {
		sentences = append(sentences, "The config switches off "+text.List(off)+".")
	}
	if len(lowered) > 0 {
		sentences = append(sentences, "The config lowers "+text.List(lowered)+".")
	}
	if excludedFiles > 0 {
		sentences = append(sentences, "The settings exclude "+text.Count(excludedFiles, "file")+".")
	}
	return sentences
}
