package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/schedule"
	"agy-audit/scanner"
)

var (
	// The flags of install that the report gets too. It starts in another folder, so paths are made absolute.
	forwardedPaths = []string{"gemini-dir", "config", "secret-rules", "policy"}
	forwardedWords = []string{"agent", "exclude"}
	systemPath     = []string{"/usr/bin", "/bin"}
)

func addJobFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.String("day", "monday", "run on this `DAY` of the week")
	flags.String("at", "09:00", "run at this local `TIME`")
	flags.String("archive", "~/.local/state/agy-audit/reports", "keep the reports in `DIR`")
	flags.Int("keep", defaultKeep, "keep the newest `N` reports")
	flags.Bool("no-notify", false, "raise no desktop notification for a new error")
	_ = cmd.MarkFlagDirname("archive")
}

// weeklyJob turns the flags of install into the command to schedule.
func (s *scheduleRun) weeklyJob() (weekly schedule.Job, err error) {
	flag := func(name string) string { return s.cmd.Flag(name).Value.String() }
	if weekly.When, err = schedule.ParseWhen(flag("day"), flag("at")); err != nil {
		return weekly, err
	}
	if keep, _ := strconv.Atoi(flag("keep")); keep < 1 {
		return weekly, fmt.Errorf("--keep %d: keep at least 1 report", keep)
	}
	weekly.Archive = s.Settings.Absolute(flag("archive"))
	program, err := s.app.programPath("the schedule")
	if err != nil {
		return weekly, err
	}
	weekly.Command = []string{program, "report", "--all-workspaces", "--archive", weekly.Archive, "--keep", flag("keep")}
	if flag("no-notify") == "false" {
		weekly.Command = append(weekly.Command, "--notify")
	}
	if s.Options.Getenv == nil { // the home was given
		weekly.Command = append(weekly.Command, "--home", s.account.Home)
	}
	weekly.Command, weekly.Env = append(weekly.Command, s.forwardedFlags()...), s.jobEnvironment()
	return weekly, nil
}

func (s *scheduleRun) forwardedFlags() (args []string) {
	given := givenFlags(s.cmd)
	for _, name := range slices.Concat(forwardedPaths, forwardedWords) {
		for _, value := range given[name] {
			if value != "" && slices.Contains(forwardedPaths, name) {
				value = s.Settings.Absolute(value)
			}
			args = append(args, "--"+name, value)
		}
	}
	return args
}

// jobEnvironment lets the scheduled run find the same stores and the same git as this one.
func (s *scheduleRun) jobEnvironment() map[string]string {
	env := map[string]string{}
	// These are set in a shell's profile, which no scheduler reads.
	for _, name := range scanner.AgentVariables() {
		if s.Options.Getenv != nil && s.Options.Getenv(name) != "" {
			env[name] = s.Options.Getenv(name)
		}
	}
	if git, err := exec.LookPath("git"); err == nil && !slices.Contains(systemPath, filepath.Dir(git)) {
		env["PATH"] = strings.Join(append([]string{filepath.Dir(git)}, systemPath...), ":")
	}
	return env
}
