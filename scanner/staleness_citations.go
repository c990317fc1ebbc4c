package scanner

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather/staleness"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

// placeCitations handles a file that belongs to no one project. An absolute path says which
// project it means. A relative one may mean a skill's own file, or one of the project that a
// knowledge item cites.
func (p projectSet) placeCitations(ctx context.Context, doc *memory.Document) error {
	isMetadata := isItemMetadata(doc)
	var refs []markdown.Reference
	if isMetadata {
		refs = citedFiles(doc.Text)
	} else if doc.Kind != facts.KindKnowledge || path.Ext(doc.Path) != ".json" {
		text := &staleness.Text{Document: doc}
		p.parse(text)
		refs = text.References
	}
	byRoot, cited := map[string][]markdown.Reference{}, p.citedProject(doc)
	for _, ref := range refs {
		if cited != "" && filepath.IsLocal(ref.Path) {
			byRoot[cited] = append(byRoot[cited], ref)
		} else if root := p.scan.projectOfMissing(doc, &ref); root != "" {
			byRoot[root] = append(byRoot[root], ref)
		}
	}
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		project, err := p.open(ctx, root)
		if err != nil {
			return err
		}
		text := project.NewText(doc, byRoot[root])
		text.Cites = isMetadata
		project.citing = append(project.citing, text)
	}
	return nil
}

// projectsOfItems maps the folder of each knowledge item to the repository that holds the files it cites, if there is just one.
func (s *scan) projectsOfItems(docs []*memory.Document) map[string]string {
	byItem := map[string]string{}
	for _, doc := range docs {
		if !isItemMetadata(doc) {
			continue
		}
		var roots []string
		for _, ref := range citedFiles(doc.Text) {
			if name := filepath.FromSlash(ref.Path); filepath.IsAbs(name) {
				root, _ := memory.RepoRoot(resolved(nearestFolder(name)))
				roots = append(roots, root)
			}
		}
		if roots = slices.Compact(roots); len(roots) == 1 && roots[0] != "" && !s.isTooWide(roots[0]) {
			byItem[path.Dir(doc.Path)] = roots[0]
		}
	}
	return byItem
}

func isItemMetadata(doc *memory.Document) bool {
	return doc.Kind == facts.KindKnowledge && path.Base(doc.Path) == "metadata.json"
}

// citedProject returns the project of the knowledge item that a file is part of, or "".
func (p projectSet) citedProject(doc *memory.Document) string {
	for dir := path.Dir(doc.Path); dir != path.Dir(dir); dir = path.Dir(dir) {
		if root, ok := p.byItem[dir]; ok {
			return root
		}
	}
	return ""
}

// nearestFolder returns the deepest folder above a path that is there.
func nearestFolder(name string) string {
	folder := filepath.Dir(name)
	for isAbsent(folder) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	return folder
}

// projectOfMissing returns the folder in which to look for a path that is not on disk, or "".
// It spells the path without "~" and links, as that folder is spelt.
func (s *scan) projectOfMissing(doc *memory.Document, ref *markdown.Reference) string {
	if ref.Path == "" || ref.Placeholder {
		return ""
	}
	name := filepath.FromSlash(ref.Path)
	if rest, ok := strings.CutPrefix(ref.Path, "~/"); ok {
		name = filepath.Join(s.places.Home, rest)
	}
	if folder := filepath.Dir(doc.Disk); !filepath.IsAbs(name) {
		if doc.Kind == facts.KindSkill && filepath.IsLocal(name) && isAbsent(filepath.Join(folder, name)) {
			return folder
		}
		return ""
	}
	if !isAbsent(name) {
		return ""
	}
	folder := nearestFolder(name)
	rest, _ := memory.Below(folder, name)
	folder = resolved(folder)
	ref.Path = path.Join(filepath.ToSlash(folder), rest)
	linked := doc.Kind == facts.KindKnowledge && ref.Form == markdown.FormLink
	if root, ok := memory.RepoRoot(folder); ok && !s.isTooWide(root) {
		return root
	} else if linked && !strings.Contains(rest, "/") {
		s.inventory.MissingPaths = append(s.inventory.MissingPaths, facts.MissingPath{
			Mention: (&staleness.Text{Document: doc}).Mention(*ref), Past: facts.Past{Existed: facts.NotKnown},
			Name: ref.Path, Target: rest, IsFile: markdown.HasExtension(rest), FolderExists: true,
		})
	} else if linked {
		s.lackEvidence("project-gone", projectGone)
	}
	return ""
}

func isAbsent(name string) bool {
	_, err := os.Lstat(name)
	return errors.Is(err, fs.ErrNotExist)
}

// citedFiles returns, as links, the files under "references" in a knowledge item's metadata.
// Other tools write these too, so any string there that is a path counts.
func citedFiles(metadata string) (refs []markdown.Reference) {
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
			if ref, ok := markdown.LinkTarget(value); ok {
				ref.Start, ref.End = before+strings.IndexByte(metadata[before:], '"')+1, int(decoder.InputOffset())-1
				refs = append(refs, ref)
			}
		}
	}
}
