package cleanup

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Part is a report to be merged, and the name of its file, if it has one.
type Part struct {
	*Report
	File string
}

// Merge makes one report of many, using them up. Every repository stays apart,
// whatever its name. What they say alike of the home folder appears once.
func Merge(parts []Part) *Report {
	separateNames(parts)
	// Where two describe one conversation, the newer is believed.
	slices.SortStableFunc(parts, func(a, b Part) int { return cmp.Compare(b.Date, a.Date) })
	r := &Report{Agents: map[string]string{}}
	var secrets []Secret
	for _, part := range parts {
		r.Date = max(r.Date, part.Date)
		maps.Copy(r.Agents, part.Agents)
		part.dateCoverages()
		r.addHome(part)
		r.Repositories = append(r.Repositories, part.Repositories...)
		r.Findings = append(r.Findings, part.Findings...)
		r.Contexts = append(r.Contexts, part.Contexts...)
		r.Conversations = append(r.Conversations, part.Conversations...)
		r.Skills = append(r.Skills, part.Skills...)
		r.Gaps = append(r.Gaps, part.Gaps...)
		r.Notices = append(r.Notices, part.Notices...)
		secrets = append(secrets, part.Secrets...)
	}
	r.Findings = distinct(r.Findings, Finding.identity)
	r.Contexts = distinct(r.Contexts, func(c Context) [3]string { return [3]string{c.Repository, c.Agent, c.Folder} })
	r.Conversations = distinct(r.Conversations, func(c Conversation) [3]string { return [3]string{c.Agent, c.ID, c.Path} })
	r.Skills = orderSkills(distinct(r.Skills, func(s Skill) [2]string { return [2]string{s.Repository, s.Path} }))
	r.Gaps = distinct(r.Gaps, func(g Gap) Gap { return g })
	r.Notices = distinct(r.Notices, func(n Notice) Notice { return n })
	r.Secrets = joinSecrets(secrets)
	for i := range r.Findings {
		r.Findings[i].New = false // each part's own comparison is dropped
	}
	slices.SortFunc(r.Repositories, func(a, b Repository) int { return cmp.Compare(a.Name, b.Name) })
	if newest, err := time.Parse(time.DateOnly, r.Date); err == nil {
		for _, c := range r.Coverages() {
			c.Old = c.Date != "" && c.Date < newest.AddDate(0, 0, -oldAfterDays).Format(time.DateOnly)
		}
	}
	r.finish()
	return r
}

// oldAfterDays is the most by which weekly reports differ, unless one has missed a run.
const oldAfterDays = 7

// Coverages gives that of the home folder and those of the repositories, as far as they were audited.
func (r *Report) Coverages() []*Coverage {
	all := []*Coverage{r.Home}
	for _, repo := range r.Repositories {
		all = append(all, repo.Coverage)
	}
	return slices.DeleteFunc(all, func(c *Coverage) bool { return c == nil })
}

// dateCoverages keeps the date of a saved report with its parts. One that was merged before has its own.
func (p Part) dateCoverages() {
	for _, c := range p.Coverages() {
		if p.File != "" {
			c.Date = cmp.Or(c.Date, p.Date)
		}
	}
}

// addHome widens the home folder's coverage by a part's. Where they differ in what
// they left out, it claims the least, so that too little is called fixed, never too much.
func (r *Report) addHome(part Part) {
	add := part.Home
	if add == nil {
		return
	}
	if part.File != "" {
		add.Reports = max(add.Reports, 1)
	}
	home := r.Home
	if home == nil {
		r.Home = add
		return
	}
	home.Files, home.Hidden = max(home.Files, add.Files), union(home.Hidden, add.Hidden)
	if part.File == "" {
		return // a project of the same run, which saw no more of the home folder than the first part
	}
	home.Reports, home.Date = home.Reports+add.Reports, min(home.Date, add.Date)
	home.DismissedOnDisk = max(home.DismissedOnDisk, add.DismissedOnDisk)
	home.ConversationsLeftOut = max(home.ConversationsLeftOut, add.ConversationsLeftOut)
	home.Scopes, home.Agents = union(home.Scopes, add.Scopes), union(home.Agents, add.Agents)
	home.Exclude = union(home.Exclude, add.Exclude)
	home.Policies = slices.DeleteFunc(home.Policies, func(id string) bool { return !slices.Contains(add.Policies, id) })
}

// separateNames renames the repositories that share a name: by path if that tells
// them apart, and else by the file that each came in.
func separateNames(parts []Part) {
	names, ids, taken := map[string]int{}, map[string]int{}, map[string]bool{}
	for _, part := range parts {
		for _, repo := range part.Repositories {
			names[repo.Name]++
			ids[repo.id()]++
		}
	}
	for _, part := range parts {
		renamed := map[string]string{}
		for i, repo := range part.Repositories {
			name, path := repo.Name, repo.Path
			switch {
			case ids[repo.id()] > 1:
				name, path = fmt.Sprintf("%s (%s)", repo.Name, part.File), ""
			case names[name] > 1:
				name = repo.id()
			}
			for n, base := 2, name; taken[name]; n++ {
				name = fmt.Sprintf("%s %d", base, n)
			}
			taken[name], renamed[repo.Name] = true, name
			part.Repositories[i].Name, part.Repositories[i].Path = name, path
		}
		part.rename(renamed)
	}
}

// rename gives each item its repository's new name.
func (r *Report) rename(names map[string]string) {
	for i, f := range r.Findings {
		r.Findings[i].Repository = names[f.Repository]
	}
	for i, c := range r.Contexts {
		r.Contexts[i].Repository = names[c.Repository]
	}
	for i, skill := range r.Skills {
		r.Skills[i].Repository = names[skill.Repository]
	}
	for i, gap := range r.Gaps {
		r.Gaps[i].Repository = names[gap.Repository]
	}
	for i, notice := range r.Notices {
		r.Notices[i].Repository = names[notice.Repository]
	}
	for _, secret := range r.Secrets {
		for i, place := range secret.Trail {
			secret.Trail[i].Repository = names[place.Repository]
		}
	}
}

func joinSecrets(all []Secret) []Secret {
	var secrets []Secret
	index := map[key]int{}
	for _, secret := range all {
		if i, ok := index[secret.identity()]; ok {
			secrets[i].join(secret)
			continue
		}
		index[secret.identity()] = len(secrets)
		secrets = append(secrets, secret)
	}
	return secrets
}

// distinct keeps the first of the items that have one identity.
func distinct[T any, K comparable](items []T, identity func(T) K) []T {
	seen := make(map[K]bool, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		id := identity(item)
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}

func union[T comparable](a, b []T) []T {
	return distinct(slices.Concat(a, b), func(item T) T { return item })
}
