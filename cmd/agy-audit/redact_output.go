package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/internal/copies"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// leftover is a file or commit that still holds a secret.
type leftover struct{ where, why string }

// list prints indented lines, only the first few unless all are asked for.
func (a *app) list(lines []string, all bool) {
	const most = 10
	for i, line := range lines {
		if i == most && !all && len(lines) > most+1 {
			a.sayWhole("  and %s more (--verbose lists them)", text.Number(len(lines)-most))
			return
		}
		a.sayWhole("  %s", line)
	}
}

func (r *redaction) showPlan(files, due []copies.File, backups []*edit.Entry) {
	counts := map[string]int{}
	for _, file := range files {
		for _, story := range file.Stories {
			counts[story]++
		}
	}
	var secrets, names []string
	for _, place := range r.places {
		if place.Fingerprint != place.Story {
			continue
		}
		name := place.Name
		if place.Prefix != "" {
			name += " (" + place.Prefix + "…)"
		}
		secrets = append(secrets, fmt.Sprintf("%s  %s, in %s", place.Story, name, text.Count(counts[place.Story], "history file")))
	}
	r.app.say("%s:", text.Count(len(secrets), "secret"))
	r.app.list(secrets, r.verbose || len(secrets) <= 25)
	for _, file := range due {
		names = append(names, file.Name)
	}
	if slices.Sort(names); len(names) > 0 {
		fmt.Fprintln(r.app.stdout)
		r.app.say("%s to overwrite:", text.Count(len(names), "file"))
		r.app.list(names, r.verbose)
	}
	fmt.Fprintln(r.app.stdout)
	for _, e := range backups {
		r.app.say("The journal's entry %d (%s: %s) keeps a copy. That is deleted, so the entry can no longer be undone.", e.ID, e.Command, e.Summary)
	}
	r.app.say("Rotate first: a mask revokes nothing, and the model's provider has seen the secret. " +
		"No backup is kept, since that would be one more copy, so this cannot be undone.")
}

func (r *redaction) showGuesses(result *audit.Result, chosen []string) {
	others := slices.DeleteFunc(result.Stories(finding.Warning, finding.Note), func(story string) bool { return slices.Contains(chosen, story) })
	if r.all && len(others) > 0 {
		r.app.say(`--all leaves out %s that a scan does not call an error. Name any by its fingerprint.`, text.Count(len(others), "possible secret"))
	}
}

func (r *redaction) leftInStores(files []copies.File, written bool) (left []leftover) {
	for _, file := range files {
		switch why := cmp.Or(file.Obstacle, r.failures[file.Path], file.Remains); {
		case written:
			left = append(left, leftover{file.Name, cmp.Or(why, "it was written anew, or lies where no mask reaches: close the agent and run this again, or clean the conversation")})
		case file.Obstacle != "" || why != "" && file.Form != copies.Database:
			left = append(left, leftover{file.Name, why})
		}
	}
	return left
}

func leftInMemory(places []facts.Secret) (left []leftover) {
	for _, place := range places {
		switch where := fmt.Sprintf("%s:%d", place.Path, place.Line); {
		case place.Commit != nil:
			left = append(left, leftover{place.Path + " in commit " + place.Commit.ID, "it is in a commit, which only a rewrite of git's history removes"})
		case place.Holder == facts.HolderMemory:
			left = append(left, leftover{where, "it is in a rule or another memory file: edit that yourself"})
		case place.Holder == facts.HolderConfig:
			left = append(left, leftover{where, "it is in an agent's config: take it from an environment variable there"})
		}
	}
	return slices.Compact(left)
}

// leftInTrash goes by an entry's own count too, since a secret that is only in the trash is known to no scan.
func (r *redaction) leftInTrash(ctx context.Context, entries []*edit.Entry) (left []leftover) {
	for _, e := range entries {
		if e.InTrash() && (e.Secrets > 0 && (r.all || r.dismissed) || len(r.places) > 0 && r.isIn(ctx, e)) {
			left = append(left, leftover{r.fromHome(e.Archive), "it is in the trash: run " + audit.WriteCommand(r.Options.Home, "clean", "--empty-trash")})
		}
	}
	return left
}

// showLeft lists the copies by why they stay, and returns errFindings if a write has left any.
func (r *redaction) showLeft(left []leftover) error {
	var reasons []string
	places := map[string][]string{}
	for _, l := range left {
		if places[l.why] == nil {
			reasons = append(reasons, l.why)
		}
		places[l.why] = append(places[l.why], l.where)
	}
	for _, why := range reasons {
		fmt.Fprintln(r.app.stdout)
		r.app.say("Left, because %s.", why)
		r.app.list(places[why], r.verbose)
	}
	if fmt.Fprintln(r.app.stdout); len(left) > 0 && r.write {
		return errFindings
	}
	return nil
}

func (r *redaction) showUnsearched(names []string) {
	if len(names) > 0 {
		r.app.say("Not searched, being encrypted, unreadable, unknown or excluded:")
		r.app.list(names, r.verbose)
	}
}
