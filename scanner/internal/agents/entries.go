package agents

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
)

func (it *item) entry() facts.Entry {
	entry := facts.Entry{Path: it.doc.Path, Kind: it.Kind, Activation: it.Activation, Fate: facts.FateOnDemand, Bytes: it.Bytes, Why: it.remark()}
	entry.Listed = it.isListed()
	switch {
	case it.Activation == facts.Never:
		entry.Fate = facts.FateIgnored
	case it.away:
		entry.Fate, entry.Why = facts.FateBelow, onlyFrom(it.folder)
	case it.Activation == facts.MayLoad:
		entry.Fate = facts.FateMayLoad
	case it.Activation == facts.Always, it.forFile:
		entry.Fate, entry.ForFile = facts.FateLoaded, it.forFile
	}
	if it.Cut != nil && it.Activation != facts.Never {
		entry.CutLine, entry.Bytes, entry.LostBytes = it.Cut.Line, len(it.kept()), len(it.text)-len(it.kept())
		if entry.Fate == facts.FateLoaded && it.Cut.Certain {
			entry.Fate, entry.ResumeLine = facts.FateCut, it.Cut.ResumeLine
		}
	}
	return entry
}

func onlyFrom(folder string) string {
	if folder == "." {
		return "only when started in the root"
	}
	return "only when started in " + folder
}

func (it *item) remark() string {
	if it.Obstacle != nil {
		return it.Obstacle.Detail
	}
	var patterns []string
	for _, glob := range it.Globs {
		patterns = append(patterns, glob.Pattern)
	}
	if name := filepath.Base(it.path); it.why == "" && name != path.Base(it.doc.Path) {
		return cmp.Or(strings.Join(patterns, ", "), "through the link "+name)
	}
	return cmp.Or(it.why, strings.Join(patterns, ", "))
}

// inlinedFiles lists what an item includes. Each shares the item's fate, unless a cut falls before its end.
func (it *item) inlinedFiles(fate facts.Fate) (files []facts.Inlined) {
	if fate == facts.FateIgnored {
		return nil
	}
	kept := len(it.kept())
	for _, stretch := range it.stretches {
		file := facts.Inlined{Path: stretch.path, Bytes: stretch.bytes, Fate: fate}
		switch {
		case stretch.end > kept && stretch.start >= kept:
			file.Fate = facts.FateIgnored
		case stretch.end <= kept && fate == facts.FateCut:
			file.Fate = facts.FateLoaded
		}
		files = append(files, file)
	}
	return files
}

// entryFromAbove shows a file of a folder below the start as a session at the start meets it.
func (l *loader) entryFromAbove(it *item) facts.Entry {
	entry := it.entry()
	worksThere := l.ForFile != "" && within(l.ForFile, it.folder)
	switch {
	case it.Activation == facts.Never:
	case !l.agent.reachesDown, it.reach&notFromAbove != 0:
		entry.Fate, entry.ForFile, entry.Why = facts.FateBelow, false, onlyFrom(it.folder)
	case it.Activation == facts.Always && worksThere:
		entry.ForFile = true
	case it.Activation == facts.Always:
		entry.Fate, entry.Why = facts.FateOnDemand, "when working in "+it.folder
	case entry.ForFile && !worksThere:
		entry.Fate, entry.ForFile = facts.FateOnDemand, false
	}
	entry.Listed = entry.Listed && worksThere && entry.Fate != facts.FateBelow
	// It takes nothing from this context's budget.
	if entry.Activation == facts.Always {
		entry.Activation = facts.OnDemand
	}
	entry.Includes = it.inlinedFiles(entry.Fate)
	return entry
}

// eachOnce drops a file's later entries, and that of a file which is passed over but inlined by another.
func eachOnce(entries []facts.Entry) []facts.Entry {
	listed, inlined := map[string]bool{}, map[string]bool{}
	for _, entry := range entries {
		for _, file := range entry.Includes {
			inlined[file.Path] = true
		}
	}
	return slices.DeleteFunc(entries, func(entry facts.Entry) bool {
		again := listed[entry.Path]
		listed[entry.Path] = true
		return again || entry.Fate == facts.FateIgnored && inlined[entry.Path]
	})
}
