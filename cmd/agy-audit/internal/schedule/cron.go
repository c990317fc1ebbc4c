package schedule

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

const (
	// cronMark ends our line, and is how we find it again.
	cronMark = " # " + description
	// cronLimit is the longest command that Vixie cron and its heirs read whole.
	cronLimit = 998
)

// cron keeps the job as one line of the user's crontab.
type cron struct{}

func (cron) files() []string { return nil }

func (cron) units(job Job) ([]Unit, error) {
	var env strings.Builder
	for _, name := range job.envNames() {
		fmt.Fprintf(&env, "%s=%s ", name, cronQuote(job.Env[name]))
	}
	// cron mails what a job prints, so only errors are left to it.
	command := env.String() + joinQuoted(job.Command, cronQuote) + " >/dev/null" + cronMark
	if len(command) > cronLimit {
		return nil, fmt.Errorf("the command is %d bytes long, and cron reads only %d: use shorter paths", len(command), cronLimit)
	}
	return []Unit{{Text: fmt.Sprintf("%d %d * * %d %s\n", job.When.Minute, job.When.Hour, job.When.Day, command)}}, nil
}

// cronQuote quotes a word for cron and then the shell. Some crons unescape `\%`,
// some `\\` too, and some neither. So a percent sign is escaped outside the quotes,
// where the shell would do the same, and no other backslash meets either character.
func cronQuote(word string) string {
	if isBare(word) {
		return word
	}
	return "'" + strings.NewReplacer("'", `'\''`, "%", `'\%'`, `\`, `\''`).Replace(word) + "'"
}

func (cron) start(ctx context.Context, units []Unit) error { return setCronLine(ctx, units[0].Text) }

func (cron) stop(ctx context.Context) error { return setCronLine(ctx, "") }

func (cron) active(ctx context.Context) (bool, error) {
	table, err := readCrontab(ctx)
	return withoutOurLine(table) != table, err
}

func setCronLine(ctx context.Context, line string) error {
	table, err := readCrontab(ctx)
	if err != nil {
		return err
	}
	others := withoutOurLine(table)
	if others != "" && !strings.HasSuffix(others, "\n") {
		others += "\n"
	}
	_, err = run(ctx, others+line, "crontab", "-")
	return err
}

// readCrontab takes a failure for an empty table only when crontab says that
// there is none. Writing after any other failure would wipe the user's lines.
func readCrontab(ctx context.Context) (string, error) {
	table, err := run(ctx, "", "crontab", "-l")
	if refusal, ok := errors.AsType[*refusalError](err); ok {
		busybox := strings.Contains(refusal.said, "can't open") && strings.Contains(refusal.said, "No such file")
		if busybox || strings.Contains(refusal.said, "no crontab") {
			return "", nil
		}
	}
	return table, err
}

// withoutOurLine keeps a copy that the user has commented out: that line is theirs now.
func withoutOurLine(table string) string {
	var others strings.Builder
	for line := range strings.Lines(table) {
		if text := strings.TrimSpace(line); strings.HasPrefix(text, "#") || !strings.HasSuffix(text, cronMark) {
			others.WriteString(line)
		}
	}
	return others.String()
}
