package hook

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/internal/textfile"
	"agy-audit/scanner"
)

// Site is one agent's hook file, in the home or in a project.
type Site struct {
	*Protocol
	// Path is where the agent looks, and Shown how messages name it.
	Path, Shown string
	// Project is the project's root, or empty for the user's own file.
	Project string

	files scanner.HookFiles
}

// Entry is a handler of ours in a hook file.
type Entry struct {
	Event   Event
	Program string

	command string
	// list is the agent's event, and element the item in it that holds the handler, or is it.
	list, element, handler *node
	// position counts the element in its list, and the handler in its group.
	position [2]int
}

// Launch says how the agent is to start the hook.
type Launch struct {
	Program string
	// Flags follow the hook's own.
	Flags  []string
	Events []Event
}

// Site returns the agent's hook file in a project, or with an empty root the user's own.
func (p *Protocol) Site(root string, options scanner.Options) Site {
	s := Site{Protocol: p, Project: root, files: scanner.HookFilesOf(p.ID, options)}
	if s.Path, s.Shown = s.files.User, Shown(s.files.User, options.Home); root != "" {
		s.Path, s.Shown = filepath.Join(root, s.files.Project), s.files.Project
	}
	return s
}

// open returns the file's bytes, nil if there is none, and its JSON.
func (s Site) open() (saved []byte, d *document, err error) {
	if _, inProject := config.Below(s.Project, config.ResolveLinks(s.Path)); s.Project != "" && !inProject {
		return nil, nil, fmt.Errorf("cannot use %s: it leads out of the repository through a link", s.Shown)
	}
	var text []byte
	if saved, err = readFile(s.Path); err == nil {
		text, err = io.ReadAll(textfile.NewReader(bytes.NewReader(saved)))
	}
	if d = newDocument(string(text)); strings.TrimSpace(d.plain) == "" {
		d = newDocument(string(text) + s.blank)
	}
	if err == nil {
		err = d.check(s.files.Comments)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot use %s: %w", s.Shown, err)
	}
	return saved, d, nil
}

// Entries returns our handlers in the file.
func (s Site) Entries() ([]Entry, error) {
	_, d, err := s.open()
	if err != nil {
		return nil, err
	}
	return s.entries(d), nil
}

func (s Site) entries(d *document) (entries []Entry) {
	for _, list := range d.children(d.member(d.root(), s.section)) {
		for i, element := range d.children(list) {
			for j, handler := range append(d.children(d.member(element, "hooks")), element) {
				command := commandOf(d, handler)
				if match := ourCommand().FindStringSubmatch(command); match != nil {
					entries = append(entries, Entry{Event(match[2]), s.shell().unquote(match[1]), command, list, element, handler, [2]int{i, j}})
				}
			}
		}
	}
	return entries
}

// commandOf looks at every string of a handler, since the agents' keys for it differ.
func commandOf(d *document, handler *node) string {
	for _, field := range d.children(handler) {
		if text, _ := d.value(field).(string); ourCommand().MatchString(text) {
			return text
		}
	}
	return ""
}

// wanted is an element for the list of one of the agent's events.
type wanted struct {
	list    string
	element any
}

func (p *Protocol) matcher() string {
	var names []string
	for _, t := range p.tools {
		names = append(names, t.name)
	}
	return strings.Join(names, "|")
}

func (s Site) wanted(launch Launch) (all []wanted) {
	add := func(event Event, list string) {
		matcher := s.matcher()
		if list == s.prompt {
			matcher = ""
		}
		words := []string{filepath.ToSlash(launch.Program), "hook", "run", "--agent", s.ID, "--event", string(event)}
		all = append(all, wanted{list, s.element(matcher, s.shell().line(append(words, launch.Flags...)...))})
	}
	onWrite, onPrompt := slices.Contains(launch.Events, Write), slices.Contains(launch.Events, Prompt)
	if onWrite {
		add(Write, s.write)
	}
	if onWrite && s.feedback != "" && (s.feedback != s.prompt || !onPrompt) {
		add(feedback, s.feedback)
	}
	if onPrompt {
		add(Prompt, s.prompt)
	}
	return all
}

