//go:build !darwin && !windows

// Package desktop raises notifications.
package desktop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	service = "org.freedesktop.Notifications"
	// patience bounds the wait for a bus or a service that does not answer.
	patience = 5 * time.Second
)

// Check says why no notification could be shown now. It shows none, and starts no service.
func Check(ctx context.Context) error {
	return onBus(ctx, func(ctx context.Context, bus *dbus.Conn) error {
		for _, list := range []string{"ListNames", "ListActivatableNames"} {
			var names []string
			if err := bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus."+list, 0).Store(&names); err != nil || slices.Contains(names, service) {
				return err
			}
		}
		return errors.New("the session bus has no notification service")
	})
}

// Notify shows a notification, which stays until it is dismissed. The body must hold no markup.
func Notify(ctx context.Context, title, body string) error {
	return onBus(ctx, func(ctx context.Context, bus *dbus.Conn) error {
		const replaces, noTimeout = uint32(0), int32(0)
		return bus.Object(service, "/org/freedesktop/Notifications").CallWithContext(ctx, service+".Notify", 0,
			"agy-audit", replaces, "dialog-warning", title, body, []string{}, map[string]dbus.Variant{}, noTimeout).Err
	})
}

// onBus finds the session's bus even under cron, but never launches one, which would outlive the run.
func onBus(ctx context.Context, use func(context.Context, *dbus.Conn) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return errors.New("no session bus was found")
	}
	defer bus.Close()
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err != nil {
		return fmt.Errorf("the session bus does not answer: %w", err)
	}
	return use(ctx, bus)
}
