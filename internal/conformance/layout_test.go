// Package conformance holds the model of each agent to what the real one sends. See docs/conformance.md.
package conformance

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/rogpeppe/go-internal/txtar"
)

// names are what a layout for several agents calls each one's main file and skills folder.
var names = map[string]struct{ Main, Skills string }{
	"claude":  {"CLAUDE.md", ".claude/skills"},
	"codex":   {"AGENTS.md", ".agents/skills"},
	"copilot": {"AGENTS.md", ".github/skills"},
	"gemini":  {"GEMINI.md", ".gemini/skills"},
}

// session is one run of one agent on a layout.
type session struct {
	name, agent, source string
	// start is the folder that it starts in, and read a file that the model asks for.
	start, read string
}

var runLine = regexp.MustCompile(`(?m)^run (\S+)(?: in (\S+))?(?: reading (\S+))?$`)

// sessionsOf lists what the layouts' "run" lines ask of an agent.
func sessionsOf(t *testing.T, agent string) (sessions []session) {
	t.Helper()
	files, _ := filepath.Glob("testdata/layouts/*.txtar")
	for _, file := range files {
		source, err := os.ReadFile(file)
		must(t, err)
		for _, run := range runLine.FindAllStringSubmatch(string(source), -1) {
			if run[1] == "all" || slices.Contains(strings.Split(run[1], ","), agent) {
				name := strings.TrimSuffix(filepath.Base(file), ".txtar") + strings.TrimPrefix(run[0], "run "+run[1])
				sessions = append(sessions, session{strings.ReplaceAll(name, "/", ":"), agent, string(source), run[2], run[3]})
			}
		}
	}
	return sessions
}

// place is where a marker word stands.
type place struct {
	label, word, path string
	// line counts from 1.
	line int
}

// world is a layout on disk.
type world struct {
	Home, Repo, Slug, Agent, Main, Skills string
	places                                []place
}

// build writes a session's layout into a new home folder.
func (s session) build(t *testing.T) *world {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	w := &world{Home: filepath.Join(base, "home"), Agent: s.agent, Main: names[s.agent].Main, Skills: names[s.agent].Skills}
	w.Repo = filepath.Join(w.Home, "code", "shop")
	w.Slug = regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(w.Repo, "-")
	write(t, filepath.Join(w.Repo, ".git", "HEAD"), "ref: refs/heads/main\n")
	for _, dir := range []string{".git/objects", ".git/refs", s.start} {
		must(t, os.MkdirAll(filepath.Join(w.Repo, dir), 0o750))
	}
	layout, err := template.New(s.name).Funcs(template.FuncMap{"repeat": strings.Repeat, "words": strings.Fields, "dir": path.Dir}).Parse(s.source)
	must(t, err)
	var text strings.Builder
	must(t, layout.Execute(&text, w))
	for _, file := range txtar.Parse([]byte(text.String())).Files {
		w.add(t, file.Name, string(file.Data))
	}
	return w
}

// invisibles let one word of a layout hold blanks, and a file end without a line end.
var invisibles = strings.NewReplacer("·", " ", "→", "\t", "¬", "\n", "∅\n", "")

// add writes one file of a layout. An empty one gets a marker, and a skill's header around it if it is a SKILL.md.
func (w *world) add(t *testing.T, name, text string) {
	t.Helper()
	name, target, isLink := strings.Cut(name, " -> ")
	path := filepath.Join(w.Repo, name)
	if inHome, ok := strings.CutPrefix(name, "~/"); ok {
		path = filepath.Join(w.Home, inHome)
	}
	switch {
	case isLink:
		must(t, os.MkdirAll(filepath.Dir(path), 0o750))
		if err := os.Symlink(target, path); err != nil {
			t.Skip(err)
		}
		return
	case strings.Trim(text, "\n") != "":
	case strings.EqualFold(filepath.Base(name), "SKILL.md"):
		text = "---\nname: " + filepath.Base(filepath.Dir(name)) + "\ndescription: Use for ¶\n---\nSteps.\n"
	default:
		text = "Follow ¶\n"
	}
	text = invisibles.Replace(text)
	for n := 1; strings.Contains(text, "¶"); n++ {
		before, _, _ := strings.Cut(text, "¶")
		p := place{
			label: fmt.Sprint(strings.ReplaceAll(name, w.Slug, "SLUG"), " ", n), word: fmt.Sprintf("mk%04dw", len(w.places)),
			path: path, line: 1 + strings.Count(before, "\n"),
		}
		w.places, text = append(w.places, p), strings.Replace(text, "¶", p.word, 1)
	}
	write(t, path, text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o750))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func answersFile(agent string) string { return filepath.Join("testdata", "answers", agent+".txtar") }

// answersOf returns an agent's version, and for each session the lines "TIMES LABEL" of its places.
func answersOf(agent string) (version string, answers map[string]string) {
	answers = map[string]string{}
	archive, err := txtar.ParseFile(answersFile(agent))
	if err != nil {
		return "", answers // nothing is recorded yet, which each session then reports
	}
	for _, file := range archive.Files {
		answers[file.Name] = string(file.Data)
	}
	return strings.TrimSpace(string(archive.Comment)), answers
}
