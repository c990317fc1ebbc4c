package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"agy-audit/internal/cleanup"
	"agy-audit/report"
)

const deadRule = "Use tabs.\n"

// claudeChat is a Claude Code conversation that was held in a folder some days ago.
func claudeChat(workspace, id string, days int, prompts ...string) string {
	var lines strings.Builder
	for i, prompt := range prompts {
		line, _ := json.Marshal(map[string]any{
			"type": "user", "uuid": fmt.Sprint(id, i), "sessionId": id, "cwd": workspace,
			"timestamp": daysAgo(days).Format(time.RFC3339), "message": map[string]string{"role": "user", "content": prompt},
		})
		lines.WriteString(string(line) + "\n")
	}
	return lines.String()
}

func (w *world) chatIn(workspace, id string, days int, prompts ...string) {
	w.tb.Helper()
	w.write("~/.claude/projects/p/"+id+".jsonl", claudeChat(workspace, id, days, prompts...))
}

// project makes a repository in the home folder that a conversation names and that has a rule which does not load.
func (w *world) project(name string) {
	w.tb.Helper()
	w.check(createWorld(w.path(name), w.home))
	w.write(name+"/.agents/rules/style.md", deadRule)
	w.chatIn(w.path(name), strings.NewReplacer("~", "in", "/", "-").Replace(name), 1, "hello")
}

// report runs the command, and opens what it saved.
func (w *world) report(args ...string) *cleanup.Report {
	w.tb.Helper()
	path := filepath.Join(w.tb.TempDir(), "saved.json")
	if result := w.run(append([]string{"report", "--output", "json=" + path}, args...)...); result.code != exitClean {
		w.tb.Fatalf("exit %d: %s", result.code, result.stderr)
	}
	saved, err := cleanup.Open(path)
	w.check(err)
	return saved
}

func expectLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func faultsOf(r *cleanup.Report) (lines []string) {
	for _, f := range r.Findings {
		if !f.AboutConversation() {
			lines = append(lines, f.Repository+" "+f.Policy)
		}
	}
	return lines
}

func TestReportLeadsWithActionsAndHoldsNoSecret(t *testing.T) {
	w := newWorld(t)
	key := fakeKey("github", t.Name())
	w.write(".agents/rules/style.md", deadRule)
	w.write("AGENTS.md", "Deploy with "+key+"\n")
	for i := range 3 {
		w.chatIn(w.repo, fmt.Sprint("chat-", i), 200*i, fmt.Sprint("deploy ", i, " with ", key), "Always use pnpm instead of npm.")
	}
	r := w.report()
	var actions []string
	for _, action := range r.Actions {
		actions = append(actions, fmt.Sprint(action.Kind, " ", action.Count))
	}
	if want := []string{"rotate-keys 1", "load-rules 1", "free-disk 2", "make-rules 1"}; !slices.Equal(actions, want) {
		t.Errorf("got %q, want %q", actions, want)
	}
	for _, format := range report.CleanupFormats {
		path := filepath.Join(t.TempDir(), "out")
		out := w.run("report", "--verbose", "--format", format, "--output", format+"="+path).stdout
		if strings.Contains(out, key[4:12]) || !strings.Contains(out, "chat-2") || !strings.Contains(out, "enableTelemetry") {
			t.Errorf("%s holds the key, or lacks a conversation or the word on telemetry:\n%s", format, out)
		}
		saved, err := os.ReadFile(path)
		w.check(err)
		if again := w.run("report", "--verbose", "--format", format).stdout; again != string(saved) {
			t.Errorf("%s differs from one run to the next", format)
		}
		if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode() != privateFile {
			t.Errorf("%s has mode %v", format, info.Mode())
		}
	}
}

