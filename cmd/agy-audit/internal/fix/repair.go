package fix

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/policies/finding"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// batch makes repairs whose places are all those of one audit. Renames must come last.
type batch struct {
	target *audit.Target
	files  map[string]facts.File
	// audited is the draft that the audit saw, and draft that with the repairs so far.
	audited, draft edit.Draft
	// edits are those so far, by file.
	edits map[string][]finding.Edit
}

func newBatch(target *audit.Target, s state) *batch {
	return &batch{target: target, files: filesOf(s.Now.Inventory), audited: s.Draft, draft: s.Draft, edits: map[string][]finding.Edit{}}
}

// unfit is the reason why a repair is not wanted, as opposed to not possible.
type unfit struct{ error }

// make adds a whole repair of the file at path to the draft, or none of it.
func (b *batch) make(path string, repair finding.Repair) error {
	edits, to := map[string][]finding.Edit{}, ""
	for _, e := range repair.Edits {
		edits[cmp.Or(e.Path, path)] = append(edits[cmp.Or(e.Path, path)], e)
	}
	if file := b.files[path]; repair.Rename != "" {
		var err error
		if to, err = b.newPlace(file, repair.Rename); err != nil {
			return unfit{err}
		}
		relink := relinker{from: file.Disk, to: to}
		edits[path] = append(edits[path], relink.edits(scanner.Outline(file.Text).Links)...)
	}
	draft := b.draft
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		edits[name] = slices.Concat(b.edits[name], edits[name])
		text, err := b.audited.Open(b.files[name])
		if err == nil {
			err = text.Replace(edits[name]...)
		}
		if err != nil {
			return err
		}
		if name != path || to == "" {
			draft, err = draft.With(text)
		} else if draft, err = draft.Renaming(text, repair.Rename, to); err != nil {
			err = unfit{err}
		}
		if err != nil {
			return err
		}
	}
	b.draft = draft
	maps.Copy(b.edits, edits)
	return nil
}

// newPlace finds a file's new name on disk.
func (b *batch) newPlace(file facts.File, name string) (string, error) {
	if len(file.Aliases) > 0 || entryOf(b.target, file.Path) != file.Disk {
		return "", errors.New("a link leads to it, which a new name would break")
	}
	to := entryOf(b.target, name)
	if _, inside := config.Below(b.target.Root, to); !inside && file.Scope == facts.ScopeWorkspace {
		return "", fmt.Errorf("%s lies outside the repository", name)
	}
	return to, nil
}

// entryOf finds on disk a path as reports write it. It follows the links of its folder, but not its own.
func entryOf(target *audit.Target, name string) string {
	if name != "~" && !strings.HasPrefix(name, "~/") && !filepath.IsAbs(name) {
		name = filepath.Join(target.Root, name)
	}
	path := target.Settings.Absolute(name)
	return filepath.Join(config.ResolveLinks(filepath.Dir(path)), filepath.Base(path))
}

// resolved finds on disk a path as the user typed it.
func resolved(target *audit.Target, path string) string {
	return config.ResolveLinks(target.Settings.Absolute(path))
}
