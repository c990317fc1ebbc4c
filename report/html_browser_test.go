package report

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"agy-audit/internal/cleanup"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

const (
	card   = "#conversations .card:last-of-type "
	first  = `document.querySelector("#conversation-table td p").textContent`
	status = `document.querySelector("` + card + `[role=status]").textContent`
	// twoFrames waits until the browser has drawn what was asked of it.
	twoFrames = `new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done("drawn"))))`
)

// seen is an expression for the texts of the matching elements that are not hidden or folded away.
func seen(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent.trim())`, selector)
}

func pageOf(tb testing.TB, r *cleanup.Report) string {
	tb.Helper()
	return renderCleanup(tb, Cleanup{Report: r}, "html")
}

func TestPageInABrowser(t *testing.T) {
	b := newBrowser(t)
	large := pageOf(t, withConversations(openSaved(t), 400))

	b.open(large)
	b.sortAndFilter()
	b.keepTheFilter()
	b.print()
	b.followTheScreen()

	b.open(pageOf(t, crowded(t)))
	b.reachEveryFile()
	b.leadWithThePushedKey()
	b.copyCommands()
	b.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
	b.expect(seen(".eyebrow time"), "Monday, 22 June 2026,Tuesday, 1 December 2026")
	b.expect(seen("#repository-table [data-label=Audited]"), "old 2026-06-22,2026-12-01,-")
	b.expect(seen("#skill-table td:last-child"), "no use seen in 41 conversations since 2026-03-02, 2 unreadable,2026-06-19")

	b.reachLaterRows()
	b.leadToTheRemedies()
	b.followARenamedRule()

	r := current(t)
	r.Conversations[0].Bytes, r.Findings, r.Secrets = 0, r.Findings[3:], nil
	b.open(pageOf(t, cleanup.Merge([]cleanup.Part{{Report: r}})))
	b.expect(seen("#actions .card"), "Nothing needs doing in what could be read.")

	r = current(t)
	r.Actions = []cleanup.Action{{Kind: cleanup.LoadRules, Count: 1}}
	b.open(pageOf(t, r))
	b.press(".tasks a", kb.Enter)
	b.expect(`[...document.querySelectorAll("#finding-table .policy")].map(c => c.textContent)`, "invalid-trigger")

	b.open(pageOf(t, markedUp(t)))
	b.expect(`document.querySelectorAll("img, .injected").length + " " + document.scripts.length`, "0 1")
	b.expect(`document.querySelector("#conversation-table td").textContent.includes("<img class=injected")`, "true")

	b.open(pageOf(t, cleanup.Merge(nil)))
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
	b.expect(status, "Showing 15 of 402")
	b.press(card+"th:nth-child(3) button", kb.Enter)
	b.expect(first, "Task 399") // by number: as words, 99 steps would come first
	b.expect(`document.querySelector("#conversation-table [aria-sort=descending]").textContent`, "Steps")
	b.press(card+"th:nth-child(1) button", kb.Enter)
	b.expect(first, "Set up the deploy")
	b.press(card+"th:nth-child(1) button", " ")
	b.expect(first, "why is the cart empty")

	// The one with no recorded time is neither the newest nor the oldest.
	b.press(card+"th:nth-child(4) button", kb.Enter)
	b.expect(seen(`#conversation-table [data-label="Last active"]`)+"[0]", "2026-06-01")
	b.press(card+"th:nth-child(4) button", kb.Enter)
	b.expect(first, "Set up the deploy")

	b.press(card+".pager button", kb.Enter)
	b.expect(status, "Showing 60 of 402")
	b.expect(`document.activeElement.sectionRowIndex`, "15")

	b.press(card+"select[name=verdict]", kb.ArrowDown)
	b.expect(status, "Showing 15 of 201 for can go (402 in all)")
	b.press(card+"input", "DEPLOY shop")
	b.expect(status+` + ": " + `+first, `Showing 1 of 1 for "deploy", "shop", can go (402 in all): Set up the deploy`)
	b.press(card+"input", "z")
	b.expect(status+`.startsWith("Nothing matches")`, "true")

	// A workspace's link replaces the filters with its own.
	b.press(`a[data-workspace="~/project-1"]`, kb.Enter)
	b.expect(status, "Showing 15 of 100 for ~/project-1 (402 in all)")
	b.press(`a[data-repository="shop"]`, kb.Enter)
	b.expect(seen("#findings [role=status]"), "Showing 2 of 2 for shop (3 in all)")
	b.press(`a[data-change="new"]`, kb.Enter)
	b.expect(seen("#finding-table .policy"), "invalid-trigger")
}

