// Package staleness is the stage that asks a project's files, manifests and history about
// the paths, commands, dependencies and symbols that memory files name.
package staleness

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/references"
)

// Request is what the stage needs.
type Request struct {
	Plan      memory.Plan
	Documents []*memory.Document
	// Tree lists the workspace. It is nil when that scope is off.
	Tree         *memory.Tree
	Repositories *git.Repositories
}

// results collects the stage's facts.
type results struct {
	facts.Staleness
	omissions    gather.Omissions
	doubts       int
	doubtsByFile map[string]int
}

// checker is one run of the stage.
type checker struct {
	Request
	results
	byRoot map[string]*project
	// byItem maps the folder of a knowledge item to the project that it cites.
	byItem map[string]string
}

// Check gives each document to the projects that it speaks of, and asks those about what it names.
func Check(ctx context.Context, request Request) (facts.Staleness, gather.Omissions, error) {
	c := &checker{Request: request, results: results{doubtsByFile: map[string]int{}}, byRoot: map[string]*project{}}
	c.byItem = c.projectsOfItems()
	var documents, unattached []*document
	for _, doc := range c.Documents {
		if doc.Problem != nil || !c.Plan.Judges(doc) {
			continue
		}
		c.MergeConflicts = append(c.MergeConflicts, conflictsIn(doc)...)
		t := &document{Document: doc}
		if root, mayCite := c.rootOf(doc); root != "" {
			p := c.project(root)
			p.documents, documents = append(p.documents, p.locate(t)), append(documents, t)
		} else if mayCite {
			unattached = append(unattached, t)
		}
	}
	if err := c.findReferences(ctx, append(documents, slices.DeleteFunc(slices.Clone(unattached), isItemData)...)); err != nil {
		return facts.Staleness{}, gather.Omissions{}, err
	}
	for _, t := range unattached {
		c.attachCitations(t)
	}
	for _, root := range slices.Sorted(maps.Keys(c.byRoot)) {
		if err := c.check(ctx, c.byRoot[root]); err != nil {
			return facts.Staleness{}, gather.Omissions{}, err
		}
		delete(c.byRoot, root)
	}
	return c.Staleness, c.omissions, ctx.Err()
}

// guidanceKinds are the files that tell an agent what to do.
var guidanceKinds = []facts.Kind{
	facts.KindInstructions, facts.KindRule, facts.KindSkill, facts.KindWorkflow, facts.KindInclude, facts.KindSubagent, facts.KindPrompt,
}

const projectGone = "Some notes are about a project folder that is gone or not known, so the files that they name were not checked."

// rootOf returns the project that a document speaks of. One that has none may still cite the files of some.
func (c *checker) rootOf(doc *memory.Document) (root string, mayCite bool) {
	guides := slices.Contains(guidanceKinds, doc.Kind)
	switch {
	case doc.Scope == facts.ScopeWorkspace && guides:
		return c.Plan.Root, false
	case doc.Scope != facts.ScopeGlobal:
	case doc.PerProject && doc.Project == "":
		if doc.Kind == facts.KindAutoMemory { // The others lie above the repository, and speak for several.
			c.omissions.LackEvidence("project-gone", projectGone)
		}
	case doc.Project == "":
		return "", guides || doc.Kind == facts.KindKnowledge
	case !c.Plan.IsTooWide(doc.Project):
		return cmp.Or(c.repositoryAbove(doc.Project), doc.Project), false
	}
	return "", false
}

// repositoryAbove returns the root of the repository that holds a folder, or "".
func (c *checker) repositoryAbove(dir string) string {
	if root, ok := c.Plan.Source.RepoRoot(dir); ok && !c.Plan.IsTooWide(root) {
		return root
	}
	return ""
}

// project returns the one at root. Its log starts now, so that all logs are read side by side.
func (c *checker) project(root string) *project {
	if c.byRoot[root] == nil {
		p := &project{root: root, source: c.Plan.Source, repository: c.Repositories.Open(root)}
		if root == c.Plan.Root {
			p.tree, p.commit = c.Tree, c.Plan.Commit
		}
		c.byRoot[root] = p
	}
	return c.byRoot[root]
}

// mostReferences bounds the work on one file. The longest files seen have a few hundred.
const mostReferences = 2000

// terms returns the words of a document for which wanted is true, up to mostReferences.
func (r *results) terms(t *document, wanted func(name string) bool) []references.Term {
	terms := t.prose.Terms(wanted)
	if len(terms) <= mostReferences {
		return terms
	}
	last := t.Line(terms[mostReferences].Start)
	r.omissions.AddGap(t.Path, "too many references", fmt.Sprintf("its dependencies and package managers were checked up to line %d", last))
	return terms[:mostReferences]
}

func (c *checker) findReferences(ctx context.Context, documents []*document) error {
	includes := includesByFile(c.Documents)
	found, err := gather.Each(ctx, documents, func(t *document) mentions { return t.findMentions(includes[t.Path]) })
	for i, t := range documents {
		if t.mentions = found[i]; len(t.references) > mostReferences {
			last := t.Line(t.references[mostReferences].Start)
			c.omissions.AddGap(t.Path, "too many references", fmt.Sprintf("its paths and commands were checked up to line %d", last))
			t.references = t.references[:mostReferences]
		}
	}
	return err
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

func (c *checker) check(ctx context.Context, p *project) (err error) {
	isWorkspace := p.tree != nil
	if !isWorkspace {
		if p.tree, err = p.source.ListTree(ctx, p.root, func(string) bool { return c.Plan.IsTooWide(p.root) }); err != nil {
			return err
		}
	}
	p.open(ctx)
	defer p.history.stop()
	defer p.asking.Wait()
	awaitSymbols := p.checkSymbols(&c.results)
	if len(p.documents) > 0 {
		p.manifests.current() // Paths wait for the end of the log, and these can be read meanwhile.
	}
	p.checkPaths(&c.results, slices.Concat(p.documents, p.citing))
	if len(p.documents) == 0 { // and so no symbols
		return nil
	}
	p.checkDependencies(&c.results)
	p.checkPins(&c.results)
	p.checkCopies(&c.results)
	for _, t := range p.documents {
		p.checkGlobs(&c.results, t)
		if p.checkCommands(&c.results, t); t.Scope != facts.ScopeWorkspace {
			continue
		}
		if c.MachinePaths = append(c.MachinePaths, p.machinePaths(t)...); !t.AlwaysOn() {
			continue
		}
		if edit, ok := p.lastEdit(t, c.Plan.Now); ok {
			c.LastEdits = append(c.LastEdits, edit)
		}
	}
	awaitSymbols()
	c.noteMissingEvidence(p, isWorkspace)
	return nil
}

func (c *checker) noteMissingEvidence(p *project, isWorkspace bool) {
	about := ""
	if !isWorkspace {
		about = c.Plan.InHome(p.root) + ": "
	}
	for _, missing := range p.missingEvidence() {
		c.omissions.LackEvidence(missing.Kind, about+missing.Message)
	}
	for _, name := range slices.Sorted(maps.Keys(p.manifests.unread)) {
		file := filepath.Join(p.root, name)
		shown, scope := c.Plan.InHome(file), facts.ScopeGlobal
		if isWorkspace {
			shown, _ = c.Plan.InRepo(file)
			scope = facts.ScopeWorkspace
		}
		if !c.Plan.Excludes(shown, scope) {
			c.omissions.LackEvidence("unread-manifest", "Commands and dependencies were not checked against "+shown+": "+p.manifests.unread[name].Error()+".")
		}
	}
}
