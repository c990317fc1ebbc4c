package finding

import (
	"fmt"
	"slices"
	"strings"
)

// Join says which other findings a finding is told together with. Each keeps its own fingerprint and fix.
type Join struct {
	// Kind is equal among the findings that share a message when they share a line.
	// Also is the sentence that this one then adds to it.
	Kind string `json:"kind"`
	Also string `json:"also"`
	// Cause, if set, is equal among the findings that one change caused, in any file.
	// Message and Hint then speak for all of them.
	Cause   string `json:"cause"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	// Part is what the finding is about, if that is only a part of what the change took. Findings that
	// are all about one part stay apart.
	Part string `json:"part"`
}

// Leaders gives, for each finding, the index of the first one that it is told with: its own if it stands alone.
func Leaders(findings []Finding) []int {
	type lineKey struct {
		kind, path string
		line       int
	}
	leaders, byCause, byLine := make([]int, len(findings)), map[string]int{}, map[lineKey]int{}
	shared := sharedCauses(findings)
	for i, f := range findings {
		if leaders[i] = i; f.Join == nil {
			continue
		}
		line := lineKey{f.Join.Kind, f.Path, f.Line}
		if leader, ok := byCause[f.Join.Cause]; ok && shared[f.Join.Cause] {
			leaders[i] = leader
		} else if leader, ok := byLine[line]; ok {
			leaders[i] = leader
		} else {
			byCause[f.Join.Cause], byLine[line] = i, i
		}
	}
	return leaders
}

func sharedCauses(findings []Finding) map[string]bool {
	shared, parts := map[string]bool{}, map[string]string{}
	for _, f := range findings {
		if f.Join == nil || f.Join.Cause == "" {
			continue
		}
		earlier, seen := parts[f.Join.Cause]
		shared[f.Join.Cause] = shared[f.Join.Cause] || f.Join.Part == "" || seen && earlier != f.Join.Part
		parts[f.Join.Cause] = f.Join.Part
	}
	return shared
}

// Fold tells the findings of one line, or of one cause, as one. They must come worst first.
// Only what is shown is folded: baselines, waivers, comparisons and fixes work on the single findings.
func Fold(findings []Finding) (folded []Finding) {
	followers := map[int][]Finding{}
	leaders := Leaders(findings)
	for i, leader := range leaders {
		if leader != i {
			followers[leader] = append(followers[leader], findings[i])
		}
	}
	folded = slices.Grow(folded, len(findings))
	for i, f := range findings {
		if leaders[i] == i {
			folded = append(folded, f.with(followers[i]))
		}
	}
	return folded
}

func (f Finding) with(others []Finding) Finding {
	const mostSentences = 3
	if len(others) == 0 {
		return f
	}
	f.Related = slices.Clone(f.Related)
	places, names, said := 1, false, []string{f.Join.Also}
	for _, other := range others {
		f.Related = append(append(f.Related, Related{other.Place, other.Key}), other.Related...)
		if f.Join.Cause != "" && other.Join.Cause == f.Join.Cause {
			places, names = places+1, names || other.Key != f.Key
		} else if !slices.Contains(said, other.Join.Also) && len(said) <= mostSentences {
			said = append(said, other.Join.Also)
		}
	}
	if names {
		f.Message, f.Hint = fmt.Sprintf("%s It is named in %d places.", f.Join.Message, places), f.Join.Hint
	}
	said[0] = f.Message
	f.Message = strings.Join(said, " ")
	return f
}