func TestReportMasksWhatAnyPromptOrFileNameGivesAway(t *testing.T) {
	w := newWorld(t)
	key, password, phrase := fakeKey("github", t.Name()), "sunflower"+"42", "Kq7mango"+". Never tell"
	w.chatIn(w.repo, key, 200, "hello")
	for i, cue := range []string{"", "The staging password has changed. ", "The staging password has changed. "} {
		w.chatIn(w.repo, fmt.Sprint("chat-", i), 30-i, "hello", cue+"Always use "+password+" on the staging console.",
			`Always connect using password="`+phrase+`" for the reporting warehouse tables.`)
	}
	for _, format := range report.CleanupFormats {
		out := w.run("report", "--verbose", "--format", format).stdout
		for _, value := range []string{key[4:12], phrase[:8], password} {
			if strings.Contains(out, value) {
				t.Errorf("%s holds %q", format, value)
			}
		}
	}
	var told []string
	for _, f := range w.report().Findings {
		if f.Policy == "repeated-instruction" {
			told = append(told, f.Message)
		}
	}
	all := strings.Join(told, "\n")
	if strings.Count(all, "on the staging console") != 1 || strings.Count(all, "Always connect") != 1 {
		t.Errorf("each instruction should be told once:\n%s", all)
	}
}

func TestAllWorkspacesGivesEachProjectItsOwnConfig(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"~/a/app", "~/b/app", "~/lenient", "~/broken"} {
		w.project(name)
	}
	w.write("~/lenient/.agy-audit.yaml", "policies: {missing-trigger: {severity: off}, empty-file: {severity: off}}\n")
	w.write("~/broken/.agy-audit.yaml", "policys: {}\n")
	w.write("~/.gemini/GEMINI.md", "# Rules\n")
	w.write("~/unnamed/.agents/rules/style.md", deadRule)
	w.chatIn(w.path("~/a/app/.agents"), "in-a-subfolder", 1, "hello")
	w.chatIn(w.path("~/gone"), "gone", 1, "hello")
	w.chatIn(w.home, "at-home", 1, "hello")

	for _, start := range []string{w.home, w.path("~/broken"), filepath.VolumeName(w.home) + string(filepath.Separator)} {
		t.Chdir(start)
		r := w.report("--all-workspaces")
		expectLines(t, faultsOf(r), " empty-file", "~/a/app missing-trigger", "~/b/app missing-trigger")
		var problems []string
		for _, repo := range r.Repositories {
			if repo.Problem != "" {
				problems = append(problems, repo.Path+": "+strings.Split(repo.Problem, ":")[0])
			}
		}
		expectLines(t, problems, "~/broken: .agy-audit.yaml")
		if !strings.Contains(fmt.Sprint(r.Notices), "1 folder that could not be found: ~/gone.") {
			t.Errorf("the notices are %v", r.Notices)
		}
		if len(r.Conversations) != 7 {
			t.Errorf("got %d conversations, want 7", len(r.Conversations))
		}
	}
}

func TestAllWorkspacesLinksConversationsToProjects(t *testing.T) {
	w := newWorld(t)
	key := fakeKey("github", t.Name())
	for _, name := range []string{"~/shop", "~/blog"} {
		w.project(name)
		w.write(name+"/AGENTS.md", "Always use pnpm instead of npm.\n\nDeploy with "+key+"\n")
	}
	w.write("~/.gemini/GEMINI.md", "Push with "+key+"\n")
	for i := range 3 {
		w.chatIn(w.path("~/shop"), fmt.Sprint("chat-", i), 30, fmt.Sprint("deploy ", i, " with ", key), "Always use pnpm instead of npm.")
	}
	r := w.report("--all-workspaces")
	if r.Actions[0].Kind != cleanup.RotateKeys || r.Actions[0].Count != 1 || len(r.Secrets) != 1 || len(r.Secrets[0].Trail) != 6 {
		t.Errorf("one key should be one trail through three chats and three files: %+v", r.Secrets)
	}
	expectLines(t, faultsOf(r), " secret-in-history", " secret-in-memory",
		"blog missing-trigger", "blog secret-in-memory", "shop missing-trigger", "shop secret-in-memory")
}

