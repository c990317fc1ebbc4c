package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/cmd/agy-audit/internal/desktop"
	"agy-audit/cmd/agy-audit/internal/schedule"
	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
)

// unheardLog is where an archive keeps the last notification that could not be shown. Not every scheduler has a log.
func unheardLog(archive string) string { return filepath.Join(archive, "unheard.log") }

// notifyOfErrors tells the desktop of a report's new errors. With nothing to compare with, all are new.
// It gives only a count: a notification can show on a locked screen, and other programs keep it.
func (r *reportCommand) notifyOfErrors(result *cleanup.Report) error {
	count := 0
	for _, f := range result.Findings {
		if f.Severity == finding.Error && (f.New || result.Changes == nil) {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	found := text.Count(count, "new error")
	failure := desktop.Notify(r.cmd.Context(), "agy-audit found "+found, `Run "agy-audit schedule status" to find the report.`)
	if failure == nil {
		if err := os.Remove(unheardLog(r.archive)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	note := fmt.Sprintf("The run of %s found %s, and no desktop could show a notification: %v.", result.Date, found, failure)
	r.warn(note + "\nSee " + cleanup.LatestPage(r.archive))
	return writeFile(unheardLog(r.archive), []byte(note+"\n"), privateFile)
}

// describeNotifications says whether a new error would be heard of, and whether one was missed.
func (s *scheduleRun) describeNotifications(ctx context.Context, weekly schedule.Job) {
	if !slices.Contains(weekly.Command, "--notify") {
		s.app.say(`A new error raises no notification. For one, run "agy-audit schedule install" again.`)
		return
	}
	if err := desktop.Check(ctx); err != nil {
		s.app.say("There is no desktop here to notify of a new error: %v.", err)
	} else {
		s.app.say("A new error raises a desktop notification.")
	}
	if note, err := os.ReadFile(unheardLog(weekly.Archive)); err == nil {
		s.app.say("%s", text.Safe(strings.TrimSpace(string(note))))
	}
}
