//go:build darwin || windows

// Package desktop raises notifications.
package desktop

import (
	"context"

	// Keep it below v0.12, which loads the Objective-C runtime at every start on macOS.
	"github.com/gen2brain/beeep"
)

// Check says why no notification could be shown now. Here only trying tells.
func Check(context.Context) error { return nil }

// Notify shows a notification.
func Notify(_ context.Context, title, body string) error {
	beeep.AppName = "agy-audit"
	return beeep.Notify(title, body, "")
}
