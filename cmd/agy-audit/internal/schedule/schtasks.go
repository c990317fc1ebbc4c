package schedule

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"agy-audit/internal/lazy"
)

const taskName = "agy-audit"

var (
	// Task Scheduler expands %NAME% and $(Arg0), and has no escape for either.
	taskExpansion = lazy.Regexp(`%[^%\\/]+%|\$\(|"`)
	taskLiteral   = lazy.Regexp(`[^%$]*`)
	// A backslash is special to a Windows program only before a quote.
	beforeQuote = lazy.Regexp(`(\\*)("|$)`)
)

// taskScheduler keeps the job as a Windows task. A task gets the user's
// lasting environment from Windows, so the job's variables are not written.
type taskScheduler struct{ account Account }

func (t taskScheduler) files() []string {
	return []string{filepath.Join(t.account.ConfigHome, "agy-audit", "task.xml")}
}

func (t taskScheduler) units(job Job) ([]Unit, error) {
	program := job.Command[0]
	if found := taskExpansion().FindString(program); found != "" {
		return nil, fmt.Errorf("cannot schedule %q: Task Scheduler would not take %q as text, so move the program", program, found)
	}
	// The start date only has to be in the past. With no zone, the time is local.
	text := fmt.Sprintf(`<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>%s</Description></RegistrationInfo>
  <Triggers>
    <CalendarTrigger>
      <StartBoundary>2026-01-01T%s:00</StartBoundary>
      <ScheduleByWeek>
        <DaysOfWeek><%s/></DaysOfWeek>
        <WeeksInterval>1</WeeksInterval>
      </ScheduleByWeek>
    </CalendarTrigger>
  </Triggers>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec>
      <Command>"%s"</Command>
      <Arguments>%s</Arguments>
    </Exec>
  </Actions>
</Task>
`, description, job.When.clock(), job.When.Day, xmlText(program), xmlText(joinQuoted(job.Command[1:], taskQuote)))
	return []Unit{{Path: t.files()[0], Text: text, utf16: true}}, nil
}

// taskQuote quotes a word as Windows programs expect. It leaves each "%" and "$"
// between two quoted pieces, so that what follows is never a name to expand.
func taskQuote(word string) string {
	if isBare(word) {
		return word
	}
	return taskLiteral().ReplaceAllStringFunc(word, func(piece string) string {
		return `"` + strings.ReplaceAll(beforeQuote().ReplaceAllString(piece, "$1$1$2"), `"`, `\"`) + `"`
	})
}

func (taskScheduler) start(ctx context.Context, units []Unit) error {
	_, err := run(ctx, "", "schtasks", "/Create", "/TN", taskName, "/XML", units[0].Path, "/F")
	return err
}

func (taskScheduler) stop(ctx context.Context) error {
	_, err := run(ctx, "", "schtasks", "/Delete", "/TN", taskName, "/F")
	return err
}

func (taskScheduler) active(ctx context.Context) (bool, error) {
	return succeeded(run(ctx, "", "schtasks", "/Query", "/TN", taskName))
}
