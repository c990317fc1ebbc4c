package report

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"agy-audit/internal/cleanup"
)

// browser is a tab that notes every console message and request.
type browser struct {
	t   *testing.T
	ctx context.Context

	mu     sync.Mutex
	page   string
	events []string
}

func findBrowser(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("AGY_TEST_BROWSER") == "1" {
		t.Fatal("AGY_TEST_BROWSER is 1, and there is no chromium on PATH")
	}
	t.Skip("there is no chromium on PATH")
	return ""
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(findBrowser(t)), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
	for _, flag := range []string{
		"headless", "disable-gpu", "disable-quic", "no-first-run", "disable-dev-shm-usage",
		"disable-background-networking", "disable-component-update", "disable-sync",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := &browser{t: t, ctx: ctx}
	if err := chromedp.Listen(ctx, b.note); err != nil {
		t.Fatalf("the browser did not start: %v", err)
	}
	return b
}

func (b *browser) note(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if event.Request.URL != b.page {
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
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil || got != want {
		b.t.Errorf("%s\n got %q, error %v\nwant %q", expression, got, err, want)
	}
}

// press works a control by keyboard.
func (b *browser) press(selector, keys string) {
	b.t.Helper()
	b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

func TestPageInABrowser(t *testing.T) {
	b := newBrowser(t)
	pageOf := func(r *cleanup.Report) string { return renderCleanup(t, Cleanup{Report: r}, "html") }
	large := pageOf(withConversations(openSaved(t), 400))

	b.open(large)
	b.sortAndFilter()
	b.followTheScreen()

	r := openSaved(t)
	r.Actions = []cleanup.Action{{Kind: cleanup.LoadRules, Count: 1}}
	b.open(pageOf(r))
	b.press(".tasks a", kb.Enter)
	b.expect(`[...document.querySelectorAll("#finding-table .policy")].map(c => c.textContent)`, "invalid-trigger")

	b.open(pageOf(markedUp(t)))
	b.expect(`document.querySelectorAll("img, .injected").length + " " + document.scripts.length`, "0 1")
	b.expect(`document.querySelector("#conversation-table td").textContent.includes("<img class=injected")`, "true")

	b.open(pageOf(cleanup.Merge(nil)))
	b.expect(`document.querySelector(".lede").textContent`, "No agent files or conversations were found.")
	b.expect(`[...document.querySelectorAll("section")].map(s => s.id)`, "actions,gaps")

	if events := b.takeEvents(); events != "" {
		t.Errorf("the page was not silent:\n%s", events)
	}

	// The silence above means something only if markup that did get in is heard, and refused.
	b.open(strings.Replace(large, "<main>", `<main><script>document.title = "ran"</script><img src="stray.png">`, 1))
	b.expect(`document.title === "ran"`, "false")
	if events := b.takeEvents(); !strings.Contains(events, "Content Security Policy") || !strings.Contains(events, "request: ") {
		t.Errorf("added markup went unnoticed: %q", events)
	}
}

func (b *browser) sortAndFilter() {
	const (
		card   = "#conversations .card:last-of-type "
		first  = `document.querySelector("#conversation-table td p").textContent`
		status = `document.querySelector("` + card + `[role=status]").textContent`
	)
	b.expect(status, "Showing 15 of 402")
	b.press(card+"th:nth-child(3) button", kb.Enter)
	b.expect(first, "Task 399") // by number: as words, 99 steps would come first
	b.expect(`document.querySelector("#conversation-table [aria-sort=descending]").textContent`, "Steps")
	b.press(card+"th:nth-child(1) button", kb.Enter)
	b.expect(first, "Set up the deploy")
	b.press(card+"th:nth-child(1) button", " ")
	b.expect(first, "why is the cart empty")

	b.press(card+".pager button", kb.Enter)
	b.expect(status, "Showing 60 of 402")
	b.expect(`document.activeElement.sectionRowIndex`, "15")

	b.press(card+"select[name=verdict]", kb.ArrowDown)
	b.expect(status, "Showing 15 of 201")
	b.press(card+"input", "DEPLOY shop")
	b.expect(status+` + ": " + `+first, "Showing 1 of 1: Set up the deploy")
	b.press(card+"input", "z")
	b.expect(status, "Nothing matches.")

	// A workspace's link replaces the filters with its own.
	b.press(`a[data-workspace="~/project-1"]`, kb.Enter)
	b.expect(status, "Showing 15 of 100")
	b.press(`a[data-repository="shop"]`, kb.Enter)
	b.expect(`document.querySelector("#findings [role=status]").textContent`, "Showing 2 of 2")
}

func (b *browser) followTheScreen() {
	b.do(chromedp.EmulateViewport(360, 740))
	b.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
	for scheme, paper := range map[string]string{"light": "rgb(246, 245, 241)", "dark": "rgb(19, 22, 26)"} {
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
		if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media); err != nil {
			b.t.Fatal(err)
		}
		b.expect(`getComputedStyle(document.body).backgroundColor`, paper)
	}
}
