package report

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// browser is a tab that notes every console message and request.
type browser struct {
	t   testing.TB
	ctx context.Context

	mu     sync.Mutex
	page   string
	events []string
}

func findBrowser(tb testing.TB) string {
	tb.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("AGY_TEST_BROWSER") == "1" {
		tb.Fatal("AGY_TEST_BROWSER is 1, and there is no chromium on PATH")
	}
	tb.Skip("there is no chromium on PATH")
	return ""
}

func newBrowser(tb testing.TB) *browser {
	tb.Helper()
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(findBrowser(tb)), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
	for _, flag := range []string{
		"headless", "disable-gpu", "disable-quic", "no-first-run", "disable-dev-shm-usage",
		"disable-background-networking", "disable-component-update", "disable-sync",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(tb.Context()), 3*time.Minute)
	tb.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	tb.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	tb.Cleanup(cancel)
	b := &browser{t: tb, ctx: ctx}
	if err := chromedp.Listen(ctx, b.note); err != nil {
		tb.Fatalf("the browser did not start: %v", err)
	}
	return b
}

func (b *browser) note(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if page, _, _ := strings.Cut(event.Request.URL, "?"); page != b.page {
			b.events = append(b.events, "request: "+event.Request.URL)
		}
	case *log.EventEntryAdded:
		b.events = append(b.events, "log: "+event.Entry.Text)
	case *runtime.EventConsoleAPICalled:
		b.events = append(b.events, fmt.Sprint("console: ", event.Type))
	case *runtime.EventExceptionThrown:
		b.events = append(b.events, "exception: "+event.ExceptionDetails.Text)
	}
}

func (b *browser) takeEvents() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	events := strings.Join(b.events, "\n")
	b.events = nil
	return events
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *browser) open(html string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(html), 0o600); err != nil {
		b.t.Fatal(err)
	}
	page := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
	b.mu.Lock()
	b.page = page
	b.mu.Unlock()
	b.do(chromedp.Navigate(page))
}

func (b *browser) expect(expression, want string) {
	b.t.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("(async () => String(await ("+expression+")))()", chromedp.EvalAwaitPromise))
	if err != nil || got != want {
		b.t.Errorf("%s\n got %q, error %v\nwant %q", expression, got, err, want)
	}
}

// press works a control by keyboard.
func (b *browser) press(selector, keys string) {
	b.t.Helper()
	b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

func (b *browser) emulate(media emulation.SetEmulatedMediaParams) {
	b.t.Helper()
	call(b, emulation.SetEmulatedMedia, media)
}

func call[P, R any](b *browser, command cdp.Command[P, R], params P) {
	b.t.Helper()
	if _, err := chromedp.Call(b.ctx, command, params); err != nil {
		b.t.Fatal(err)
	}
}

// busySeconds is the CPU time that the page's main thread has taken since it was opened. Other work on the machine does not add to it.
func (b *browser) busySeconds() float64 {
	b.t.Helper()
	result, err := chromedp.Call(b.ctx, performance.GetMetrics, cdp.Empty{})
	if err != nil {
		b.t.Fatal(err)
	}
	return result.Metrics[slices.IndexFunc(result.Metrics, func(m *performance.Metric) bool { return m.Name == "TaskDuration" })].Value
}
