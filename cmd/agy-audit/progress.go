package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progressDelay keeps the bar from flashing up in a scan that is over at once.
const progressDelay = 500 * time.Millisecond

// progress shows how much of the conversations has been read.
type progress struct {
	to   io.Writer
	from time.Time
	bar  *progressbar.ProgressBar
}

// startProgress shows nothing unless stderr is a terminal that can redraw a line.
func (a *app) startProgress() (update func(done, total int64), end func()) {
	if _, isTerminal := terminalWidth(a.stderr); !isTerminal || os.Getenv("TERM") == "dumb" {
		return nil, nil
	}
	p := &progress{to: a.stderr, from: time.Now().Add(progressDelay)}
	return p.update, p.clear
}

func (p *progress) update(done, total int64) {
	if total <= 0 || time.Now().Before(p.from) {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(p.to), progressbar.OptionSetDescription("Reading conversations"),
			progressbar.OptionSetWidth(20), progressbar.OptionShowBytes(true), progressbar.OptionClearOnFinish(),
			progressbar.OptionThrottle(100*time.Millisecond))
	}
	if total != p.bar.GetMax64() {
		p.bar.ChangeMax64(total)
	}
	_ = p.bar.Set64(min(done, total))
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
