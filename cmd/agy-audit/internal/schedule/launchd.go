package schedule

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const launchdLabel = "local.agy-audit"

var xmlText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

// launchd keeps the job as a launch agent.
type launchd struct{ account Account }

func (l launchd) files() []string {
	return []string{filepath.Join(l.account.Home, "Library", "LaunchAgents", launchdLabel+".plist")}
}

func (l launchd) units(job Job) ([]Unit, error) {
	var arguments, env strings.Builder
	for _, word := range job.Command {
		fmt.Fprintf(&arguments, "    <string>%s</string>\n", xmlText(word))
	}
	for _, name := range job.envNames() {
		fmt.Fprintf(&env, "    <key>%s</key><string>%s</string>\n", name, xmlText(job.Env[name]))
	}
	log := filepath.Join(l.account.Home, "Library", "Logs", "agy-audit.log")
	text := fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>%s</string>
  <key>ProgramArguments</key>
  <array>
%s  </array>
  <key>EnvironmentVariables</key>
  <dict>
%s  </dict>
  <key>StartCalendarInterval</key>
  <dict>
    <key>Weekday</key><integer>%d</integer>
    <key>Hour</key><integer>%d</integer>
    <key>Minute</key><integer>%d</integer>
  </dict>
  <key>ProcessType</key><string>Background</string>
  <key>Umask</key><integer>63</integer>
  <key>StandardErrorPath</key><string>%s</string>
</dict>
</plist>
`, launchdLabel, arguments.String(), env.String(), job.When.Day, job.When.Hour, job.When.Minute, xmlText(log))
	return []Unit{{Path: l.files()[0], Text: text}}, nil
}

func (l launchd) start(ctx context.Context, units []Unit) error {
	// launchd keeps the definition that it loaded until the agent is booted out.
	loaded, err := l.active(ctx)
	if loaded {
		err = l.stop(ctx)
	}
	if err != nil {
		return err
	}
	_, err = run(ctx, "", "launchctl", "bootstrap", launchdDomain(), units[0].Path)
	return err
}

func (launchd) stop(ctx context.Context) error {
	_, err := run(ctx, "", "launchctl", "bootout", launchdDomain()+"/"+launchdLabel)
	return err
}

func (launchd) active(ctx context.Context) (bool, error) {
	return succeeded(run(ctx, "", "launchctl", "print", launchdDomain()+"/"+launchdLabel))
}

func launchdDomain() string { return fmt.Sprintf("gui/%d", os.Getuid()) }
