// Package config resolves the settings from flags, the environment and the config files.
//
// The repository may be a stranger's, so there are two views of the settings. One includes its config
// and applies to its own files; the other leaves that config out and applies to the rest.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"agy-audit/cmd/agy-audit/internal/triage"
	"agy-audit/policies/finding"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

const (
	repoConfigName = ".agy-audit.yaml"
	userConfigName = "config.yaml"
	baselineName   = ".agy-audit-baseline.json"
	dismissalsName = "dismissed.json"
)

// Settings are the choices for one run.
type Settings struct {
	// Scanner lacks only the path and the time.
	Scanner scanner.Options
	// UserDir holds the user's config and dismissals. It need not exist.
	UserDir             string
	Format              string
	ShowHidden, Verbose bool
	// Base is the revision to compare with, if any.
	Base string
	// Enforced is what the repository cannot loosen.
	Enforced Enforcement
	// RepoPolicies are the policy folders that lie in the repository, and UserPolicies the others.
	UserPolicies, RepoPolicies []Path
	// Baseline is empty if none is to be used.
	Baseline Path
	// Warnings are about settings that look like mistakes.
	Warnings []string

	pathBases
	// scopes are those that the user chose, whatever the command asks.
	scopes                          []facts.Scope
	baselineChosen, policiesLeftOut bool
	// repo includes the repository's config, and outside does not.
	repo, outside             layers
	repoFailOn, outsideFailOn finding.Severity
}

// Scopes lists the values of --scope.
func Scopes() []string {
	return []string{string(facts.ScopeWorkspace), string(facts.ScopeGlobal), string(facts.ScopeHistory)}
}

// Agents lists the values of --agent.
func Agents() []string {
	var ids []string
	for _, agent := range scanner.Agents() {
		ids = append(ids, agent.ID)
	}
	return ids
}

// FailLevels lists the values of --fail-on.
func FailLevels() []string { return levels("never") }

// levels lists the severities, and then the word for none.
func levels(none finding.Severity) []string {
	var words []string
	for _, severity := range append(finding.Severities(), none) {
		words = append(words, string(severity))
	}
	return words
}

// Fails says whether a finding is at or above --fail-on.
func (s *Settings) Fails(f finding.Finding) bool {
	if f.InRepo() {
		return f.Severity.AtLeast(s.repoFailOn) || s.Enforced.Policies[f.Policy] && f.Severity.AtLeast(s.outsideFailOn)
	}
	return f.Severity.AtLeast(s.outsideFailOn)
}

// FailOn is the level at which a finding in the repository fails a scan.
func (s *Settings) FailOn() finding.Severity { return s.repoFailOn }

// Chosen narrows scopes to those that the user's choice of scope allows.
func (s *Settings) Chosen(scopes ...facts.Scope) []facts.Scope {
	return slices.DeleteFunc(slices.Clone(scopes), func(scope facts.Scope) bool { return !slices.Contains(s.scopes, scope) })
}

// Request is what a command asks of the settings. With the zero value they come from variables and config files alone.
type Request struct {
	Flags Flags
	// Scopes, if given, replace --scope. Without the workspace scope, the repository's config is not read.
	Scopes []facts.Scope
	// ForTeam leaves out the user's config, so that everyone gets the same result.
	ForTeam bool
	// WithoutRepoPolicies leaves out the Rego that lies in the repository. The rest of its config holds.
	WithoutRepoPolicies bool
	// Committed, if set, holds the repository's config, baseline and policies as a commit has them.
	Committed fs.FS
}

// Load resolves the settings for the repository at root.
func Load(root string, request Request) (*Settings, error) {
	s, p, flags := &Settings{pathBases: pathBases{root: root, committed: request.Committed}}, &problems{}, request.Flags
	if refuseEmptyFlags(flags, p); p.err() != nil {
		return nil, p.err()
	}
	run := newLayers(flags, p)
	if err := s.findHome(run.get("home")); err != nil {
		return nil, err
	}
	trusted, repo, err := s.readChosenFiles(run.get("config"), request.ForTeam)
	if err != nil {
		return nil, err
	}
	if trusted, err = s.addEnforced(run.get("enforce"), trusted); err != nil {
		return nil, err
	}
	s.outside = newLayers(flags, p, trusted...)
	s.readPersonal(request.Scopes)
	if !run.get("config").isSet() && slices.Contains(s.Scanner.Scopes, facts.ScopeWorkspace) {
		if repo, err = s.readRepoFile(p); err != nil {
			return nil, err
		}
	}
	s.repo = newLayers(flags, p, slices.Concat(trusted, repo)...)
	s.readShared()
	if request.WithoutRepoPolicies {
		s.policiesLeftOut, s.RepoPolicies = len(s.RepoPolicies) > 0, nil
	}
	return s, p.err()
}

