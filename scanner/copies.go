package scanner

import (
	"context"

	"agy-audit/internal/copies"
	"agy-audit/scanner/internal/erase"
)

// Copies keeps the values that a scan of the conversations saw, in memory and out of the caller's
// reach, so that their copies can be found. The zero value is ready for one scan.
type Copies struct {
	scan   *erase.Scan
	rescan func(context.Context, copies.Progress) (*erase.Scan, error)
}

// Of returns a finder of the secrets with these stories. It serves this module's commands.
func (c *Copies) Of(stories []string) copies.Finder {
	return erase.NewFinder(c.scan, stories, c.rescan)
}

// keep takes the first scan that read conversations.
func (c *Copies) keep(session *Session, options Options, scan *erase.Scan) {
	if c == nil || c.scan != nil || scan.Catalog == nil {
		return
	}
	c.scan, c.rescan = scan, func(ctx context.Context, progress copies.Progress) (*erase.Scan, error) {
		options.Copies, options.Progress = &Copies{}, progress
		_, err := session.Scan(ctx, options)
		return options.Copies.scan, err
	}
}
