package staleness

import (
	"slices"

	"agy-audit/scanner/facts"
)

// The cues by which a fact is listed as doubted. facts.Doubted says what each means.
const (
	cueAlternative = "alternative"
	cueBare        = "bare"
	cueForUsers    = "for-users"
	cueFuture      = "future"
	cuePlaceholder = "placeholder"
	cueWordlike    = "wordlike"
)

// Most texts are full of doubted names, and every fact costs the policies time.
const (
	mostDoubtsInFile = 20
	mostDoubtsInScan = 500
)

// record adds a fact to the asserted ones or, with a cue, to the doubted. mention is the fact's own.
func record[F any](r *results, asserted, doubted *[]F, fact *F, mention *facts.Mention, cue string) {
	switch {
	case cue == "":
		*asserted = append(*asserted, *fact)
	case r.doubts == mostDoubtsInScan || r.doubtsByFile[mention.Path] == mostDoubtsInFile:
		r.Doubted.Unlisted++
	default:
		r.doubts++
		r.doubtsByFile[mention.Path]++
		mention.Cues = slices.Compact(slices.Sorted(slices.Values(append(mention.Cues, cue))))
		*doubted = append(*doubted, *fact)
	}
}
