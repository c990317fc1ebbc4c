package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/schedule"
	"agy-audit/internal/cleanup"
)

func newScheduleCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schedule",
		Short: "Run the cleanup report every week",
		Long: `Have this computer write the cleanup report every week, through a systemd user
timer (cron where there is none), launchd or Task Scheduler.

If --home names another home than yours, the files go there and no scheduler is called.`,
		Example: `  agy-audit schedule install --print
  agy-audit schedule install --day friday --at 16:00
  agy-audit schedule status`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	install := a.scheduleAction("install", "Schedule the weekly report, in place of an earlier one", (*scheduleRun).install)
	addPlaceFlags(install)
	addPolicyFlag(install)
	addJobFlags(install)
	install.Flags().Bool("print", false, "show what would be installed, and change nothing")

	status := a.scheduleAction("status", "Say whether the report is scheduled, and when it last ran", (*scheduleRun).status)
	addConfigFlags(status)

	remove := a.scheduleAction("remove", "Stop the weekly report, and keep those written", (*scheduleRun).remove)
	addConfigFlags(remove)
	remove.Flags().Bool("print", false, "show what would be removed, and change nothing")

	cmd.AddCommand(install, status, remove)
	return cmd
}

// scheduleRun is one run of a schedule command.
type scheduleRun struct {
	*job
	cmd       *cobra.Command
	account   schedule.Account
	scheduler *schedule.Scheduler
	printOnly bool
}

func (a *app) scheduleAction(use, short string, act func(*scheduleRun, context.Context) error) *cobra.Command {
	var name string
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		j, err := a.newJob(cmd, ".", config.Request{Scopes: audit.HomeScopes}) // no repository has a say in the schedule
		if err != nil {
			return err
		}
		s := &scheduleRun{job: j, cmd: cmd, account: j.account()}
		s.printOnly, _ = cmd.Flags().GetBool("print")
		if s.scheduler, err = schedule.New(cmd.Context(), name, s.account); err != nil {
			return err
		}
		return act(s, cmd.Context())
	}}
	cmd.Flags().StringVar(&name, "scheduler", "", "use `NAME`: systemd, cron, launchd or schtasks")
	complete(cmd, "scheduler", schedule.Names)
	return cmd
}

func (j *job) account() schedule.Account {
	own, _ := os.UserHomeDir()
	return schedule.Account{Home: j.Options.Home, ConfigHome: filepath.Dir(j.Settings.UserDir), Foreign: !sameFile(own, j.Options.Home)}
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func (s *scheduleRun) install(ctx context.Context) error {
	weekly, err := s.weeklyJob()
	if err != nil {
		return err
	}
	if s.printOnly {
		units, err := s.scheduler.Units(weekly)
		s.printUnits(units)
		return err
	}
	units, err := s.scheduler.Install(ctx, weekly)
	if err != nil {
		return err
	}
	for _, unit := range units {
		if unit.Path == "" {
			s.app.say("Wrote one line of your crontab.")
		} else {
			s.app.sayWhole("Wrote %s", unit.Path)
		}
	}
	if s.account.Foreign {
		s.app.say("Nothing is scheduled: --home is not your own home, so %s was not called.", s.scheduler.Name)
		return nil
	}
	s.app.say("%s will run the report %s.", s.scheduler.Name, weekly.When)
	s.app.sayWhole("The newest will be %s", cleanup.LatestPage(weekly.Archive))
	return nil
}

// printUnits keeps a lone unit alone on stdout, so that it can be saved as it is.
func (s *scheduleRun) printUnits(units []schedule.Unit) {
	for i, unit := range units {
		if i > 0 {
			fmt.Fprintln(s.app.stdout)
		}
		if len(units) > 1 {
			s.app.sayWhole("# %s", unit.Path)
		}
		fmt.Fprint(s.app.stdout, unit.Text)
	}
}

func (s *scheduleRun) status(ctx context.Context) error {
	status, err := s.scheduler.Status(ctx)
	if err != nil {
		return err
	}
	switch {
	case !status.Installed():
		s.app.say(`No weekly report is scheduled. Run "agy-audit schedule install".`)
	case s.account.Foreign:
		s.app.say("Installed for %s, which was not asked: --home is not your own home.", s.scheduler.Name)
	case !status.Active:
		s.app.say(`Installed, but %s will not run it. Run "agy-audit schedule install" again.`, s.scheduler.Name)
	default:
		s.app.say("Installed, and %s has it switched on.", s.scheduler.Name)
	}
	for _, path := range status.Files {
		s.app.sayWhole("File:     %s", path)
	}
	if status.Job != nil {
		s.describeJob(*status.Job)
		s.describeNotifications(ctx, *status.Job)
	}
	return nil
}

func (s *scheduleRun) describeJob(weekly schedule.Job) {
	s.app.sayWhole("When:     %s", weekly.When.String())
	s.app.sayWhole("Command:  %s", weekly.CommandLine())
	latest := cleanup.LatestPage(weekly.Archive)
	if info, err := os.Stat(latest); err == nil {
		s.app.sayWhole("Last run: %s, in %s", info.ModTime().Format("2006-01-02 15:04"), latest)
	} else {
		s.app.sayWhole("Last run: none yet")
	}
	if _, err := os.Stat(weekly.Command[0]); err != nil {
		s.app.say(`The program is no longer there, so every run fails. Run "agy-audit schedule install" again.`)
	}
}

func (s *scheduleRun) remove(ctx context.Context) error {
	status, err := s.scheduler.Status(ctx)
	if err != nil {
		return err
	}
	if !status.Installed() {
		s.app.say("No weekly report is scheduled.")
		return nil
	}
	verb := "Would remove"
	if !s.printOnly {
		if err := s.scheduler.Remove(ctx, status); err != nil {
			return err
		}
		verb = "Removed"
	}
	for _, path := range status.Files {
		s.app.sayWhole("%s %s", verb, path)
	}
	if status.Active || len(status.Files) == 0 {
		s.app.say("%s the weekly report from %s.", verb, s.scheduler.Name)
	}
	if status.Job != nil {
		s.app.sayWhole("The reports stay in %s", status.Job.Archive)
	}
	return nil
}