func (b *browser) keepTheFilter() {
	const back = `new Promise(done => { addEventListener("popstate", () => done("back")); history.back(); })`
	b.expect(back, "back")
	b.expect(seen("#findings [role=status]"), "Showing 2 of 2 for shop (3 in all)")

	// Every row says "delete it in the agent", but folded away.
	b.press(`a[data-workspace="~/project-2"]`, kb.Enter)
	b.press(card+"input", "delete")
	b.expect(status, `Nothing matches for "delete", ~/project-2 (402 in all)`)
	b.press(card+"input", strings.Repeat(kb.Backspace, 6)+"task 398")
	b.press(`nav a[href="#budgets"]`, kb.Enter)
	b.do(chromedp.Reload())
	b.expect(status, `Showing 1 of 1 for "task", "398", ~/project-2 (402 in all)`)
	b.expect(seen("#conversation-table [aria-sort=ascending]"), "Last active")
	b.press(`a[data-workspace="~/shop"]`, kb.Enter)
	b.expect(first, "Set up the deploy")
	b.expect(back, "back")
	b.expect(first, "Task 398")

	b.press(card+"input", kb.Escape)
	b.press(card+"select[name=workspace]", kb.Home)
	b.expect(status, "Showing 15 of 402")
}

func (b *browser) print() {
	b.expect(`addEventListener("beforeprint", () => window.printed = document.querySelectorAll("#conversation-table tbody tr").length)`, "undefined")
	if _, err := chromedp.Run(b.ctx, chromedp.PrintToPDF()); err != nil {
		b.t.Fatal(err)
	}
	b.expect(`window.printed`, "402")
	b.expect(status, "Showing 15 of 402")

	b.emulate(emulation.SetEmulatedMediaParams{Media: "print"})
	b.expect(twoFrames, "drawn")
	b.expect(seen("#conversation-table tbody tr")+".length", "402")
	b.expect(seen(".tasks")+".length + ' ' + "+seen(".copy")+".length", "4 0")
	b.emulate(emulation.SetEmulatedMediaParams{Media: "screen"})
}

func (b *browser) reachEveryFile() {
	const budget = ".budget:first-child "
	b.expect(seen(budget+"figcaption span"), "~36,000 of 20,000 tokens (180%), 8 files demoted")
	b.expect(seen(budget+".tag")+".length", "8")
	rules := seen(budget+"code") + `.filter(path => path.startsWith("rule-")).length`
	b.expect(rules, "14")
	b.press(budget+"summary", kb.Enter)
	b.expect(rules, "18")
}

func (b *browser) leadWithThePushedKey() {
	b.expect(seen(".rotate-keys .tasks > li:first-child .tag"), "pushed")
	b.expect(seen(".secret:first-child figcaption"), "GitHub token (ghp_…, 40 characters) pushed error")
	b.expect(seen("#repository-table [data-label=Secrets]"), "1 (1 pushed),0,-")
}

func (b *browser) copyCommands() {
	b.expect(`[...document.querySelectorAll("kbd")].every(command => command.nextElementSibling.matches("button.copy"))`, "true")
	b.expect(`new Set([...document.querySelectorAll(".secret kbd")].map(command => command.textContent)).size`, "16")
	b.expect(`[...document.querySelectorAll("kbd")].every(command =>
		command.nextElementSibling.getBoundingClientRect().left >= command.getBoundingClientRect().right)`, "true")
	b.press(".secret:first-child .copy", kb.Tab)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.expect(`new Promise(function wait(done) {
		document.activeElement.textContent === "Copy" ? setTimeout(wait, 10, done) : done(document.activeElement.textContent);
	})`, "Copied")
	b.do(chromedp.Focus(chromedp.CSS(card + "input")))
	call(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Commands: []string{"paste"}})
	b.expect(`document.activeElement.value`, "agy-audit redact f1 --path ~/shop")
}

// leadToTheRemedies reads the actions as a user does who opens each.
func (b *browser) leadToTheRemedies() {
	r := current(b.t)
	for _, name := range []string{"a.md", "b.md"} {
		f := r.Findings[2]
		f.Path, f.Fingerprint, f.Measure, f.Move = name, name, 99_999, &finding.Move{Line: 9, To: "."}
		f.Hint = `Run "agy-audit move ` + name + `:9 --to .". Then scan again.`
		r.Findings = append(r.Findings, f)
	}
	typed := r.Findings[0]
	typed.Policy, typed.Severity, typed.Story, typed.Fingerprint = "repeated-instruction", finding.Note, "", "typed"
	typed.Message, typed.Hint = `You typed "Use tabs" often. c.md:1 says it, but does not load.`, "Make that rule load."
	r.Findings = append(r.Findings, typed)
	var saved strings.Builder // a role is given to each finding as a report is opened
	if err := json.NewEncoder(&saved).Encode(r); err != nil {
		b.t.Fatal(err)
	}
	path := filepath.Join(b.t.TempDir(), "saved.json")
	if err := os.WriteFile(path, []byte(saved.String()), 0o600); err != nil {
		b.t.Fatal(err)
	}
	r, err := cleanup.Open(path)
	if err != nil {
		b.t.Fatal(err)
	}
	b.open(pageOf(b.t, cleanup.Merge([]cleanup.Part{{Report: r}})))
	for _, kind := range []string{"save-tokens", "free-disk", "make-rules"} {
		b.press("."+kind+" summary", kb.Enter)
	}
	b.expect(seen(".load-rules .gain"), "1 file to repair")
	b.expect(seen(".actions kbd"),
		"agy-audit redact --all,agy-audit move ~/shop/a.md:9 --to ~/shop,agy-audit move ~/shop/b.md:9 --to ~/shop,agy-audit fix ~/shop --fit,agy-audit clean")
	b.expect(seen(".save-tokens .tasks > li > p:first-child")+".slice(0, 2)", "This rule is demoted.,The same goes for:")
	b.expect(`document.querySelector(".save-tokens .hint").lastChild.data`, " Then scan again.")
	b.expect(seen(".make-rules .tasks p:first-child"), typed.Message)
}

