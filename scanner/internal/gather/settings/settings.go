package settings

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/configfile"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// Request is what the stage needs. It opens documents in the store of Loading.
type Request struct {
	Plan         memory.Plan
	Loading      agents.Request
	Repositories *git.Repositories
	// Redact masks whatever only looks like a credential, in the commands and values that get printed.
	Redact func(string) string
	// SkipGit leaves out the facts that only git can give.
	SkipGit bool
}

// mostEntries keeps a generated file from running the policies out of time.
const mostEntries = 5000

// stage is one run of Read.
type stage struct {
	Request
	facts.Config
	gather.Omissions
	store *memory.Store
	// missing are the scripts of the workspace that are not there, by their path in it.
	missing map[string][]*facts.Script
}

// reader gathers the facts of one file.
type reader struct {
	*stage
	file
	// off are the settings that switch this agent's entries off.
	off  *switchedOff
	fact facts.ConfigFile
	// section is the one being read, and parts says what each entry that was read is.
	section registry.Section
	parts   map[*configfile.Node]string
}

// Read opens the agents' settings and prompts, and returns what they run and allow.
func Read(request Request) (facts.Config, gather.Omissions) {
	s := &stage{Request: request, store: request.Loading.Store, missing: map[string][]*facts.Script{}}
	var disks []string
	for _, files := range s.openFiles() {
		off := s.switchedOffIn(files)
		for _, f := range files {
			r := &reader{stage: s, file: f, off: off, parts: map[*configfile.Node]string{}}
			if r.read() {
				s.ConfigFiles, disks = append(s.ConfigFiles, r.fact), append(disks, f.doc.Disk)
			}
		}
	}
	s.askGit(disks)
	return s.Config, s.Omissions
}

// read says whether the file is one that configures the agent. A skill is so only if it runs or allows something.
func (r *reader) read() bool {
	role := r.place.Role
	if r.doc.Problem != nil || role == registry.PromptFile || role == registry.OtherFile || role == registry.SkillFile && !r.hasSectionKey() {
		return false
	}
	r.fact = facts.ConfigFile{
		Agent: r.agent.ID, AgentName: r.agent.Name, Path: r.doc.Path, Scope: r.doc.Scope, Role: string(role),
		Personal: r.doc.Scope != facts.ScopeWorkspace || r.place.Local,
		Vetted:   r.Loading.WholeSkill && r.doc.Scope == facts.ScopeWorkspace,
	}
	root := r.parse()
	for _, r.section = range r.place.Sections {
		for _, node := range find(root, r.section.Key) {
			r.readSection(node)
		}
	}
	if role == registry.SubagentFile && !r.isUnparsed() {
		r.addSubagent(root)
	}
	r.noteRepeats(root)
	r.locateSecrets(root)
	return true
}

func (r *reader) hasSectionKey() bool {
	return slices.ContainsFunc(r.place.Sections, func(s registry.Section) bool { return r.doc.Frontmatter.Fields[s.Key] != nil })
}

// parse returns the file's tree, and notes what the agent's parser would refuse.
func (r *reader) parse() *configfile.Node {
	root, fault := configfile.Parse(r.doc, r.place.Syntax)
	switch {
	case r.place.Instead != "" || r.place.Syntax == registry.Text || r.place.Role == registry.SkillFile:
	case fault != nil && fault.Cause == "too-deep":
		r.AddGap(r.doc.Path, "too large", fault.Detail)
	case fault != nil:
		r.addFault(fault.Cause, fault.Offset, fault.Detail)
	case root != nil && !root.Is(configfile.Object):
		r.addFault("syntax", root.Offset, "its top level is not an object")
	case root != nil:
		if quirks := r.doc.Frontmatter.Quirks; len(quirks) > 0 && encodings[quirks[0].Kind] != "" {
			r.addFault(quirks[0].Kind, 0, encodings[quirks[0].Kind])
		}
	}
	return root
}

var encodings = map[string]string{"bom": "it starts with a byte order mark", "utf-16": "it is saved as UTF-16"}

func (r *reader) addFault(cause string, offset int, detail string) {
	r.fact.Faults = append(r.fact.Faults, facts.ConfigFault{Cause: cause, Line: r.doc.Line(offset), Part: "file", Detail: detail})
}

// expect says whether a value has a type, and notes a fault if it has another.
func (r *reader) expect(node *configfile.Node, want configfile.Type, part, event string) bool {
	isRead := !r.isMisplaced() && r.place.Role != registry.ManifestFile // a manifest may name a file instead
	if !node.Is(want) && !node.Is(configfile.Null) && isRead && len(r.fact.Faults) < mostEntries {
		r.fact.Faults = append(r.fact.Faults, facts.ConfigFault{
			Cause: "type", Line: r.line(node), Key: node.Path(), Part: part, Event: event,
			Detail: `"` + node.Path() + `" is ` + withArticle(node.Type) + ", not " + withArticle(want),
		})
	}
	return node.Is(want)
}

// isMisplaced says whether the agent does not read the file, or the section.
func (r *reader) isMisplaced() bool { return r.place.Instead != "" || r.section.Instead != "" }

// isUnparsed says whether the agent's parser refuses the file. What it does with an encoding is for the policies to say.
func (r *reader) isUnparsed() bool {
	faults := r.fact.Faults
	return len(faults) > 0 && faults[0].Part == "file" && encodings[faults[0].Cause] == ""
}

func withArticle(t configfile.Type) string {
	if t == configfile.Object {
		return "an object"
	}
	return "a " + string(t)
}

