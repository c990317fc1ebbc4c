package scanner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather/wording"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/proposal"
)

// trial follows one proposed change to its target, and tries it there. Nothing is written.
type trial struct {
	*proposalReader
	doc    *memory.Document
	change *proposal.Change
	// workspace is "" when it is not known.
	workspace string

	// file is the target on disk, and current its text.
	file, current string
	exists        bool
}

func (t *trial) run() facts.Target {
	target := facts.Target{Path: t.change.Target, Line: t.doc.Line(t.change.Offset), State: facts.TargetUnknown}
	if target.Why = t.locate(); target.Why != "" {
		return target
	}
	target.Global, target.Why = t.isGlobal(), "it says that its scope is global, but names no file"
	if t.change.Target != proposal.GlobalScope {
		target.Path, target.Why = t.nameOf(t.file), t.readTarget(target.Global)
	}
	switch {
	case !t.change.HasText():
		target.State, target.Why = facts.TargetNoText, ""
		return target
	case t.change.IsApplied(t.current) && target.Why == "":
		target.State = facts.TargetApplied
		return target
	case target.Global:
		t.noteClues(target.Path)
	}
	if target.Why != "" {
		return target
	}
	return t.try(target)
}

// locate sets the target's file, or says why it cannot.
func (t *trial) locate() (why string) {
	written := t.change.Target
	switch rest, inGemini := proposal.InGeminiFolder(written); {
	case inGemini:
		t.file = filepath.Join(t.places.Gemini, rest)
	case strings.HasPrefix(written, "~/"):
		t.file = filepath.Join(t.places.Home, strings.TrimPrefix(written, "~/"))
	case proposal.IsRooted(written):
		t.file = t.onThisMachine(written)
	case t.workspace != "":
		t.file = filepath.Join(t.workspace, written)
	default:
		return "the folder that its conversation ran in is not known"
	}
	if !filepath.IsAbs(t.file) {
		return "it is on another machine"
	}
	if t.workspace != "" {
		t.workspace = resolved(t.workspace)
	}
	if t.file = t.withRealTop(t.file); !t.isGlobal() {
		return t.locateProject()
	}
	if !isFolder(t.workspace) {
		t.workspace = ""
	}
	return ""
}

// onThisMachine reads another machine's path to the workspace, which it knows by the folder's name.
func (t *trial) onThisMachine(written string) string {
	top, rest, named := strings.Cut(written, "/"+filepath.Base(t.workspace)+"/")
	if t.workspace == "" || !named || filepath.IsAbs(top) && isFolder(filepath.Join(top, filepath.Base(t.workspace))) {
		return filepath.FromSlash(written)
	}
	return filepath.Join(t.workspace, rest)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// withRealTop resolves the links above a project or the home, such as /var on macOS.
// Those inside stay, since agents go by the names that they find there.
func (t *trial) withRealTop(file string) string {
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if top := resolved(dir); slices.Contains([]string{t.workspace, t.places.Root, t.places.Home}, top) {
			return filepath.Join(top, file[len(dir):])
		}
	}
	return file
}

// locateProject makes the workspace one that holds the file.
func (t *trial) locateProject() (why string) {
	root, inRepository := memory.RepoRoot(filepath.Dir(t.file))
	switch {
	case t.workspace != "" && isBelow(t.workspace, t.file):
	case t.belongsToRepository(t.doc) && (!t.options.Review || !t.covers(facts.ScopeHistory)):
		return "it is outside the repository" // a stranger's file must not steer the scan elsewhere
	case isBelow(t.places.Root, t.file):
		t.workspace = t.places.Root
	case inRepository:
		t.workspace = root
	default:
		return "it is in no project on this machine"
	}
	if !isFolder(t.workspace) {
		return "its project's folder is gone"
	}
	return ""
}

// isGlobal says whether the file is in an agent's folder of the home. A project can be there too.
func (t *trial) isGlobal() bool {
	isProject := t.workspace != "" && !isBelow(t.workspace, t.places.Gemini) && !isBelow(t.workspace, t.places.Home)
	if isProject && isBelow(t.workspace, t.file) {
		return false
	}
	name, inHome := memory.Below(t.places.Home, t.file)
	return isBelow(t.places.Gemini, t.file) || inHome && strings.HasPrefix(name, ".")
}

// nameOf names a file as the reports of this scan do, whichever project it is in.
func (t *trial) nameOf(file string) string {
	if name, ok := t.places.InRepo(file); ok && !isBelow(t.places.Root, t.places.Home) {
		return name
	}
	return t.places.InHome(file)
}

