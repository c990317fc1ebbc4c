package cleanup

import (
	"maps"
	"path"
	"slices"
	"strings"

	"agy-audit/internal/bulk"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// A report is read far from where it was made, so each of its commands names
// its repository, and the settings without which it would see something else.

// site is where a command acts: a repository, or the home folder.
type site struct {
	// name is the repository's. folder is empty for the home folder, and for a repository that is known by name alone.
	name, folder string
	// home is set if it is not the user's own. flags are each a name, with its dashes, and a value.
	home  string
	flags [][2]string
}

func siteOf(name, folder string, coverage *Coverage) site {
	s := site{name: name, folder: folder}
	if coverage != nil {
		s.home = coverage.Flags["home"]
		for _, flag := range slices.Sorted(maps.Keys(coverage.Flags)) {
			s.flags = append(s.flags, [2]string{"--" + flag, coverage.Flags[flag]})
		}
	}
	return s
}

// sites gives each repository's by its name, and the home folder's under "".
func (r *Report) sites() map[string]site {
	sites := map[string]site{"": siteOf("", "", r.Home)}
	for _, repo := range r.Repositories {
		sites[repo.Name] = siteOf(repo.Name, repo.Path, repo.Coverage)
	}
	return sites
}

// CleanCommand gives the command that shows how a conversation would go to the trash, or "" if it cannot.
func (r *Report) CleanCommand(c Conversation) string {
	if c.Keep != "" || len(c.Files) == 0 || strings.HasPrefix(c.ID, "-") {
		return ""
	}
	return siteOf("", "", r.Home).line("agy-audit", "clean", c.ID)
}

// line writes a command with the site's flags, unless it has them.
func (s site) line(arguments ...string) string {
	if s.home != "" { // a shell would take "~" for the user's own
		for i, argument := range arguments {
			if argument == "~" || strings.HasPrefix(argument, "~/") {
				arguments[i] = s.home + argument[1:]
			}
		}
	}
	for _, flag := range s.flags {
		if arguments[0] == "agy-audit" && !slices.Contains(arguments, flag[0]) {
			arguments = append(arguments, flag[:]...)
		}
	}
	return text.CommandLine(arguments...)
}

// command is a command of this program, given the folder that it must look in.
func (s site) command(purpose string, arguments ...string) Command {
	if s.name != "" && s.folder == "" {
		purpose += ", in a checkout of " + s.name
	}
	return Command{Purpose: purpose, Line: s.line(s.pointAt(append([]string{"agy-audit"}, arguments...))...)}
}

// pointAt adds the site's folder to a command that would look in the working folder.
func (s site) pointAt(arguments []string) []string {
	switch verb := arguments[1]; {
	case s.name == "" && verb == "fix" && len(arguments) == 2:
		return append(arguments, "--scope", "global")
	case s.folder == "":
	case arguments[0] == "git" && verb != "-C":
		return slices.Insert(arguments, 1, "-C", s.folder)
	case verb == "fix" && len(arguments) == 2:
		return append(arguments, s.folder)
	case (verb == "dismiss" || verb == "redact") && !slices.Contains(arguments, "--path"):
		return append(arguments, "--path", s.folder)
	}
	return arguments
}

// addCommands gives each trail its commands, and makes those in hints work from any folder. A second call changes nothing.
func (r *Report) addCommands() {
	sites, secrets := r.sites(), r.secretsByStory()
	for i, s := range r.Secrets {
		if s.Commands == nil {
			r.Secrets[i].Commands = s.commands(sites[s.repository()])
		}
	}
	bulk.Each(len(r.Findings), func(i int) {
		f := &r.Findings[i]
		at := sites[f.Repository]
		if secret := secrets[key{f.Repository, f.Story}]; secret != nil && f.Repository == "" {
			at = sites[secret.repository()] // a value may be known for a secret only by what stands beside it there
		}
		f.Hint = at.rewrite(f.Hint, func(arguments []string) { f.placeMove(arguments, sites) })
	})
	for i, notice := range r.Notices {
		r.Notices[i].Message = sites[notice.Repository].rewrite(notice.Message, func([]string) {})
	}
}

// rewrite points the commands that a text quotes at the site, after prepare has changed their arguments.
func (s site) rewrite(words string, prepare func(arguments []string)) string {
	parts := text.SplitCommands(words)
	for i := 1; i < len(parts); i += 2 {
		arguments := text.Arguments(parts[i])
		prepare(arguments)
		parts[i] = `"` + s.line(s.pointAt(arguments)...) + `"`
	}
	return strings.Join(parts, "")
}

// placeMove spells out the paths in "agy-audit move FILE:LINE --to PATH". Those of a repository's file
// start at its root, and a global file may be sent to a project by its name.
func (f Finding) placeMove(arguments []string, sites map[string]site) {
	const file, to = 2, 4
	if f.Move == nil || arguments[1] != "move" || len(arguments) <= to {
		return
	}
	for _, i := range []int{file, to} {
		switch root := sites[f.Repository].folder; {
		case !(finding.Place{Path: arguments[i]}).InRepo():
		case f.InRepo() && root != "":
			arguments[i] = path.Join(root, arguments[i])
		case !f.InRepo() && sites[arguments[i]].folder != "":
			arguments[i] = sites[arguments[i]].folder
		}
	}
}

func (s Secret) commands(at site) []Command {
	commands := []Command{at.command("Once it is rotated, stop reporting it", "dismiss", s.Story, "--reason", "rotated")}
	if s.isIn(facts.HolderConversation) {
		commands = append(commands, at.command("Preview overwriting it in conversations", "redact", s.Story))
	}
	return commands
}

// fixCommands gives a command for each repository in which some of these findings can be fixed, or made to fit.
func fixCommands(findings []Finding, sites map[string]site) []Command {
	var order []string
	counts, tooLong := map[string]int{}, map[string]bool{}
	for _, f := range findings {
		if f.Remedy() == nil && !f.isTooLong() {
			continue
		}
		if counts[f.Repository]++; counts[f.Repository] == 1 {
			order = append(order, f.Repository)
		}
		tooLong[f.Repository] = tooLong[f.Repository] || f.isTooLong()
	}
	var commands []Command
	for _, name := range order {
		command := sites[name].command("Preview the fix for "+text.Count(counts[name], "finding"), "fix")
		if tooLong[name] {
			command.Line += " --fit"
		}
		commands = append(commands, command)
	}
	return commands
}

// isTooLong is true of a file that is cut or demoted, and has an end that can load on demand.
func (f Finding) isTooLong() bool {
	return f.Move != nil && (f.Action() == LoadRules || f.Action() == SaveTokens)
}
