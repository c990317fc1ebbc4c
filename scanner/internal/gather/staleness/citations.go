package staleness

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/references"
)

// attachCitations handles a file that belongs to no one project. An absolute path says which
// project it means. A relative one may mean a skill's own file, or one of the project that a
// knowledge item cites.
func (c *checker) attachCitations(t *document) {
	if t.cites = isItemMetadata(t.Document); t.cites {
		t.references = citedFiles(t.Text)
	}
	byRoot, cited := map[string][]references.Reference{}, c.citedProject(t.Document)
	for _, ref := range t.references {
		if cited != "" && filepath.IsLocal(ref.Path) {
			byRoot[cited] = append(byRoot[cited], ref)
		} else if root := c.projectOfMissing(t, &ref); root != "" {
			byRoot[root] = append(byRoot[root], ref)
		}
	}
	for root, refs := range byRoot {
		p := c.project(root)
		p.citing = append(p.citing, p.locate(&document{Document: t.Document, mentions: mentions{references: refs}, cites: t.cites}))
	}
}

// isItemData says whether a file is part of a knowledge item, but no Markdown.
func isItemData(t *document) bool {
	return t.Kind == facts.KindKnowledge && path.Ext(t.Path) == ".json"
}

// projectsOfItems maps the folder of each knowledge item to the repository that holds the files it cites, if there is just one.
func (c *checker) projectsOfItems() map[string]string {
	byItem := map[string]string{}
	for _, doc := range c.Documents {
		if !isItemMetadata(doc) {
			continue
		}
		var roots []string
		for _, ref := range citedFiles(doc.Text) {
			if name := filepath.FromSlash(ref.Path); filepath.IsAbs(name) {
				roots = append(roots, c.repositoryAbove(c.Plan.Source.Resolved(c.nearestFolder(name))))
			}
		}
		if roots = slices.Compact(roots); len(roots) == 1 && roots[0] != "" {
			byItem[path.Dir(doc.Path)] = roots[0]
		}
	}
	return byItem
}

func isItemMetadata(doc *memory.Document) bool {
	return doc.Kind == facts.KindKnowledge && path.Base(doc.Path) == "metadata.json"
}

// citedProject returns the project of the knowledge item that a file is part of, or "".
func (c *checker) citedProject(doc *memory.Document) string {
	for dir := path.Dir(doc.Path); dir != path.Dir(dir); dir = path.Dir(dir) {
		if root, ok := c.byItem[dir]; ok {
			return root
		}
	}
	return ""
}

// nearestFolder returns the deepest folder above a path that is there.
func (c *checker) nearestFolder(name string) string {
	folder := filepath.Dir(name)
	for c.isAbsent(folder) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	return folder
}

// projectOfMissing returns the folder in which to look for a path that is not on disk, or "".
// It spells the path without "~" and links, as that folder is spelt.
func (c *checker) projectOfMissing(doc *document, ref *references.Reference) string {
	if ref.Path == "" || ref.Placeholder || ref.Alias {
		return ""
	}
	name := filepath.FromSlash(ref.Path)
	if rest, ok := strings.CutPrefix(ref.Path, "~/"); ok {
		name = filepath.Join(c.Plan.Home, rest)
	}
	if folder := filepath.Dir(doc.Disk); !filepath.IsAbs(name) {
		if doc.Kind == facts.KindSkill && filepath.IsLocal(name) && c.isAbsent(filepath.Join(folder, name)) {
			return folder
		}
		return ""
	}
	if !c.isAbsent(name) {
		return ""
	}
	folder := c.nearestFolder(name)
	rest, _ := memory.Below(folder, name)
	folder = c.Plan.Source.Resolved(folder)
	ref.Path = path.Join(filepath.ToSlash(folder), rest)
	linked := doc.Kind == facts.KindKnowledge && ref.Form == references.FormLink
	if root := c.repositoryAbove(folder); root != "" {
		return root
	} else if linked && !strings.Contains(rest, "/") {
		c.MissingPaths = append(c.MissingPaths, facts.MissingPath{
			Mention: doc.mention(*ref), Past: facts.Past{Existed: facts.NotKnown},
			Name: ref.Path, Target: rest, IsFile: references.HasExtension(rest), FolderExists: true,
		})
	} else if linked {
		c.omissions.LackEvidence("project-gone", projectGone)
	}
	return ""
}

func (c *checker) isAbsent(name string) bool {
	_, err := c.Plan.Source.Lstat(name)
	return errors.Is(err, fs.ErrNotExist)
}

// citedFiles returns, as links, the files under "references" in a knowledge item's metadata.
// Other tools write these too, so any string there that is a path counts.
func citedFiles(metadata string) (refs []references.Reference) {
	decoder := json.NewDecoder(strings.NewReader(metadata))
	depth, inReferences := 0, false
	for {
		before := int(decoder.InputOffset())
		token, err := decoder.Token()
		if err != nil {
			return refs
		}
		value, _ := token.(string)
		switch {
		case token == json.Delim('{') || token == json.Delim('['):
			depth++
		case token == json.Delim('}') || token == json.Delim(']'):
			depth--
		case depth == 1:
			inReferences = value == "references"
		case inReferences && value != "":
			if ref, ok := references.LinkTarget(value); ok {
				ref.Start, ref.End = before+strings.IndexByte(metadata[before:], '"')+1, int(decoder.InputOffset())-1
				refs = append(refs, ref)
			}
		}
	}
}
