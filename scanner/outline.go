package scanner

import (
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// Outline finds the sections, list items, paragraphs and links in the Text of a facts.File.
func Outline(text string) facts.Outline {
	_, bodyStart := markdown.ParseFrontmatter(text)
	doc := markdown.ParseBody(text, bodyStart)
	return facts.Outline{Parts: doc.Parts(), Links: doc.Links(text)}
}

// RulePlaces says where an agent takes a new rule, the best place first. Each is a path with "/",
// from a project's folder or from "~", in which "*" stands for the rule's name.
func RulePlaces(agent string) []string {
	for _, known := range registry.Agents() {
		if known.ID == agent {
			return slices.Clone(known.Rules)
		}
	}
	return nil
}

// addBreaks says where each file that is cut or demoted could be parted. The files are those of docs, in their order.
func addBreaks(inventory *facts.Inventory, docs []*memory.Document) {
	demoted := map[string]bool{}
	for _, context := range inventory.Contexts {
		for _, entry := range context.Entries {
			if entry.Fate == facts.FateDemoted {
				demoted[entry.Path] = true
			}
		}
	}
	for i, file := range inventory.Files {
		if demoted[file.Path] || slices.ContainsFunc(file.Readings, func(r facts.Reading) bool { return r.Cut != nil }) {
			inventory.Files[i].Breaks = docs[i].Markdown().Breaks()
		}
	}
}