// Preview returns what Install adds, as a file of its own would hold it.
func (s Site) Preview(launch Launch) string {
	d := newDocument(s.blank)
	for _, w := range s.wanted(launch) {
		_ = s.insert(d, w) // a blank file has nothing in the way
	}
	return d.text
}

// Install plans the write after which our entries are those of the launch, and no others. It is nil if they are so now.
func (s Site) Install(launch Launch) (*edit.Write, error) {
	saved, d, err := s.open()
	if err != nil {
		return nil, err
	}
	before, all := d.text, s.wanted(launch)
	is := func(w wanted, e Entry) bool {
		plain := newDocument(encode(w.element, "", ""))
		return e.list.key == w.list && reflect.DeepEqual(d.value(e.element), plain.value(plain.root()))
	}
	for _, w := range all {
		if !slices.ContainsFunc(s.entries(d), func(e Entry) bool { return is(w, e) }) {
			if err := s.insert(d, w); err != nil {
				return nil, fmt.Errorf("cannot use %s: %w", s.Shown, err)
			}
		}
	}
	for {
		entries := s.entries(d)
		at := slices.IndexFunc(entries, func(e Entry) bool { return !slices.ContainsFunc(all, func(w wanted) bool { return is(w, e) }) })
		if at < 0 {
			break
		}
		d.remove(entries[at].alone(d))
	}
	if d.text == before {
		return nil, nil
	}
	write := &edit.Write{Path: config.ResolveLinks(s.Path), Before: saved}
	if _, notLink := os.Readlink(s.Path); len(all) > 0 || notLink == nil || !isBlank(d.text, s.blank) { // no link is left dangling
		write.After, err = textfile.EncodeLike(saved, d.text)
	}
	return write, err
}

// Remove plans the write that takes our entries out, with the lists and the file if nothing else is in them.
func (s Site) Remove() (*edit.Write, error) { return s.Install(Launch{}) }

func isBlank(text, blank string) bool {
	return strings.Join(strings.Fields(text), "") == strings.Join(strings.Fields(blank), "")
}

// insert adds the element last, since an agent may know the hooks that the user approved by their positions.
func (s Site) insert(d *document, w wanted) error {
	section := d.member(d.root(), s.section)
	switch list := d.member(section, w.list); {
	case section == nil:
		d.add(d.root(), s.section, object{w.list: []any{w.element}})
	case d.plain[section.open] != '{':
		return fmt.Errorf("%q is not an object", s.section)
	case list == nil:
		d.add(section, w.list, []any{w.element})
	case d.plain[list.open] != '[':
		return fmt.Errorf("%q is not a list", w.list)
	default:
		d.add(list, "", w.element)
	}
	return nil
}

// alone returns the widest part of the document that holds nothing but this entry.
func (e Entry) alone(d *document) *node {
	n := e.handler
	if len(d.children(n.parent)) == 1 {
		n = e.element
	}
	for n != e.handler || n == e.element {
		around := d.text[n.parent.open:n.start] + d.text[n.end:n.parent.end]
		if n.parent.parent == nil || len(strings.Join(strings.Fields(around), "")) > len("[]") {
			break
		}
		n = n.parent
	}
	return n
}

// Approval says what the user must still do before the agent runs the entries, if anything.
func (s Site) Approval(entries []Entry) string {
	if s.approval == nil {
		return ""
	}
	return s.approval(s, entries)
}

// inProject is the approval of an agent that runs the user's own hooks unasked.
func inProject(sentence string) func(Site, []Entry) string {
	return func(s Site, _ []Entry) string {
		if s.Project == "" {
			return ""
		}
		return sentence
	}
}