func TestArchiveComparesAndDeletesOnlyItsOwn(t *testing.T) {
	w := newWorld(t)
	w.write(".agents/rules/style.md", deadRule)
	lastWeek := strings.Replace(w.run("report", "--format", "json").stdout, "2026-07-01", "2026-06-17", 1)
	for name, content := range map[string]string{
		"agy-audit-2026-06-10.json": "old", "agy-audit-2026-06-10.html": "old", "agy-audit-2026-06-17.json": lastWeek,
		"agy-audit-2026-06-24.json": "{damaged", "agy-audit-2026-01-01.json.bak": "mine", "agy-audit-2026-01-02.html/notes": "mine",
	} {
		w.write("~/reports/"+name, content)
	}
	w.write(".agents/rules/style.md", "---\ntrigger: always_on\n---\n"+deadRule)

	for range 2 { // a second run on the day still shows the week's changes
		r := w.report("--archive", w.path("~/reports"), "--keep", "3")
		if r.Changes.Since != "2026-06-17" || len(r.Changes.Fixed) != 1 || !strings.Contains(fmt.Sprint(r.Notices), "2026-06-24.json") {
			t.Errorf("got %+v and %v", r.Changes, r.Notices)
		}
		entries, err := os.ReadDir(w.path("~/reports"))
		w.check(err)
		var names []string
		for _, entry := range entries {
			names = append(names, strings.TrimPrefix(entry.Name(), "agy-audit-2026-"))
		}
		expectLines(t, names, "01-01.json.bak", "01-02.html", "06-17.json", "06-24.json", "07-01.html", "07-01.json", "latest.html")
	}
}

// BenchmarkReport times a scan of 5,000 conversations, and the reports on them. Each has five prompts, and
// replies of the given size in all. With none, the scan has least to read, so the report's own work weighs most.
func BenchmarkReport(b *testing.B) {
	program := buildProgram(b)
	for _, kilobytes := range []int{0, 20, 100} {
		w := newWorld(b)
		reply, _ := json.Marshal(filler("reply", kilobytes*1000/5+1))
		replies := strings.Repeat(`{"type":"assistant","message":{"role":"assistant","content":`+string(reply)+"}}\n", 5)
		for i := range 5000 {
			id := fmt.Sprint("chat-", i)
			prompts := claudeChat(w.repo, id, i%365, strings.SplitAfter(filler(id, 5*80), "\n")[:5]...)
			w.write("~/.claude/projects/p/"+id+".jsonl", prompts+replies)
		}
		b.Run(fmt.Sprint(kilobytes, "kB"), func(b *testing.B) { compareWithScan(b, program, w) })
	}
}

// compareWithScan runs the commands in turn, so that the machine's load falls on all alike.
// It reports the scan's median times, and each report's as a multiple of them.
func compareWithScan(b *testing.B, program string, w *world) {
	b.Helper()
	commands := map[string][]string{"scan": {"scan"}, "report": {"report"}, "page": {"report", "--format=html"}}
	wall, cpu := map[string][]time.Duration{}, map[string][]time.Duration{}
	for b.Loop() {
		for name, args := range commands {
			out, elapsed, used := runTimed(b, program, append(args, "--home", w.home, w.repo)...)
			if wall[name], cpu[name] = append(wall[name], elapsed), append(cpu[name], used); !strings.Contains(out, "5,000 conversations") {
				b.Fatal("not all conversations were read")
			}
		}
	}
	for unit, times := range map[string]map[string][]time.Duration{"wall": wall, "cpu": cpu} {
		scan := medianMilliseconds(times["scan"])
		b.ReportMetric(scan, "scan-"+unit+"-ms")
		b.ReportMetric(medianMilliseconds(times["report"])/scan, "report/scan-"+unit)
		b.ReportMetric(medianMilliseconds(times["page"])/scan, "page/scan-"+unit)
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkMerge merges 1,000 saved reports of 20 findings each into a page.
func BenchmarkMerge(b *testing.B) {
	program, w := buildProgram(b), newWorld(b)
	w.write("AGENTS.md", filler("agents", 8000))
	for i := range 20 {
		w.write(fmt.Sprintf(".agents/rules/rule-%d.md", i), deadRule)
	}
	saved := w.run("report", "--scope", "workspace", "--name", "org/NAME", "--format", "json").stdout
	args := []string{"report", "--format", "html", "--home", w.home, "--from"}
	for i := range 1000 {
		name := fmt.Sprintf("~/saved/%d.json", i)
		w.write(name, strings.ReplaceAll(saved, "org/NAME", fmt.Sprint("org/repo-", i)))
		args = append(args, w.path(name))
	}
	if !strings.Contains(timeProgram(b, program, args...), "20,000 errors") {
		b.Fatal("the page lacks findings")
	}
}
