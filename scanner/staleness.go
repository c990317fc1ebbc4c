package scanner

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather/staleness"
	"agy-audit/scanner/internal/memory"
)

// guidanceKinds are the files that tell an agent what to do.
var guidanceKinds = []facts.Kind{facts.KindInstructions, facts.KindRule, facts.KindSkill, facts.KindWorkflow, facts.KindInclude}

// checkReferences asks each project about the things that its memory files name.
func (s *scan) checkReferences(ctx context.Context) error {
	docs := s.store.Documents()
	projects := projectSet{scan: s, byRoot: map[string]*projectTexts{}, includes: includesByFile(docs), byItem: s.projectsOfItems(docs)}
	defer projects.close()
	for _, doc := range docs {
		if doc.Problem != nil || s.only != "" && doc.Path != s.inventory.Only {
			continue
		}
		if err := projects.place(ctx, doc); err != nil {
			return err
		}
	}
	for _, root := range slices.Sorted(maps.Keys(projects.byRoot)) {
		projects.parse(projects.byRoot[root].texts...)
		s.checkProject(root, projects.byRoot[root])
	}
	return nil
}

// includesByFile returns where each file has an include to inline. Those of an included file are listed with its host.
func includesByFile(docs []*memory.Document) map[string][]facts.Span {
	spans := map[string][]facts.Span{}
	for _, doc := range docs {
		for _, reading := range doc.Readings {
			for _, include := range reading.Includes {
				if include.State != "pointer" {
					spans[include.Path] = append(spans[include.Path], include.Span)
				}
			}
		}
	}
	return spans
}

// projectTexts is a project with the memory files that speak of it.
type projectTexts struct {
	*staleness.Project
	// texts have all their references checked, and citing only their paths.
	texts, citing []*staleness.Text
}

type projectSet struct {
	scan     *scan
	byRoot   map[string]*projectTexts
	includes map[string][]facts.Span
	byItem   map[string]string
}

func (p projectSet) open(ctx context.Context, root string) (*projectTexts, error) {
	if project, ok := p.byRoot[root]; ok {
		return project, nil
	}
	tree := p.scan.tree
	if tree == nil || root != p.scan.places.Root {
		var err error
		if tree, err = memory.ListTree(ctx, root, func(string) bool { return p.scan.isTooWide(root) }); err != nil {
			return nil, err
		}
	}
	p.byRoot[root] = &projectTexts{Project: staleness.Open(ctx, root, tree)}
	return p.byRoot[root], nil
}

func (p projectSet) close() {
	for _, project := range p.byRoot {
		project.Close()
	}
}

// isTooWide says whether a folder is a home or a disk, which is no project even if git tracks it.
func (s *scan) isTooWide(root string) bool {
	_, holdsHome := memory.Below(root, s.places.Home)
	return holdsHome || root == filepath.Dir(root)
}

// place gives a document to the projects that it speaks of.
func (p projectSet) place(ctx context.Context, doc *memory.Document) error {
	guides := slices.Contains(guidanceKinds, doc.Kind)
	root := doc.Project
	switch {
	case doc.Scope == facts.ScopeWorkspace && guides:
		root = p.scan.places.Root
	case doc.Scope != facts.ScopeGlobal:
		return nil
	case doc.PerProject && root == "":
		if doc.Kind == facts.KindAutoMemory { // The others lie above the repository, and speak for several.
			p.scan.lackEvidence("project-gone", projectGone)
		}
		return nil
	case root == "" && (guides || doc.Kind == facts.KindKnowledge):
		return p.placeCitations(ctx, doc)
	case root == "" || p.scan.isTooWide(root):
		return nil
	default:
		if above, ok := memory.RepoRoot(root); ok && !p.scan.isTooWide(above) {
			root = above
		}
	}
	project, err := p.open(ctx, root)
	if err == nil {
		project.texts = append(project.texts, project.NewText(doc, nil))
	}
	return err
}

// mostReferences bounds the work on one file. The longest files seen have a few hundred.
const mostReferences = 2000

// parse finds the references of the texts side by side, while git writes its log.
func (p projectSet) parse(texts ...*staleness.Text) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, text := range texts {
		group.Go(func() error { text.Parse(p.includes[text.Path]); return nil })
	}
	_ = group.Wait() // Parsing cannot fail.
	for _, text := range texts {
		if len(text.References) > mostReferences {
			last := text.Line(text.References[mostReferences].Start)
			p.scan.addGap(text.Path, "too many references", fmt.Sprintf("its paths and commands were checked up to line %d", last))
			text.References = text.References[:mostReferences]
		}
	}
}

const projectGone = "Some notes are about a project folder that is gone or not known, so the files that they name were not checked."

func (s *scan) checkProject(root string, project *projectTexts) {
	found := &s.inventory.Staleness
	missing, counts := project.MissingPaths(slices.Concat(project.texts, project.citing))
	found.MissingPaths, found.PathCounts = append(found.MissingPaths, missing...), append(found.PathCounts, counts...)
	if len(project.texts) == 0 {
		return
	}
	found.DependencyMismatches = append(found.DependencyMismatches, project.Dependencies(project.texts)...)
	for _, text := range project.texts {
		scripts, managers := project.Commands(text)
		found.MissingScripts, found.OtherManagers = append(found.MissingScripts, scripts...), append(found.OtherManagers, managers...)
		if text.Scope != facts.ScopeWorkspace {
			continue
		}
		found.MachinePaths = append(found.MachinePaths, project.MachinePaths(text)...)
		if !text.AlwaysOn() {
			continue
		}
		if edit, ok := project.LastEdit(text, s.options.Now); ok {
			found.LastEdits = append(found.LastEdits, edit)
		}
	}
	s.noteMissingEvidence(root, project.Project)
}

func (s *scan) noteMissingEvidence(root string, project *staleness.Project) {
	about, scope := "", facts.ScopeWorkspace
	if root != s.places.Root || s.tree == nil {
		about, scope = s.places.InHome(root)+": ", facts.ScopeGlobal
	}
	for _, missing := range project.MissingEvidence() {
		s.lackEvidence(missing.Kind, about+missing.Message)
	}
	unread := project.UnreadManifests()
	for _, name := range slices.Sorted(maps.Keys(unread)) {
		if file := filepath.Join(root, name); !s.store.Excludes(file, scope) {
			s.lackEvidence("unread-manifest", "Commands and dependencies were not checked against "+
				s.store.Name(file, scope)+": "+unread[name].Error()+".")
		}
	}
}