// findHome settles the home folder. One that is given also overrides the variables that move folders out of it.
func (s *Settings) findHome(given value) error {
	home, err := os.UserHomeDir()
	configHome := ""
	switch {
	case given.text() != "":
		home, _ = filepath.Abs(expandHome(given.text(), home))
		s.expectFolder(given, home)
	case err != nil:
		return fmt.Errorf("cannot find your home folder (%w): pass --home", err)
	default:
		s.Scanner.Getenv = os.Getenv
		if dir := os.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(dir) {
			configHome = dir
		}
	}
	s.home, s.Scanner.Home = home, home
	s.UserDir = filepath.Join(cmp.Or(configHome, filepath.Join(home, ".config")), "agy-audit")
	s.Scanner.DismissalsFile = filepath.Join(s.UserDir, dismissalsName)
	return nil
}

// expectFolder keeps a mistyped folder from passing for a clean one.
func (s *Settings) expectFolder(v value, dir string) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s: there is no folder %s, so nothing is read there", v.where(), v.text()))
	}
}

// readChosenFiles reads the user's config and --config. That one is the repository's if it lies there.
func (s *Settings) readChosenFiles(chosen value, forTeam bool) (trusted, repo []*file, err error) {
	if path := filepath.Join(s.UserDir, userConfigName); !forTeam && s.findConfig(path) {
		user := &file{name: s.name(path), dir: s.UserDir, owner: triage.OwnerUser}
		trusted, err = append(trusted, user), user.read(Path{Disk: path}, chosen.problems)
	}
	path := s.locate(chosen)
	if path.Disk == "" || chosen.text() == os.DevNull || path.committed != nil && !path.exists() {
		return trusted, nil, err
	}
	f := &file{name: path.Name, dir: filepath.Dir(path.Disk), owner: triage.OwnerRun}
	if path.InRepo {
		f.owner, repo = triage.OwnerRepository, append(repo, f)
	} else {
		trusted = append(trusted, f)
	}
	return trusted, repo, errors.Join(err, f.read(path, chosen.problems))
}

func (s *Settings) readRepoFile(p *problems) ([]*file, error) {
	disk := filepath.Join(s.root, repoConfigName)
	if s.committed == nil && !s.findConfig(disk) || !s.inRepo(repoConfigName).exists() {
		return nil, nil
	}
	path, err := s.classify(disk)
	if err != nil {
		return nil, err
	}
	f := &file{name: repoConfigName, dir: s.root, owner: triage.OwnerRepository}
	return []*file{f}, f.read(path, p)
}

// findConfig says whether a config file is there, and warns of one with the other spelling of .yaml.
func (s *Settings) findConfig(path string) bool {
	if other := strings.TrimSuffix(path, ".yaml") + ".yml"; exists(other) {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s is not read: name it %s", s.name(other), filepath.Base(path)))
	}
	return exists(path)
}

// readPersonal reads what the repository has no say in.
func (s *Settings) readPersonal(scopes []facts.Scope) {
	get, o := s.outside.get, &s.Scanner
	s.Format, s.ShowHidden, s.Verbose = get("format").text(), get("show-hidden").boolean(), get("verbose").boolean()
	o.Agents, o.Here, o.NewerThan = get("agent").choices("agent", Agents()), get("here").boolean(), get("newer-than").age()
	s.Base, o.RulesFile = get("base").text(), s.absolute(get("secret-rules"))
	if o.GeminiDir = s.absolute(get("gemini-dir")); o.GeminiDir != "" {
		s.expectFolder(get("gemini-dir"), o.GeminiDir)
	}
	chosen := get("scope").choices("scope", Scopes())
	for _, scope := range Scopes() {
		if len(chosen) == 0 || slices.Contains(chosen, scope) {
			s.scopes = append(s.scopes, facts.Scope(scope))
		}
	}
	if o.Scopes = s.scopes; len(scopes) > 0 {
		o.Scopes = scopes
	}
}

// readShared reads what the repository may set for itself.
func (s *Settings) readShared() {
	o := &s.Scanner
	for _, v := range s.repo.all("exclude") {
		if v.fromRepo() {
			o.RepoExclude = append(o.RepoExclude, v.pattern())
		} else {
			o.Exclude = append(o.Exclude, v.pattern())
		}
	}
	if v := s.repo.get("agent"); v.fromRepo() {
		o.RepoAgents = v.choices("agent", Agents())
	}
	o.Limits, o.RepoLimits = s.outside.limits(), s.repo.limits()
	s.repoFailOn, s.outsideFailOn = s.repo.failOn(), s.outside.failOn()
	for _, v := range s.repo.all("policy") {
		if v.isSet() && v.node.Kind == yaml.MappingNode {
			v.failf(`"policy" names a folder of Rego files: did you mean "policies"?`)
		} else {
			s.addPolicyDir(s.locate(v))
		}
	}
	s.chooseBaseline(s.repo.get("baseline"))
}

func (s *Settings) addPolicyDir(dir Path) {
	dirs := &s.UserPolicies
	if dir.InRepo {
		dirs = &s.RepoPolicies
	}
	if dir.Disk != "" && !slices.ContainsFunc(*dirs, func(p Path) bool { return p.Disk == dir.Disk }) {
		*dirs = append(*dirs, dir)
	}
}

func (l layers) failOn() finding.Severity {
	return cmp.Or(finding.Severity(l.get("fail-on").choice("level", FailLevels())), finding.Error)
}