// noteRepeats finds the lists and objects that a later key of the same name takes the place of.
func (r *reader) noteRepeats(root *configfile.Node) {
	for node := range root.All() {
		if node.Replaced() && len(node.Items()) > 0 && r.place.Instead == "" {
			r.addFault("repeated-key", node.Offset, `"`+node.Path()+`" is given again further down`)
			return
		}
	}
}

func (r *reader) readSection(node *configfile.Node) {
	switch r.section.Holds {
	case registry.Hooks:
		r.addHooks(node, "", false)
	case registry.NamedHooks:
		r.addNamedHooks(node)
	case registry.Servers:
		r.addServers(node)
	case registry.StrayEvent:
		r.addStrayEvent(node)
	case registry.StrayServers:
		r.addStrayServers(node)
	case registry.Switch:
		r.addSwitch(node)
	case registry.Helper:
		r.addHelper(node)
	default:
		r.addPermissions(node)
	}
}

// find returns the values at a section's key.
func find(root *configfile.Node, key string) (found []*configfile.Node) {
	key, orRoot := strings.CutSuffix(key, "|")
	switch {
	case !root.Is(configfile.Object):
		return nil
	case key == "" || orRoot && root.Get(key) == nil:
		return []*configfile.Node{root}
	case key == "**":
		return slices.DeleteFunc(slices.Collect(root.All()), func(n *configfile.Node) bool { return !n.Is(configfile.Object) })
	}
	step, rest, deeper := strings.Cut(key, ".")
	for _, item := range root.Items() {
		switch {
		case step != "*" && !doublestar.MatchUnvalidated(step, item.Key):
		case deeper:
			found = append(found, find(item, rest)...)
		default:
			found = append(found, item)
		}
	}
	return found
}

func (r *reader) line(node *configfile.Node) int { return r.doc.Line(node.Offset) }

// declare places an entry, and says whether there is room for it.
func (r *reader) declare(node *configfile.Node, part string, disabled bool) (facts.Declared, bool) {
	if len(r.parts) >= mostEntries {
		if gap := (facts.Gap{Path: r.doc.Path, Reason: "too large", Detail: "only its first 5,000 entries were checked"}); !slices.Contains(r.Gaps, gap) {
			r.Gaps = append(r.Gaps, gap)
		}
		return facts.Declared{}, false
	}
	r.parts[node] = part
	d := facts.Declared{Agent: r.agent.ID, Path: r.doc.Path, Scope: r.doc.Scope, Line: r.line(node), Instead: r.place.Instead + r.section.Instead}
	if r.plugin != "" {
		d.Plugin, _, _ = strings.Cut(pluginID(r.plugin), "@")
	}
	switch {
	case d.Instead != "":
		d.Off = "misplaced"
	case r.isUnparsed():
		d.Off = "unparsed"
	case r.project != "" && r.off.untrusted:
		d.Off = "untrusted"
	case disabled || r.off.plugins[r.plugin]:
		d.Off = "disabled"
	}
	return d, true
}

// fields describes the keys of an object.
func (r *reader) fields(object *configfile.Node) map[string]facts.Field {
	fields := map[string]facts.Field{}
	for _, item := range object.Items() {
		field := facts.Field{Type: string(item.Type), Line: r.line(item)}
		if !strings.Contains(item.Text, "\n") {
			field.Value = r.Redact(item.Text)
		}
		for _, inner := range item.Items() {
			if !slices.Contains(field.Holds, string(inner.Type)) {
				field.Holds = append(field.Holds, string(inner.Type))
			}
		}
		fields[item.Key] = field
	}
	return fields
}

func (r *reader) addSubagent(root *configfile.Node) {
	r.section = registry.Section{}
	declared, ok := r.declare(&configfile.Node{}, "", false)
	if !ok {
		return
	}
	subagent := facts.Subagent{Declared: declared, Name: root.Get("name").String(), Fields: r.fields(root)}
	for _, tools := range root.Get("tools").Strings() {
		subagent.Tools = append(subagent.Tools, splitRules(tools)...)
	}
	r.Subagents = append(r.Subagents, subagent)
}

// locateSecrets names the value that holds each secret, which is the last to start before it.
func (r *reader) locateSecrets(root *configfile.Node) {
	if len(r.doc.Masked.Secrets) == 0 || root == nil || r.doc.Kind != facts.KindSettings {
		return
	}
	nodes := slices.SortedStableFunc(root.All(), func(a, b *configfile.Node) int { return a.Offset - b.Offset })
	for _, secret := range r.doc.Masked.Secrets {
		next, _ := slices.BinarySearchFunc(nodes, secret.Start+1, func(n *configfile.Node, offset int) int { return n.Offset - offset })
		span := r.doc.Span(secret.Start, secret.End)
		if next == 0 || nodes[next-1].Text == "" || !holdsMask(nodes[next-1], r.doc.Text[secret.Start:secret.End]) {
			continue // it is in a comment
		}
		located := facts.ConfigSecret{Line: span.Line, Column: span.Column, Key: nodes[next-1].Path()}
		for node := nodes[next-1]; node != nil && located.Part == ""; node = node.Parent() {
			located.Part = r.parts[node]
		}
		r.fact.Secrets = append(r.fact.Secrets, located)
	}
}

func holdsMask(node *configfile.Node, mask string) bool {
	const enough = 4
	return node.Is(configfile.Number) || strings.Contains(node.Text, strings.Repeat("x", min(enough, len(mask))))
}

// pluginID is "name@marketplace" for a plugin in a cache, and else its folder's name.
func pluginID(dir string) string {
	steps := strings.Split(filepath.ToSlash(dir), "/")
	if n := len(steps); n >= 4 && steps[n-4] == "cache" {
		return steps[n-2] + "@" + steps[n-3]
	}
	return filepath.Base(dir)
}
