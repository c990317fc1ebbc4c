package schedule

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

const (
	systemdService = "agy-audit.service"
	systemdTimer   = "agy-audit.timer"
)

// systemd keeps the job as a user timer.
type systemd struct{ account Account }

func (s systemd) files() []string {
	dir := filepath.Join(s.account.ConfigHome, "systemd", "user")
	return []string{filepath.Join(dir, systemdService), filepath.Join(dir, systemdTimer)}
}

func (s systemd) units(job Job) ([]Unit, error) {
	var env strings.Builder
	for _, name := range job.envNames() {
		fmt.Fprintf(&env, "Environment=%s\n", systemdQuote(name+"="+job.Env[name]))
	}
	// The report names conversations, so it is kept out of the journal. Errors still go there.
	service := fmt.Sprintf(`[Unit]
Description=%s

[Service]
Type=oneshot
%sExecStart=%s
Nice=10
IOSchedulingClass=idle
UMask=0077
StandardOutput=null
StandardError=journal
`, description, env.String(), systemdCommand(job.Command))
	timer := fmt.Sprintf(`[Unit]
Description=%s

[Timer]
OnCalendar=%.3s *-*-* %s:00
Persistent=true

[Install]
WantedBy=timers.target
`, description, job.When.Day, job.When.clock())
	files := s.files()
	return []Unit{{Path: files[0], Text: service}, {Path: files[1], Text: timer}}, nil
}

func systemdCommand(command []string) string {
	// systemd refuses quotes and backslashes in a program's path, and has no escape for "$" there.
	if strings.ContainsAny(command[0], `"'\$`) {
		command = append([]string{"/bin/sh", "-c", `exec "$@"`, "sh"}, command...)
	}
	return joinQuoted(command, func(word string) string { return systemdQuote(strings.ReplaceAll(word, "$", "$$")) })
}

func systemdQuote(word string) string {
	if isBare(word) {
		return word
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(word) + `"`
}

func (systemd) start(ctx context.Context, _ []Unit) error {
	if _, err := systemctl(ctx, "daemon-reload"); err != nil {
		return err
	}
	_, err := systemctl(ctx, "enable", "--now", systemdTimer)
	return err
}

func (systemd) stop(ctx context.Context) error {
	_, err := systemctl(ctx, "disable", "--now", systemdTimer)
	return err
}

func (systemd) active(ctx context.Context) (bool, error) {
	// A timer that is enabled and stopped comes back at the next login.
	return succeeded(systemctl(ctx, "is-enabled", systemdTimer))
}

func systemctl(ctx context.Context, args ...string) (string, error) {
	return run(ctx, "", "systemctl", append([]string{"--user"}, args...)...)
}
