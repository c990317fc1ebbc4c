package main

import (
	"bufio"
	"os/exec"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
)

// notifications is a desktop's service, which keeps what it is shown.
type notifications chan string

//nolint:unparam // D-Bus prescribes the results.
func (n notifications) Notify(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	n <- title + "\n" + body
	return 1, nil
}

// startBus starts a bus of the test's own, on which no service can be activated.
func startBus(t *testing.T, w *world) *dbus.Conn {
	t.Helper()
	if _, err := exec.LookPath("dbus-daemon"); err != nil {
		t.Skip("dbus-daemon is not installed")
	}
	w.write("~/bus.conf", `<busconfig><listen>unix:dir=`+t.TempDir()+`</listen><policy context="default">`+
		`<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`)
	daemon := exec.CommandContext(t.Context(), "dbus-daemon", "--print-address", "--config-file", w.path("~/bus.conf")) //nolint:gosec // The path is the test's own.
	out, err := daemon.StdoutPipe()
	w.check(err)
	w.check(daemon.Start())
	t.Cleanup(func() { _ = daemon.Wait() })
	address, err := bufio.NewReader(out).ReadString('\n')
	w.check(err)
	t.Setenv(busVariable, strings.TrimSpace(address))
	bus, err := dbus.Connect(strings.TrimSpace(address), dbus.WithContext(t.Context()))
	w.check(err)
	return bus
}

func TestANewErrorIsHeard(t *testing.T) {
	w := newWorld(t)
	bus, shown, other := startBus(t, w), make(notifications, 9), t.TempDir()
	archive := w.path("~/reports")
	run := func() ran { return w.run("report", "--archive", archive, "--notify") }
	status := func() string {
		return strings.Join(strings.Fields(w.run("schedule", "status", "--home", other).stdout), " ")
	}
	w.run("schedule", "install", "--scheduler", "systemd", "--home", other, "--archive", archive)

	w.write("AGENTS.md", "Use "+fakeKey("github", "first")+".\n")
	if result := run(); result.code != 0 || !strings.Contains(result.stderr, "1 new error, and no desktop") {
		t.Errorf("with no service: %+v", result)
	}
	if said := status(); !strings.Contains(said, "no notification service") || !strings.Contains(said, "found 1 new error") {
		t.Errorf("with no service: %s", said)
	}

	w.check(bus.Export(shown, "/org/freedesktop/Notifications", "org.freedesktop.Notifications"))
	_, err := bus.RequestName("org.freedesktop.Notifications", 0)
	w.check(err)
	if run(); len(shown) > 0 {
		t.Errorf("an old error was told: %s", <-shown)
	}
	w.write("~/.gemini/GEMINI.md", "Use "+fakeKey("github", "second")+".\n")
	if result := run(); len(shown) != 1 || result.stderr != "" {
		t.Fatalf("%d notifications: %s", len(shown), result.stderr)
	}
	if got := <-shown; got != "agy-audit found 1 new error\n"+`Run "agy-audit schedule status" to find the report.` {
		t.Errorf("shown: %s", got)
	}
	if said := status(); !strings.Contains(said, "raises a desktop notification") || strings.Contains(said, "no desktop") {
		t.Errorf("with a service: %s", said)
	}
}