// followARenamedRule compares two reports between which a rule with a key got another name.
func (b *browser) followARenamedRule() {
	withKeyIn := func(name string) *cleanup.Report {
		r := current(b.t)
		f := r.Findings[1]
		f.Path, f.Fingerprint, f.Story, f.New = name, name, name, false
		r.Findings, r.Changes = []cleanup.Finding{f}, nil
		r.Secrets[0].Story, r.Secrets[0].Trail = name, []cleanup.Sighting{{Repository: "shop", Holder: facts.HolderMemory, Place: f.Place}}
		return r
	}
	r := withKeyIn("new.md")
	r.Compare(withKeyIn("old.md"))
	b.open(pageOf(b.t, r))
	b.expect(seen("#changes h3"), "0 new,0 fixed,0 budgets moved")
	b.expect(seen("#changes .intro"), "Not fixed, as the secret is or may be in another place: 1 earlier finding.")
}

// reachLaterRows works on rows that the page does not build as it opens.
func (b *browser) reachLaterRows() {
	const folder = "~/work/clients/a-very-long-name-for-a-client/services/"
	r := withConversations(current(b.t), 700)
	for i, workspace := range []string{"billing/app", "search/app", "mail"} {
		r.Conversations[10+i].Workspace, r.Conversations[10+i].Bytes = folder+workspace, 1
	}
	r.Conversations[12].HowToRemove = "run agent --delete-session " + r.Conversations[12].ID + " in ~/shop"
	r.Conversations[12].Title = injection + " R&D"
	page := pageOf(b.t, r)
	b.open(page)
	b.expect(`[...document.querySelectorAll("select[name=workspace] option")].slice(-3).map(option => option.label)`, "…/billing/app,…/mail,…/search/app")
	b.press(card+"input", "r&d")
	b.expect(first+`.includes("<img class=injected") + " " + document.querySelectorAll("img, .injected").length`, "true 0")
	b.press("#conversation-table summary", kb.Enter)
	b.expect(seen("#conversation-table :is(kbd, .copy)"), fmt.Sprintf("agy-audit clean %[1]s,Copy,agent --delete-session %[1]s,Copy", r.Conversations[12].ID))
	b.press(card+"input", kb.Escape)
	b.press(card+".pager button:last-child", kb.Enter)
	b.expect(status, "Showing 702 of 702")

	call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.open(page)
	b.expect(seen("#conversations [data-verdict]")+".length + ' ' + "+seen(".copy, .blocked, .filters")+".length", "702 0")
	call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{})
}

func (b *browser) followTheScreen() {
	b.do(chromedp.EmulateViewport(360, 740))
	b.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
	for scheme, paper := range map[string]string{"light": "rgb(246, 245, 241)", "dark": "rgb(19, 22, 26)"} {
		b.emulate(emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
		b.expect(`getComputedStyle(document.body).backgroundColor`, paper)
	}
}

// BenchmarkPage times a page of 20,000 rows from its opening until a filter has answered and is drawn.
func BenchmarkPage(b *testing.B) {
	const rows = 20_000
	faults := current(b)
	for i, f := 0, faults.Findings[0]; i < rows-3; i++ {
		f.Path, f.Hint = fmt.Sprintf("~/chats/%d.db", i), fmt.Sprintf(`Rotate it first. Then run "agy-audit dismiss %016d --reason rotated".`, i)
		faults.Findings = append(faults.Findings, f)
	}
	tab := newBrowser(b)
	call(tab, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"})
	for table, r := range map[string]*cleanup.Report{"conversations": withConversations(current(b), rows-2), "findings": faults} {
		page := pageOf(b, r)
		b.Run(table, func(b *testing.B) {
			tab.t = b
			for b.Loop() {
				tab.open(page)
				tab.press("#"+table+" input", "19990")
				tab.expect(twoFrames, "drawn")
				tab.expect(seen("#"+table+" [role=status]"), `Showing 1 of 1 for "19990" (20,000 in all)`)
			}
			b.ReportMetric(tab.busySeconds(), "cpu-s/page")
		})
	}
}
