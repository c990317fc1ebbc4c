package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/internal/text"
	"agy-audit/internal/textfile"
	"agy-audit/policies/finding"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

func (r Run) answerWrite(ctx context.Context, c call, options scanner.Options) object {
	watched := map[string]facts.Kind{}
	for _, ch := range c.changes {
		for _, path := range []string{ch.path, cmp.Or(ch.movedTo, ch.path)} {
			if _, known := watched[path]; !known {
				watched[path] = scanner.GuessKind(path, options)
			}
		}
	}
	if maps.DeleteFunc(watched, func(_ string, kind facts.Kind) bool { return kind == "" }); len(watched) == 0 {
		return nil
	}
	drafts, ok := draftsOf(c.changes, watched)
	if !ok {
		return nil
	}
	added := r.added(ctx, c.folder, drafts, watched)
	faults := slices.DeleteFunc(slices.Clone(added), func(f finding.Finding) bool { return f.Severity != finding.Error })
	switch {
	case len(faults) > 0:
		reason := describe("agy-audit refused this edit, and nothing was written. Mend what it would add, and write again:", faults)
		if strings.Contains(reason, `"agy-audit `) {
			reason += "\nThe commands in these hints work on saved files only, so change the text yourself."
		}
		return r.deny(reason)
	case len(added) == 0:
		return nil
	}
	warnings := describe("agy-audit lets your edit pass, but warns of what it adds:", added)
	if r.feedback == "" {
		return r.tell(warnings)
	}
	queueOf(c, options).add(warnings)
	return nil
}

// draftsOf returns the files as they would be. Source files count too, since a rule may name one that the same patch makes.
func draftsOf(changes []change, watched map[string]facts.Kind) (drafts map[string][]byte, ok bool) {
	drafts = map[string][]byte{}
	for _, c := range changes {
		target := cmp.Or(c.movedTo, c.path)
		after, ok := c.draft(drafts)
		if ok {
			drafts[c.path] = nil
			drafts[target] = after
		} else if watched[c.path] != "" || watched[target] != "" {
			return nil, false
		}
	}
	return drafts, true
}

// draft returns nil for a file that is deleted.
func (c change) draft(earlier map[string][]byte) (_ []byte, ok bool) {
	if c.apply == nil {
		return nil, true
	}
	saved, isDrafted := earlier[c.path]
	if !isDrafted && !c.isWhole {
		var err error
		if saved, err = readFile(c.path); err != nil {
			return nil, false
		}
	}
	before, err := textfile.Decode(saved)
	after, ok := c.apply(before)
	content, encodeErr := textfile.EncodeLike(saved, after)
	return append([]byte{}, content...), ok && err == nil && encodeErr == nil
}

// readFile returns nil for a file that is not there.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, textfile.Cause(err)
	case !info.Mode().IsRegular() || info.Size() > mostInput:
		return nil, fmt.Errorf("it is not a regular file of at most %s", text.Size(mostInput))
	}
	content, err := os.ReadFile(path)
	return content, textfile.Cause(err)
}

// added judges the drafts in each project that they touch. One that cannot be judged adds nothing.
func (r Run) added(ctx context.Context, folder string, drafts map[string][]byte, watched map[string]facts.Kind) (added []finding.Finding) {
	engine := audit.New(audit.Host{Now: r.Now})
	defer engine.Close()
	var edits []audit.Edit
	byRoot := map[string]int{}
	for _, path := range slices.Sorted(maps.Keys(watched)) {
		root, _ := scanner.RootOfDraft(path)
		at, known := byRoot[root]
		switch {
		case watched[path] == facts.KindProposal:
			if !filepath.IsAbs(folder) {
				folder = root
			}
			edits = append(edits, audit.Edit{Drafts: drafts, Files: []string{path}, ProposedIn: folder})
		case known:
			edits[at].Files = append(edits[at].Files, path)
		default:
			byRoot[root], edits = len(edits), append(edits, audit.Edit{Drafts: drafts, Files: []string{path}})
		}
	}
	for _, edit := range edits {
		found, _ := engine.AddedBy(ctx, edit, config.Request{Flags: r.Flags, WithoutRepoPolicies: true})
		added = append(added, found...)
	}
	return added
}

// describe stays within what every agent passes on to its model. The findings hold no secret.
func describe(heading string, findings []finding.Finding) string {
	const most, longestLine = 8, 900
	lines := []string{heading}
	findings = finding.Fold(findings)
	for _, f := range findings[:min(most, len(findings))] {
		place := f.Path
		if f.Line > 0 {
			place += fmt.Sprintf(":%d", f.Line)
		}
		lines = append(lines, text.Clip(text.Line(fmt.Sprintf("- %s [%s] %s %s", place, f.Policy, f.Message, f.Hint)), longestLine))
	}
	if len(findings) > most {
		lines = append(lines, fmt.Sprintf("- and %d more", len(findings)-most))
	}
	return strings.Join(lines, "\n")
}
