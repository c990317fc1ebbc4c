package agents

import (
	"unicode/utf8"

	"agy-audit/scanner/facts"
)

const limitListingCharacters = "listing_characters"

// listing is the room that an agent has for telling the model of its skills.
type listing struct {
	// characters is the default limit, and overhead what each entry takes beside its name and description.
	characters, overhead int
}

// overflow returns the skills that come too late in the list to be described, or nil if all fit.
func (l *loader) overflow(items []*item, scope facts.Scope) *facts.Overflow {
	overflow := &facts.Overflow{Limit: l.limit(limitListingCharacters, scope), Certain: l.agent.wasRun}
	for _, it := range items {
		if it.Activation != facts.OnDemand || it.listing == 0 {
			continue
		}
		// A listing is measured in bytes, and these limits are in characters.
		description := it.field("description")
		size := it.listing
		if size >= len(description) {
			size -= len(description) - utf8.RuneCountInString(description)
		}
		if overflow.Characters += size + l.agent.pitfalls.listing.overhead; overflow.Characters > overflow.Limit {
			overflow.Skills = append(overflow.Skills, facts.ListedSkill{Name: it.Name, Path: it.doc.Path})
		}
	}
	if overflow.Limit == 0 || overflow.Skills == nil {
		return nil
	}
	return overflow
}
