package main

import (
	"cmp"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"agy-audit/policies/finding"
)

// world is a scratch repository and home, in which the program runs in-process.
// It changes the working folder and the environment, so its test cannot be parallel.
type world struct {
	tb         testing.TB
	repo, home string
}

// busVariable is pointed away from the developer's own desktop.
const busVariable = "DBUS_SESSION_BUS_ADDRESS"

// ran is what one command line did.
type ran struct {
	code           int
	stdout, stderr string
}

func newWorld(tb testing.TB) *world {
	tb.Helper()
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	w := &world{tb: tb, repo: filepath.Join(dir, "repo"), home: filepath.Join(dir, "home")}
	w.check(err)
	w.check(createWorld(w.repo, w.home))
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AGY_AUDIT_") {
			tb.Setenv(name, "")
		}
	}
	for _, name := range []string{"HOME", "USERPROFILE", "AGY_AUDIT_HOME"} {
		tb.Setenv(name, w.home)
	}
	for _, name := range []string{"COLUMNS", "FORCE_COLOR", "XDG_CONFIG_HOME"} {
		tb.Setenv(name, "")
	}
	tb.Setenv(busVariable, "unix:path="+filepath.Join(dir, "no-bus"))
	tb.Chdir(w.repo)
	return w
}

func (w *world) check(err error) {
	w.tb.Helper()
	if err != nil {
		w.tb.Fatal(err)
	}
}

// path finds a file that is named as reports name it: in the repository, or from "~/".
func (w *world) path(name string) string {
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		return filepath.Join(w.home, rest)
	}
	return filepath.Join(w.repo, name)
}

func (w *world) write(name, content string) {
	w.tb.Helper()
	w.check(writeDated(w.path(name), content, os.O_TRUNC))
}

func (w *world) commit(days int) {
	w.tb.Helper()
	w.check(commitAll(w.repo, days, "Change the project"))
}

func (w *world) run(args ...string) ran {
	var stdout, stderr strings.Builder
	a := &app{stdout: &stdout, stderr: &stderr, now: func() time.Time { return testNow }}
	code := a.run(w.tb.Context(), args)
	return ran{code, stdout.String(), stderr.String()}
}

// scan returns the active findings.
func (w *world) scan() []finding.Finding {
	w.tb.Helper()
	result := w.run("scan", "--format", "json")
	if result.code == exitFailure {
		w.tb.Fatalf("the scan failed: %s", result.stderr)
	}
	findings, err := decodeFindings(result.stdout)
	w.check(err)
	return findings
}

func decodeFindings(report string) ([]finding.Finding, error) {
	var decoded struct{ Findings *[]finding.Finding }
	if err := json.Unmarshal([]byte(report), &decoded); err != nil || decoded.Findings == nil {
		return nil, cmp.Or(err, errors.New("the report has no list of findings"))
	}
	// Rego fills in a template or a format with these, rather than fail.
	for _, slip := range []string{"<undefined>", "%!"} {
		if strings.Contains(report, slip) {
			return nil, fmt.Errorf("a message holds %q", slip)
		}
	}
	return *decoded.Findings, nil
}

// findingLines gives each finding as "severity policy path:line", sorted.
func findingLines(findings []finding.Finding) []string {
	lines := make([]string, len(findings))
	for i, f := range findings {
		lines[i] = fmt.Sprintf("%s %s %s", f.Severity, f.Policy, f.Path)
		if f.Line > 0 {
			lines[i] += fmt.Sprintf(":%d", f.Line)
		} else if f.Step != nil {
			lines[i] += fmt.Sprintf("#%d", *f.Step)
		}
	}
	slices.Sort(lines)
	return lines
}

func createWorld(repo, home string) error {
	if err := errors.Join(os.MkdirAll(repo, 0o750), os.MkdirAll(home, 0o750)); err != nil {
		return err
	}
	return runGit(repo, testNow, "init", "--quiet", "--initial-branch=main", "--template=")
}

// gitEnvironment keeps the developer's own git settings out of the tests.
func gitEnvironment() []string {
	return []string{
		"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}

func runGit(dir string, at time.Time, args ...string) error {
	git := exec.Command("git", args...) //nolint:gosec // The tests choose the arguments.
	git.Dir = dir
	git.Env = append(gitEnvironment(), "PATH="+os.Getenv("PATH"),
		"GIT_AUTHOR_DATE="+at.Format(time.RFC3339), "GIT_COMMITTER_DATE="+at.Format(time.RFC3339))
	if out, err := git.CombinedOutput(); err != nil {
		return fmt.Errorf("git %s: %w: %s", args[0], err, out)
	}
	return nil
}

func commitAll(dir string, days int, message string) error {
	// Every file has the same date, so only --renormalize sees an edit that keeps the size.
	if err := errors.Join(runGit(dir, testNow, "add", "--all"), runGit(dir, testNow, "add", "--renormalize", "--update")); err != nil {
		return err
	}
	return runGit(dir, daysAgo(days), "-c", "maintenance.auto=false", "commit", "--quiet", "--allow-empty", "--message", message)
}

func daysAgo(days int) time.Time { return testNow.AddDate(0, 0, -days) }

// writeDated writes a file, and the folders above it, as of testNow. how is os.O_TRUNC or os.O_APPEND.
func writeDated(path, content string, how int) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|how, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close(), setDates(path, testNow))
}

// setDates dates a file, or a folder and all in it.
func setDates(root string, at time.Time) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() == fs.ModeSymlink {
			return err
		}
		return os.Chtimes(path, at, at) //nolint:gosec // The tree is the test's own.
	})
}

func runSQL(path, statements string, args ...any) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	_, err = db.Exec(statements, args...)
	return errors.Join(err, db.Close(), setDates(path, testNow))
}

func seeded(seed string) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed)))) //nolint:gosec // Tests must repeat.
}

func randomText(random *rand.Rand, alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

// fakeKey makes a key in a provider's shape, so that no file needs to hold one.
// The same seed gives the same key.
func fakeKey(kind, seed string) string {
	const digits, upper = "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	random := seeded(seed)
	mixed := func(length int) string { return randomText(random, digits+upper+strings.ToLower(upper), length) }
	switch kind {
	case "github":
		return "ghp_" + mixed(36)
	case "aws":
		return "AKIA" + randomText(random, upper+"234567", 16)
	case "google":
		return "AIza" + mixed(35)
	case "slack":
		return "xoxb-" + randomText(random, digits, 12) + "-" + randomText(random, digits, 12) + "-" + mixed(24)
	case "stripe":
		return "sk_live_" + mixed(24)
	case "anthropic":
		return "sk-ant-api03-" + mixed(93) + "AA"
	}
	panic("no fake key of kind " + kind)
}

// filler returns exactly size bytes of made-up prose that no policy objects to.
// Its lines have 80 bytes with their line end, and no two are alike.
func filler(seed string, size int) string {
	random := seeded(seed)
	var text strings.Builder
	for text.Len() < size {
		words := make([]string, 10)
		for i := range words {
			words[i] = randomText(random, "bdglmnrv", 1) + randomText(random, "aeiouln", 6)
		}
		text.WriteString(strings.Join(words, " ") + "\n")
	}
	if size == 0 {
		return ""
	}
	return text.String()[:size-1] + "\n"
}
