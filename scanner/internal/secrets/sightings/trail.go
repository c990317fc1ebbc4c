package sightings

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/secrets"
)

// A key in a shell's environment turns up in every session. Past manyFiles, a trail lists
// one place in each file, and of the conversations' files only the first listedHistoryFiles.
const manyFiles, listedHistoryFiles = 50, 20

// Trail is one value and everywhere it was seen.
type Trail struct {
	// Best is the match that says most about what kind of secret it is.
	Best secrets.Match
	// Part is what gitleaks' rules take for the value, if they see only a part of it. A dismissal may hold that.
	Part string

	files map[fileKey]*copies
	// unlistedFiles counts the files that were dropped, and unlistedPlaces the places in them.
	unlistedFiles, unlistedPlaces int
}

type fileKey struct {
	holder facts.Holder
	path   string
}

// copies are the places of one value in one file.
type copies struct {
	listed []Sighting
	more   int
	last   Position
}

func (c *copies) isFirsthand() bool {
	return slices.ContainsFunc(c.listed, func(seen Sighting) bool { return seen.isFirsthand() })
}

// Join adds the places of the same value in other files. It leaves other as it is.
func (t *Trail) Join(other *Trail) {
	maps.Copy(t.files, other.files)
	t.Part = max(t.Part, other.Part)
	t.unlistedFiles, t.unlistedPlaces = t.unlistedFiles+other.unlistedFiles, t.unlistedPlaces+other.unlistedPlaces
}

// Sightings yields the listed places, in no order.
func (t *Trail) Sightings() iter.Seq[*Sighting] {
	return func(yield func(*Sighting) bool) {
		for _, file := range t.files {
			for i := range file.listed {
				if !yield(&file.listed[i]) {
					return
				}
			}
		}
	}
}

// isEchoOf says whether a trail, whose value starts that of whole, lies only in conversations and is nobody's
// own value. One password can be the start of another, but a provider's key has no such relatives.
func (t *Trail) isEchoOf(whole *Trail) bool {
	for seen := range t.Sightings() {
		if seen.Chat == nil || seen.isFirsthand() && whole.Best.Kind().Prefix == "" {
			return false
		}
	}
	// A sample that was merely read gives a note, which must not stand in for an error.
	return slices.ContainsFunc(slices.Collect(whole.Sightings()), (*Sighting).isFirsthand)
}

// Bound drops late files from a trail through conversations that is still growing. It sorts only now and then.
func (t *Trail) Bound() {
	if len(t.files) >= 2*manyFiles {
		t.keepEarliest(manyFiles)
	}
}

// Settle ends a trail through conversations. describe completes each sighting, which may change their order.
func (t *Trail) Settle(describe func(*Sighting)) {
	t.keepEarliest(manyFiles) // so that the result does not depend on when Bound sorted
	for seen := range t.Sightings() {
		describe(seen)
	}
	if t.isLong() {
		t.keepEarliest(listedHistoryFiles)
	}
}

func (t *Trail) isLong() bool { return len(t.files)+t.unlistedFiles > manyFiles }

// keepEarliest counts and drops all but the first files. It also keeps each agent's first
// file in and outside the repository, since a finding names the agents and is ranked by where it lies,
// and the first that shows the value to be the person's own.
func (t *Trail) keepEarliest(most int) {
	if len(t.files) <= most {
		return
	}
	type origin struct {
		agent           string
		here, firsthand bool
	}
	const afterAllDates = "9999"
	met := map[origin]bool{}
	byFirstPlace := func(a, b *copies) int { return compare(&a.listed[0], &b.listed[0], afterAllDates) }
	for i, file := range slices.SortedFunc(maps.Values(t.files), byFirstPlace) {
		first := &file.listed[0]
		from := origin{first.Chat.Agent, first.Chat.Here, file.isFirsthand()}
		if i >= most && met[from] {
			delete(t.files, fileKey{first.Holder, first.Path})
			t.unlistedFiles, t.unlistedPlaces = t.unlistedFiles+1, t.unlistedPlaces+len(file.listed)+file.more
		}
		met[from] = true
	}
}

// Facts returns the listed places in time order.
func (t *Trail) Facts(dismissals *secrets.Dismissals, now time.Time) []facts.Secret {
	var places []Sighting
	for _, file := range t.files {
		listed := file.listed
		if t.isLong() {
			listed = listed[:1+max(0, slices.IndexFunc(listed, func(seen Sighting) bool { return seen.isFirsthand() }))]
		}
		places = append(places, listed...)
		places[len(places)-1].More = file.more + len(file.listed) - len(listed)
	}
	backdateToCommits(places)
	lastChat := ""
	for _, p := range places {
		if p.Holder == facts.HolderConversation {
			lastChat = max(lastChat, p.Date)
		}
	}
	slices.SortFunc(places, func(a, b Sighting) int { return compare(&a, &b, lastChat) })

	var label secrets.Label
	for _, p := range places {
		label = cmp.Or(label, p.label)
	}
	dismissed := dismissals.Holds(t.Best.Value) || t.Part != "" && dismissals.Holds(t.Part)
	expired, public := t.Best.HasExpired(now), t.Best.IsPublic()
	kind, trail, lastInChat := t.Best.Kind(), make([]facts.Secret, len(places)), 0
	for i, p := range places {
		p.Story, p.Dismissed = places[0].Fingerprint, dismissed
		p.Detector, p.Name, p.Prefix, p.Length, p.Generic = kind.Detector, kind.Name, kind.Prefix, kind.Length, kind.Generic
		p.Weak, p.Expired, p.Public = kind.Weak, expired, public
		p.Variable, p.Command, p.Host = label.Variable, label.Command, label.Host
		if p.Chat != nil {
			p.Chat, lastInChat = new(*p.Chat), i // the facts are masked in place, and a trail may serve many scans
		}
		trail[i] = p.Secret
	}
	trail[lastInChat].UnlistedFiles, trail[lastInChat].UnlistedPlaces = t.unlistedFiles, t.unlistedPlaces
	return trail
}

// backdateToCommits corrects a file's own date, which any edit or checkout resets.
func backdateToCommits(places []Sighting) {
	committed := map[string]string{}
	for _, p := range places {
		if p.Holder == facts.HolderCommit {
			committed[p.Path] = p.Date
		}
	}
	for i, p := range places {
		if date, ok := committed[p.Path]; ok {
			places[i].Date = min(p.Date, date)
		}
	}
}

var holderOrder = []facts.Holder{facts.HolderConversation, facts.HolderProposal, facts.HolderMemory, facts.HolderConfig, facts.HolderCommit}

// compare orders by day, and within a day in the way that a secret travels, since a
// file's date is too rough for more. A place with no date comes last on the day undated.
func compare(a, b *Sighting, undated string) int {
	return cmp.Or(
		cmp.Compare(cmp.Or(a.Date, undated), cmp.Or(b.Date, undated)),
		cmp.Compare(slices.Index(holderOrder, a.Holder), slices.Index(holderOrder, b.Holder)),
		FalseFirst(a.Date == "", b.Date == ""), FalseFirst(a.Secondary, b.Secondary),
		a.At.Truncate(time.Second).Compare(b.At.Truncate(time.Second)), FalseFirst(a.Inherited, b.Inherited),
		FalseFirst(a.Line > 0, b.Line > 0), cmp.Compare(a.Path, b.Path),
		cmp.Compare(a.stepNumber(), b.stepNumber()), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Fingerprint, b.Fingerprint),
	)
}

func (s *Sighting) stepNumber() int {
	if s.Step == nil {
		return -1
	}
	return *s.Step
}

// FalseFirst compares two booleans.
func FalseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
