// Package config resolves the settings from flags, the environment and the config files.
package config

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"agy-audit/policies/finding"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// Settings are the choices for one run.
type Settings struct {
	// Scanner lacks only the path and the time.
	Scanner scanner.Options
	// UserDir holds the user's config and dismissals. It need not exist.
	UserDir             string
	Format              string
	FailOn              finding.Severity
	ShowHidden, Verbose bool
}

// Scopes lists the values of --scope.
func Scopes() []string {
	return []string{string(facts.ScopeWorkspace), string(facts.ScopeGlobal), string(facts.ScopeHistory)}
}

// Agents lists the values of --agent.
func Agents() []string { return nil }

// FailLevels lists the values of --fail-on.
func FailLevels() []string { return []string{"error", "warning", "note", "never"} }

// Load resolves the settings for the repository at root.
func Load(flags *pflag.FlagSet, _ string) (*Settings, error) {
	v := viper.New()
	v.SetEnvPrefix("AGY_AUDIT")
	v.SetEnvKeyReplacer(strings.NewReplacer("-", "_", ".", "_"))
	v.AutomaticEnv()
	if err := v.BindPFlags(flags); err != nil {
		return nil, err
	}
	s := &Settings{
		Format: v.GetString("format"), FailOn: finding.Severity(cmp.Or(v.GetString("fail-on"), "error")),
		ShowHidden: v.GetBool("show-hidden"), Verbose: v.GetBool("verbose"),
	}
	o := &s.Scanner
	o.Home, o.GeminiDir, o.Agents, o.Exclude = v.GetString("home"), v.GetString("gemini-dir"), v.GetStringSlice("agent"), v.GetStringSlice("exclude")
	o.Here, o.RulesFile = v.GetBool("here"), v.GetString("secret-rules")
	for _, scope := range v.GetStringSlice("scope") {
		o.Scopes = append(o.Scopes, facts.Scope(scope))
	}
	var err error
	if age := v.GetString("newer-than"); age != "" {
		if o.NewerThan, err = parseAge(age); err != nil {
			return nil, err
		}
	}
	configHome := ""
	if o.Home == "" {
		o.Getenv, configHome = os.Getenv, os.Getenv("XDG_CONFIG_HOME")
		o.Home, err = os.UserHomeDir()
	}
	s.UserDir = filepath.Join(cmp.Or(configHome, filepath.Join(o.Home, ".config")), "agy-audit")
	o.DismissalsFile = filepath.Join(s.UserDir, "dismissed.json")
	return s, err
}
