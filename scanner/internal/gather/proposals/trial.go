package proposals

import (
	"cmp"
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/gather/wording"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/proposal"
)

// trial follows one proposed change to its target, and tries it there. Nothing is written.
type trial struct {
	*stage
	// Places are those of the scan.
	memory.Places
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
	if t.change.InDoubt {
		target.Why = "the proposal does not make plain that its text is meant for this file"
		return target
	}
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
	if target.Why == "" {
		if target.Effect, target.Why = t.try(); target.Effect != nil {
			target.State = facts.TargetPending
		}
	}
	return target
}

// storeAside returns an empty store for a session that would meet the target, whose workspace need not be the scanned one.
func (t *trial) storeAside(source memory.Source) *memory.Store {
	places := t.Places
	if places.Source = source; t.workspace != "" {
		root, _ := source.RepoRoot(t.workspace)
		places.Root, places.Start = source.Resolved(cmp.Or(root, t.workspace)), source.Resolved(t.workspace)
		if start := agents.StartFor(places.Root, t.file); len(start) > len(places.Start) {
			places.Start = start
		}
	}
	return t.Loading.Store.Aside(places)
}

func (t *trial) readTarget(global bool) (why string) {
	within := facts.ScopeWorkspace
	if global {
		within = facts.ScopeGlobal
	}
	if global && !t.Plan.Covers(facts.ScopeGlobal) {
		return "the global scope was not scanned"
	}
	doc := t.storeAside(t.Source).Open(t.file, within, facts.KindInclude)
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

// load returns what Antigravity, which wrote the proposal, loads at the store's start.
func (t *trial) load(store *memory.Store) facts.Context {
	request := t.Loading
	request.Store, request.Agents, request.StartOnly = store, []string{agents.All()[0].ID}, true
	request.RepoAgents = nil
	if store.Root != t.Root {
		request.Tree, request.RepoLimits = nil, nil
	}
	if request.Tree = cmp.Or(request.Tree, &memory.Tree{Partial: true}); t.workspace == "" {
		request.Tree = nil
	}
	contexts := agents.Load(request).Contexts
	return contexts[slices.IndexFunc(contexts, func(c facts.Context) bool { return c.Start })]
}

// try models the loading without the change and with it, or says why it cannot.
func (t *trial) try() (effect *facts.Effect, why string) {
	if t.trials++; t.trials > mostTrials {
		return nil, "too many newer changes are pending"
	}
	text, agent := t.change.Apply(t.current), agents.All()[0]
	drafted, err := t.Source.WithDrafts(map[string][]byte{t.file: []byte(text)}, t.Plan.Now)
	if err != nil {
		return nil, "no file can be saved at that path"
	}
	store := t.storeAside(drafted)
	before, after := t.load(t.storeAside(t.Source)), t.load(store)
	changed := store.Opened(drafted.Resolved(t.file))
	switch {
	case changed != nil && changed.Problem != nil:
		return nil, changed.Problem.Detail
	case changed == nil || len(changed.Readings) == 0:
		return nil, agent.Name + " does not load that file by itself"
	}
	reading, docs := changed.Readings[0], store.Documents()
	effect = &facts.Effect{
		Agent: agent.ID, AgentName: agent.Name, Creates: !t.exists, AddedBytes: len(text) - len(t.current),
		Activation: reading.Activation, Obstacle: reading.Obstacle, Before: loadSize(before), After: loadSize(after),
	}
	_, described := changed.Frontmatter.Fields["description"]
	effect.Undescribed = reading.Expects.Description && reading.Obstacle == nil && !described
	if effect.AddedBytes > 0 && reading.Activation != facts.Never {
		effect.Cut = reading.Cut
	}
	for _, doc := range demotedIn(after, docs) {
		if doc == changed || !slices.ContainsFunc(before.Entries, func(e facts.Entry) bool { return e.Path == doc.Path && e.Fate == facts.FateDemoted }) {
			effect.Demoted = append(effect.Demoted, t.pathOf(doc))
		}
	}
	if reading.Kind != facts.KindSkill {
		t.compare(effect, changed, after, docs)
	}
	return effect, ""
}

func loadSize(context facts.Context) facts.Load {
	if context.Budget == nil {
		return facts.Load{Bytes: context.Bytes, BytesPerToken: context.BytesPerToken}
	}
	return facts.Load{Bytes: context.Budget.Bytes, LimitBytes: context.Budget.LimitBytes, BytesPerToken: context.BytesPerToken}
}

// demotedIn returns the documents that a context has over its budget. docs are sorted by path.
func demotedIn(context facts.Context, docs []*memory.Document) (demoted []*memory.Document) {
	for _, entry := range context.Entries {
		i, found := slices.BinarySearchFunc(docs, entry.Path, func(doc *memory.Document, path string) int { return cmp.Compare(doc.Path, path) })
		if found && entry.Fate == facts.FateDemoted {
			demoted = append(demoted, docs[i])
		}
	}
	return demoted
}

// draft returns the new text without its frontmatter.
func (t *trial) draft() wording.Draft {
	text, offsets := t.change.Added(t.current)
	_, bodyStart := markdown.ParseFrontmatter(text)
	added := &memory.Document{File: facts.File{Text: text}}
	return wording.Draft{
		Path: t.doc.Path, File: t.file, Body: text[bodyStart:],
		LineAt: func(offset int) int { return t.doc.Line(offsets[added.Line(bodyStart+offset)-1]) },
	}
}

func (t *trial) noteClues(target string) {
	found := t.Projects.Clues(t.draft(), target)
	t.ProjectClues, t.DoubtedClues = append(t.ProjectClues, found.ProjectClues...), append(t.DoubtedClues, found.DoubtedClues...)
}

// compare sets the new text against all that would be always on beside it, the rest of its own file included.
func (t *trial) compare(effect *facts.Effect, changed *memory.Document, after facts.Context, docs []*memory.Document) {
	rest := &memory.Document{File: changed.File}
	rest.Text = t.change.Kept(t.current)
	_, rest.BodyStart = markdown.ParseFrontmatter(rest.Text)
	others := slices.DeleteFunc(docs, func(doc *memory.Document) bool { return doc == changed })
	draft := t.draft()
	draft.Name = changed.Path
	effect.Repeats, effect.Conflicts = wording.Overlaps(draft, after, append(others, rest), t.pathOf)
	if effect.Activation != facts.Always {
		effect.Conflicts = nil // a rule for some files or tasks may well be an exception
	}
}
