package staleness

import (
	"path"
	"slices"
	"strings"
	"time"

	"agy-audit/internal/textfile"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

// mostSources is how many files of one commit are searched for the origin of a moved line.
const mostSources = 200

// writtenIn returns the commit that added a line of a text, or nil if the line is not committed.
// It does what "git blame -w -C" does, but for all files from one log, and without the
// filters that blame would run.
func (p *Project) writtenIn(t *Text, line int) *commit {
	if found, ok := t.births[line]; ok {
		return found
	}
	var found *commit
	if lines := t.savedLines(); t.name != "" && line <= len(lines) {
		wanted := "\n" + lines[line-1] + "\n"
		if strings.Contains(p.squeezed(p.objects.at(p.history.head(), t.name)), wanted) {
			found = p.firstHolding(t.name, wanted, nil)
		}
	}
	t.births[line] = found
	return found
}

// firstHolding returns the commit that added a line to a file, looking only before since.
func (p *Project) firstHolding(name, line string, since *commit) *commit {
	found := since
	for edit := range p.history.editsOf(name) {
		if since != nil && edit.commit.order <= since.order || !strings.Contains(p.squeezed(edit.after), line) {
			continue
		}
		if found = edit.commit; strings.Contains(p.squeezed(edit.before), line) {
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
func (p *Project) movedFrom(c *commit, line string) string {
	searched := 0
	for _, change := range c.changes {
		if change.status == 'A' || !slices.Contains(proseExtensions, path.Ext(change.path)) {
			continue
		}
		if strings.Contains(p.squeezed(change.before), line) {
			return change.path
		}
		if searched++; searched == mostSources {
			break
		}
	}
	return ""
}

var proseExtensions = []string{".md", ".mdc", ".cursorrules", ".windsurfrules"}

// squeezed returns a committed text without its spaces, and with a line end on both sides.
func (p *Project) squeezed(id string) string {
	text, ok := p.versions[id]
	if !ok {
		text = "\n" + squeeze(p.objects.text(id)) + "\n"
		p.versions[id] = text
	}
	return text
}

var squeeze = strings.NewReplacer(" ", "", "\t", "").Replace

// savedLines reads the file again, since a line with a masked secret would match no commit.
func (t *Text) savedLines() []string {
	if t.lines == nil {
		saved, err := textfile.Read(t.Disk, memory.MaxBytes)
		if err != nil {
			saved = t.Text
		}
		t.lines = strings.Split(squeeze(saved), "\n")
	}
	return t.lines
}

// LastEdit finds the last commit that changed a text's words. Moving the file is no change.
func (p *Project) LastEdit(t *Text, now time.Time) (facts.LastEdit, bool) {
	head := p.history.head()
	id := p.objects.at(head, t.name)
	if id == "" || p.squeezed(id) != "\n"+strings.Join(t.savedLines(), "\n")+"\n" {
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

func (p *Project) lastChange(name, id string, since *commit) *commit {
	for edit := range p.history.editsOf(name) {
		if since != nil && edit.commit.order <= since.order {
			continue
		}
		for _, other := range edit.commit.changes {
			if edit.status == 'A' && other.status == 'D' && other.before == id {
				return p.lastChange(other.path, id, edit.commit)
			}
		}
		return edit.commit
	}
	return since
}

func daysBetween(from, to time.Time) int { return max(0, int(to.Sub(from).Hours()/24)) }
