package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progressDelay keeps the bar from flashing up in a scan that is over at once.
const progressDelay = 500 * time.Millisecond

// startProgress shows how much of the conversations has been read.
func (a *app) startProgress() (update func(done, total int64), end func()) {
	return a.progressOf("Reading conversations")
}

// progressOf shows a count of bytes, if stderr is a terminal that can redraw a line. Otherwise update is nil.
func (a *app) progressOf(work string) (update func(done, total int64), end func()) {
	var bar *progressbar.ProgressBar
	end = func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
	if _, isTerminal := terminalWidth(a.stderr); !isTerminal || os.Getenv("TERM") == "dumb" {
		return nil, end
	}
	from := time.Now().Add(progressDelay)
	return func(done, total int64) {
		if total <= 0 || time.Now().Before(from) {
			return
		}
		if bar == nil {
			bar = progressbar.NewOptions64(total,
				progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetDescription(work),
				progressbar.OptionSetWidth(20), progressbar.OptionShowBytes(true), progressbar.OptionClearOnFinish(),
				progressbar.OptionThrottle(100*time.Millisecond))
		}
		if total != bar.GetMax64() {
			bar.ChangeMax64(total)
		}
		_ = bar.Set64(min(done, total))
	}, end
}