// readTarget reads the file aside, so that it is not audited as part of this scan.
func (t *trial) readTarget(global bool) (why string) {
	within := facts.ScopeWorkspace
	if global {
		within = facts.ScopeGlobal
	}
	if global && !t.covers(facts.ScopeGlobal) {
		return "the global scope was not scanned"
	}
	doc := t.sideStore(t.workspace, t.file).Open(t.file, within, facts.KindInclude)
	switch {
	case doc == nil && t.change.NeedsFile():
		return "the file that it edits is not there"
	case doc == nil:
	case doc.Problem != nil:
		return doc.Problem.Detail
	default:
		t.current, t.exists = doc.Text, true
	}
	return ""
}

// added returns the new text without its frontmatter, and the way from an offset in it to a line of the proposal.
func (t *trial) added() (body string, lineAt func(offset int) int) {
	text, offsets := t.change.Added(t.current)
	_, bodyStart := markdown.ParseFrontmatter(text)
	draft := &memory.Document{File: facts.File{Text: text}}
	return text[bodyStart:], func(offset int) int { return t.doc.Line(offsets[draft.Line(bodyStart+offset)-1]) }
}

func (t *trial) noteClues(target string) {
	body, lineAt := t.added()
	found := t.projects.Clues(wording.Draft{Path: t.doc.Path, File: t.file, Body: body, LineAt: lineAt}, target)
	t.inventory.ProjectClues = append(t.inventory.ProjectClues, found.ProjectClues...)
	t.inventory.DoubtedClues = append(t.inventory.DoubtedClues, found.DoubtedClues...)
}

// try models the loading with the change made.
func (t *trial) try(target facts.Target) facts.Target {
	if t.trials++; t.trials > mostTrials {
		target.Why = "too many newer changes are pending"
		return target
	}
	text, agent := t.change.Apply(t.current), Agents()[0]
	result := t.whatIf(t.workspace, t.file, text)
	if result.target == nil || len(result.target.Readings) == 0 {
		target.Why = agent.Name + " does not load that file by itself"
		return target
	}
	reading := result.target.Readings[0]
	effect := &facts.Effect{
		Agent: agent.ID, AgentName: agent.Name, Creates: !t.exists, AddedBytes: len(text) - len(t.current),
		Activation: reading.Activation, Obstacle: reading.Obstacle, Before: loadSize(result.before), After: loadSize(result.after),
	}
	_, described := result.target.Frontmatter.Fields["description"]
	effect.Undescribed = reading.Expects.Description && reading.Obstacle == nil && !described
	if effect.AddedBytes > 0 && reading.Activation != facts.Never {
		effect.Cut = reading.Cut
	}
	docs := map[string]*memory.Document{}
	for _, doc := range result.documents {
		docs[doc.Path] = doc
	}
	before := demotedIn(result.before)
	for _, path := range demotedIn(result.after) {
		if doc := docs[path]; doc != nil && (doc == result.target || !slices.Contains(before, path)) {
			effect.Demoted = append(effect.Demoted, t.pathOf(doc))
		}
	}
	if reading.Kind != facts.KindSkill {
		t.compare(effect, result)
	}
	target.State, target.Effect = facts.TargetPending, effect
	return target
}

// pathOf names a document of the trial, whose own path may start at another project.
func (t *trial) pathOf(doc *memory.Document) string {
	if doc.Scope != facts.ScopeWorkspace {
		return doc.Path
	}
	return t.nameOf(doc.Disk)
}

func loadSize(context facts.Context) facts.Load {
	if context.Budget == nil {
		return facts.Load{Bytes: context.Bytes, BytesPerToken: context.BytesPerToken}
	}
	return facts.Load{Bytes: context.Budget.Bytes, LimitBytes: context.Budget.LimitBytes, BytesPerToken: context.BytesPerToken}
}

func demotedIn(context facts.Context) (paths []string) {
	for _, entry := range context.Entries {
		if entry.Fate == facts.FateDemoted {
			paths = append(paths, entry.Path)
		}
	}
	return paths
}

// compare sets the new text against all that would be always on beside it, the rest of its own file included.
func (t *trial) compare(effect *facts.Effect, result whatIfResult) {
	rest := &memory.Document{File: result.target.File}
	rest.Text = t.change.Kept(t.current)
	_, rest.BodyStart = markdown.ParseFrontmatter(rest.Text)
	docs := slices.DeleteFunc(slices.Clone(result.documents), func(doc *memory.Document) bool { return doc == result.target })
	body, lineAt := t.added()
	draft := wording.Draft{Name: result.target.Path, Body: body, LineAt: lineAt}
	effect.Repeats, effect.Conflicts = wording.Overlaps(draft, result.after, append(docs, rest), t.pathOf)
	if effect.Activation != facts.Always {
		effect.Conflicts = nil // a rule for some files or tasks may well be an exception
	}
}
