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
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/repo"
)

// placeCitations handles a file that belongs to no one project. Only its absolute paths say
// which project they mean, and a skill's relative paths may mean the skill's own files.
func (p projectSet) placeCitations(ctx context.Context, doc *memory.Document) error {
	isMetadata := doc.Kind == facts.KindKnowledge && path.Base(doc.Path) == "metadata.json"
	var refs []markdown.Reference
	if isMetadata {
		refs = citedFiles(doc.Text)
	} else if doc.Kind != facts.KindKnowledge || path.Ext(doc.Path) != ".json" {
		refs = p.scan.bounded(doc, repo.References(doc, markdown.ParsePrompt(doc.Body())))
	}
	byRoot := map[string][]markdown.Reference{}
	for _, ref := range refs {
		if root := p.scan.projectOfMissing(doc, &ref); root != "" {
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
	folder := filepath.Dir(name)
	for isAbsent(folder) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	rest, _ := memory.Below(folder, name)
	folder = resolved(folder)
	ref.Path = path.Join(filepath.ToSlash(folder), rest)
	linked := doc.Kind == facts.KindKnowledge && ref.Form == markdown.FormLink
	if root, ok := memory.RepoRoot(folder); ok && !s.isTooWide(root) {
		return root
	} else if linked && !strings.Contains(rest, "/") {
		s.inventory.MissingPaths = append(s.inventory.MissingPaths, facts.MissingPath{
			Mention: (&repo.Text{Document: doc}).Mention(*ref), Past: facts.Past{Existed: facts.NotKnown},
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
