package proposals

import (
	"path/filepath"
	"slices"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

// NewestFirst returns the proposals among docs that the plan judges.
func NewestFirst(plan memory.Plan, docs []*memory.Document) (found []*memory.Document) {
	written := map[*memory.Document]time.Time{}
	for _, doc := range docs {
		// Earlier revisions are proposals too, under longer names. Only a review can name one.
		isLatest := doc.Kind == facts.KindProposal && memory.IsProposal(filepath.Base(doc.Path))
		if isReviewed := plan.Review && plan.Only != ""; !plan.Judges(doc) || !isLatest && !isReviewed {
			continue
		}
		if info, err := plan.Source.Stat(doc.Disk); err == nil {
			written[doc] = info.ModTime()
		}
		found = append(found, doc)
	}
	slices.SortStableFunc(found, func(a, b *memory.Document) int { return written[b].Compare(written[a]) })
	return found
}
