package staleness

import (
	"hash/maphash"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agy-audit/internal/textfile"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// mostSources is how many files of one commit are searched for the origin of a moved line.
const mostSources = 200

// writtenIn returns the commit that added a line of a text, or nil if the line is not committed.
// It does what "git blame -w -C" does, but for all files from one log, and without the
// filters that blame would run.
func (p *project) writtenIn(t *document, line int) *commit {
	if found, ok := t.births[line]; ok {
		return found
	}
	var found *commit
	if lines := p.savedLines(t); t.name != "" && line <= len(lines) {
		wanted := hashOf(lines[line-1])
		if p.hasLine(p.history.atHead(t.name), wanted) {
			found = p.firstHolding(t.name, wanted, nil)
		}
	}
	t.births[line] = found
	return found
}

// firstHolding returns the commit that added a line to a file, looking only before since.
func (p *project) firstHolding(name string, line lineHash, since *commit) *commit {
	found := since
	for edit := range p.history.editsOf(name) {
		if since != nil && edit.commit.order <= since.order || !p.hasLine(edit.After, line) {
			continue
		}
		if found = edit.commit; p.hasLine(edit.Before, line) {
			continue
		}
		if source := p.movedFrom(edit.commit, line); source != "" {
			return p.firstHolding(source, line, found)
		}
		break
	}
	return found
}

// movedFrom returns a file that had the line before a commit changed it.
func (p *project) movedFrom(c *commit, line lineHash) string {
	searched := 0
	for _, change := range c.changes {
		if change.Status == 'A' || !isProse(change.Path) {
			continue
		}
		if p.hasLine(change.Before, line) {
			return change.Path
		}
		if searched++; searched == mostSources {
			break
		}
	}
	return ""
}

func isProse(name string) bool {
	return path.Ext(name) == ".md" || path.Ext(name) == ".mdc" || path.Ext(name) == path.Base(name) && registry.IsMemoryName(path.Base(name))
}

// lineHash stands for a squeezed line. Hundreds of lines are sought in hundreds of versions, which is slow in their text.
type lineHash uint64

var lineSeed = maphash.MakeSeed()

func hashOf(line string) lineHash { return lineHash(maphash.String(lineSeed, line)) }

// hasLine says whether a committed text has a line.
func (p *project) hasLine(id string, line lineHash) bool {
	hashes, known := p.lineHashes[id]
	if !known {
		text := p.squeezed(id)
		for each := range strings.SplitSeq(text[1:len(text)-1], "\n") {
			hashes = append(hashes, hashOf(each))
		}
		p.lineHashes[id] = hashes
	}
	return slices.Contains(hashes, line)
}

// squeezed returns a committed text without its spaces, and with a line end on both sides.
func (p *project) squeezed(id string) string {
	if text, known := p.repository.Texts.Load(id); known {
		return text.(string)
	}
	text := "\n" + squeeze(p.history.text(id)) + "\n"
	if p.history.failure == nil { // or else another scan would not learn of it
		p.repository.Texts.Store(id, text)
	}
	return text
}

// squeeze drops spaces and tabs, several times as fast as a strings.Replacer.
func squeeze(text string) string {
	kept, n := make([]byte, len(text)), 0
	for _, c := range []byte(text) {
		kept[n] = c
		n += keepsByte[c]
	}
	return string(kept[:n])
}

var keepsByte = func() (keeps [256]int) {
	for c := range keeps {
		keeps[c] = 1
	}
	keeps[' '], keeps['\t'] = 0, 0
	return keeps
}()

// savedLines reads a file with something masked again, since such a line would match no commit.
func (p *project) savedLines(t *document) []string {
	type key struct{}
	if t.lines == nil && t.Masked != nil && len(t.Masked.Secrets)+len(t.Masked.Personal) == 0 && !t.Masked.Capped {
		t.lines = memory.Derive(t.Document, key{}, func() []string { return strings.Split(squeeze(t.Text), "\n") })
	}
	if t.lines == nil {
		saved, err := textfile.ReadFS(p.source.FS(filepath.Dir(t.Disk)), filepath.Base(t.Disk), memory.MaxBytes)
		if err != nil {
			saved = t.Text
		}
		t.lines = strings.Split(squeeze(saved), "\n")
	}
	return t.lines
}

// lastEdit finds the last commit that changed a text's words. Moving the file is no change.
func (p *project) lastEdit(t *document, now time.Time) (facts.LastEdit, bool) {
	head := p.history.head()
	id := p.history.at(head, t.name)
	if id == "" || p.squeezed(id) != "\n"+strings.Join(p.savedLines(t), "\n")+"\n" {
		return facts.LastEdit{}, false
	}
	last := p.lastChange(t.name, id, nil)
	if last == nil {
		return facts.LastEdit{}, false
	}
	return facts.LastEdit{
		Path: t.Path, Commit: last.short(), Date: last.date(), AgeDays: daysBetween(last.time, now),
		CommitsSince: last.order, ActiveDays: daysBetween(last.time, head.time),
	}, true
}

func (p *project) lastChange(name, id string, since *commit) *commit {
	for edit := range p.history.editsOf(name) {
		if since != nil && edit.commit.order <= since.order {
			continue
		}
		for _, other := range edit.commit.changes {
			if edit.Status == 'A' && other.Status == 'D' && other.Before == id {
				return p.lastChange(other.Path, id, edit.commit)
			}
		}
		return edit.commit
	}
	return since
}

func daysBetween(from, to time.Time) int { return max(0, int(to.Sub(from).Hours()/24)) }
