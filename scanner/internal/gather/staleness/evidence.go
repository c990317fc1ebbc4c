package staleness

import (
	"errors"
	"fmt"

	"agy-audit/internal/text"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/git"
)

// missingEvidence lists what the answers so far had to do without.
func (p *project) missingEvidence() (missing []facts.MissingEvidence) {
	add := func(kind, message string) {
		missing = append(missing, facts.MissingEvidence{Kind: kind, Message: message})
	}
	const unproven = "so no path, command or dependency can be proved stale."
	_, err := p.repository.Head()
	p.history.note(err)
	switch {
	case errors.Is(err, git.ErrNoRepository):
		add("no-git", "The folder is not a git repository, "+unproven)
	case errors.Is(err, git.ErrNoProgram):
		add("no-git", "The git program was not found, "+unproven+" Install git.")
	case errors.Is(err, git.ErrUnreadable):
		add("no-git", "Git cannot read the repository, "+unproven+` Run "git status" to see why.`)
	case errors.Is(err, git.ErrNoCommits) && p.commit == "":
		add("no-commits", "The repository has no commits, "+unproven)
	case p.repository.Shallow():
		add("shallow-clone", "The clone is shallow, so what was removed before its oldest commit "+
			`cannot be proved stale. Run "git fetch --unshallow", or set fetch-depth: 0 for actions/checkout.`)
	}
	switch {
	case errors.Is(p.history.failure, git.ErrDamaged):
		add("damaged-repository", "The repository is damaged: a ref, an object or the index cannot be read, "+
			`so some lines cannot be dated or proved stale. Run "git fsck" to see which.`)
	case p.history.cut && len(p.history.commits) == mostCommits:
		add("long-history", fmt.Sprintf("Only the newest %s commits were read, so what was removed earlier cannot be proved stale.", text.Number(mostCommits)))
	case p.history.failure != nil:
		add("partial-clone", "The clone is partial: it lacks old files, "+
			"and a scan fetches nothing, so some lines cannot be dated or proved stale. Clone without --filter.")
	}
	if p.searchCut {
		add("large-source", "The source is large, or much of it has changed, so only part of it was searched for names and versions that are gone.")
	}
	return missing
}

// neverOrUnknown is what can be said of something that the history does not show.
func (p *project) neverOrUnknown() facts.Existence {
	if p.history.head() == nil || p.history.cut || p.repository.Shallow() {
		return facts.NotKnown
	}
	return facts.NeverThere
}
