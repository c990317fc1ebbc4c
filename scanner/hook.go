package scanner

// What a hook asks on every write and prompt. None of it scans.

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"agy-audit/internal/textfile"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
	"agy-audit/scanner/internal/secrets"
)

// HookFiles say where an agent takes a hook.
type HookFiles struct {
	// Home is the agent's own folder, and User the file in it. Project is relative to a project's root.
	Home, User, Project string
	// Comments is true if the agent allows them in these files.
	Comments bool
}

// HookFilesOf returns the zero value for an agent that takes no hook.
func HookFilesOf(agentID string, options Options) HookFiles {
	for _, agent := range registry.Agents() {
		if agent.ID != agentID || agent.Hook.Home == "" {
			continue
		}
		home := agents.Home(agent.ID, homePlaces(options))
		comments := slices.ContainsFunc(agent.Config.Places, func(place registry.Place) bool {
			return place.Syntax != registry.JSON && slices.Contains(place.Project, agent.Hook.Project)
		})
		return HookFiles{Home: home, User: filepath.Join(home, agent.Hook.Home), Project: agent.Hook.Project, Comments: comments}
	}
	return HookFiles{}
}

func homePlaces(options Options) memory.Places {
	options.Path, options.Further, options.Drafts, options.Commit = options.Home, nil, nil, ""
	plan, _ := NewSession().plan(context.Background(), options) // the home's places are set even if it is not there
	return plan.Places
}

// GuessKind says what an agent may take a file for, which need not exist: a proposal, its settings, or
// instructions of any kind. It returns "" for a file that is none. A scan tells whether the guess was right.
func GuessKind(file string, options Options) facts.Kind {
	var disk memory.Source
	dir, located, err := locateAbsent(disk, file)
	if err != nil {
		return ""
	}
	root, inGit := disk.RepoRoot(dir)
	names := []string{filepath.ToSlash(file)}
	for _, form := range []string{file, located, disk.Resolved(located)} { // links may lead into or out of an agent's folder
		if name, inRepo := memory.Below(root, form); inGit && inRepo {
			names = append(names, name)
		} else if !inGit {
			names = append(names, filepath.ToSlash(form))
		}
	}
	if len(names) > 1 { // a work tree may itself lie in an agent's folder
		names = names[1:]
	}
	switch {
	case memory.IsProposal(filepath.Base(file)):
		return facts.KindProposal
	case slices.ContainsFunc(names, registry.IsConfigPath):
		return facts.KindSettings
	case slices.ContainsFunc(names, isNamedLikeMemory), isInAgentHome(located, root, options), isTakenIn(located, cmp.Or(root, dir)):
		return facts.KindInstructions
	}
	return ""
}

// isNamedLikeMemory takes in near misses too, since they are what does not load.
func isNamedLikeMemory(name string) bool {
	base := path.Base(name)
	stem, ending, _ := strings.Cut(strings.ToLower(base), ".")
	if registry.IsMemoryPath(strings.TrimPrefix(name, "/")) || registry.IsMemoryName(base) {
		return true
	}
	isMarkdown := strings.HasPrefix(ending, "md") || strings.HasSuffix(ending, ".md")
	upper := strings.ToUpper(stem)
	return isMarkdown && (registry.IsMemoryName(upper+".md") || registry.IsMemoryName(upper+"S.md") || registry.IsMemoryName(strings.ToLower(base)) ||
		slices.ContainsFunc(strings.Split(name, "/"), registry.IsAgentFolder))
}

// isInAgentHome leaves out the source code of a project that an agent keeps in its own folder.
func isInAgentHome(file, root string, options Options) bool {
	const read = "**/{*.{md,mdc,json,toml,rules},{skills,knowledge}/**}"
	if !doublestar.MatchUnvalidated(read, strings.TrimPrefix(filepath.ToSlash(file), "/")) {
		return false
	}
	places := homePlaces(options)
	return slices.ContainsFunc(registry.Agents(), func(agent registry.Agent) bool {
		home := places.Source.Resolved(agents.Home(agent.ID, places))
		return memory.IsBelow(home, file) && (root == "" || memory.IsBelow(root, home) || strings.Contains(filepath.ToSlash(root), "/skills/"))
	})
}

// isTakenIn says whether instructions at the root are a link to the file, or seem to include it.
func isTakenIn(file, root string) bool {
	const largest = 1 << 20
	if !slices.Contains([]string{".md", ".mdc", ".txt"}, filepath.Ext(file)) {
		return false
	}
	entries, _ := os.ReadDir(root)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if !registry.IsMemoryName(entry.Name()) {
			return false
		}
		instructions, _ := filepath.EvalSymlinks(filepath.Join(root, entry.Name()))
		text, _ := textfile.Read(instructions, largest)
		for line := range strings.Lines(text) {
			if _, rest, _ := strings.Cut(line, "@"); strings.Contains(rest, filepath.Base(file)) {
				return true
			}
		}
		return instructions == file
	})
}

// KeysIn names the kinds of key in a text, such as "GitHub token". It leaves out
// guesses, and keys that are dismissed, expired or public by design.
func KeysIn(text string, options Options) (kinds []string, err error) {
	masker, err := secrets.NewMasker(options.RulesFile)
	if err != nil {
		return nil, err
	}
	dismissals, err := secrets.ReadDismissals(options.DismissalsFile)
	if err != nil {
		return nil, err
	}
	matches, _ := masker.Find("", []byte(text))
	for _, m := range matches {
		if m.HasKnownShape() && !m.IsPublic() && !m.HasExpired(options.Now) && !dismissals.Holds(m.Value) {
			kinds = append(kinds, m.Kind().Name)
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds), nil
}
