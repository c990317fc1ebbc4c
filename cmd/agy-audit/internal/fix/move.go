package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/internal/text"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// Move asks for a passage to go to another file.
type Move struct {
	// From is the project in which File was scanned, and To the one that holds Path. They may be the same.
	From, To      *audit.Target
	File          facts.File
	Line, Through int
	// Path is absolute: a file, a project's folder or the home.
	Path string
	// Loading may be left empty. Within a project, or within the home, the passage then loads on demand, and elsewhere as it does now.
	Loading
}

// Moved is a planned move.
type Moved struct {
	Draft edit.Draft
	// First and Last are the lines that go.
	First, Last int
	// Name is the file that they go to.
	Name string
	// InPlace is true if that is their own file, of which only the header changes.
	InPlace bool
	// Notes say who will read them there, when, and at what cost.
	Notes []string
}

// mover is a move with all that is known before its destination is chosen.
type mover struct {
	Move
	passage
	draft edit.Draft
	// readers are the agents that load the passage now.
	readers []string
	toHome  bool
	// mayStay is true of a whole rule that is only to load in another way. With a new header it keeps its name.
	mayStay bool
}

// landing is one way to place the passage.
type landing struct {
	disk  string
	draft edit.Draft
	// file is the destination as the agents see it.
	file facts.File
	// fit is 0 if no agent loads it, or one of the grades below and one more for each reader that loads it as asked.
	fit int
}

const (
	loadsSomehow = iota + 1
	fitsAnAgent
)

// Plan adds the move to a draft, unless it would keep other text from loading.
func (m Move) Plan(ctx context.Context, draft edit.Draft) (*Moved, error) {
	v, err := m.prepare(draft)
	if err != nil {
		return nil, err
	}
	best, err := v.choose(ctx)
	if err != nil {
		return nil, err
	}
	moved := &Moved{Draft: best.draft, First: v.passage.Line, Last: v.EndLine, Name: v.nameOf(best.disk), InPlace: best.disk == m.File.Disk}
	s, err := shiftOf(ctx, v.To, draft, best.draft)
	if err != nil {
		return nil, err
	}
	harm := cutShort(best.file)
	if slices.ContainsFunc(best.file.Readings, func(r facts.Reading) bool { return r.Activation == facts.Always }) {
		harm = cmp.Or(s.harm(draft, best.draft), harm)
	}
	if harm != "" {
		return nil, fmt.Errorf("%s\nName another file, or let a new one load only when needed, with --load on-demand", harm)
	}
	moved.Notes = append(v.audience(s.after, best.file), fmt.Sprintf("In %s that makes %s.", filepath.Base(v.To.Root), s.cost()))
	return moved, nil
}

func (m Move) prepare(draft edit.Draft) (v *mover, err error) {
	v = &mover{Move: m, draft: draft}
	if _, err := draft.Open(m.File); err != nil {
		return nil, err
	}
	if v.passage, err = findPassage(m.File, m.Line, m.Through); err != nil {
		return nil, err
	}
	v.passage = v.withTitle()
	_, inProject := config.Below(m.To.Root, m.Path)
	v.toHome = m.Path == resolved(m.To, "~") || !inProject
	stays := v.toHome == (m.File.Scope == facts.ScopeGlobal) && (v.toHome || m.From.Root == m.To.Root)
	present := facts.Always
	for _, reading := range slices.Backward(m.File.Readings) {
		if reading.Activation != facts.Never && reading.Activation != facts.MayLoad {
			v.readers, present = slices.Insert(v.readers, 0, reading.Agent), reading.Activation
		}
	}
	switch {
	case len(m.Globs) > 0:
		v.Activation = facts.OnGlob
	case m.Activation != "":
	case present != facts.OnGlob && (stays || m.Description != ""):
		v.Activation = facts.OnDemand
	default:
		v.Activation, v.Globs = present, globsOf(m.File)
	}
	v.mayStay = stays && v.Activation != present && v.takesFile() && m.File.Frontmatter.State != "invalid"
	own, _ := m.File.Frontmatter.Fields["description"].(string)
	if !v.mayStay {
		own = ""
	}
	v.Description = cmp.Or(m.Description, own, v.description())
	return v, nil
}

// takesFile says whether the passage is all of a rule that goes by no other name.
func (v *mover) takesFile() bool {
	return v.isWholeRule() && entryOf(v.From, v.File.Path) == v.File.Disk && len(v.File.Aliases) == 0
}

// choose tries each place with each header, and takes the first that serves the most readers.
func (v *mover) choose(ctx context.Context) (best landing, err error) {
	places, named := v.places()
	for _, disk := range places {
		for _, header := range v.headersFor(disk) {
			l, err := v.land(ctx, disk, header, false)
			if err != nil {
				return l, err
			}
			if l.fit > best.fit || best.disk == "" {
				best = l
			}
			if best.fit >= fitsAnAgent+len(v.readers) {
				return best, nil
			}
		}
	}
	switch {
	case !named && best.fit <= fitsAnAgent:
		return best, errors.New("the agents that read it have no such rule there: name a file with --to")
	case best.fit == 0:
		return v.land(ctx, best.disk, nil, true)
	}
	return best, nil
}

func (v *mover) headersFor(disk string) [][]string {
	switch {
	case v.mayStay && disk == v.File.Disk:
		return slices.DeleteFunc(v.headers(), func(header []string) bool { return header == nil })
	case v.exists(disk):
		return [][]string{nil}
	case filepath.Base(disk) == "SKILL.md":
		return [][]string{{"name: " + filepath.Base(filepath.Dir(disk)), "description: " + quoted(v.Description)}}
	}
	return v.headers()
}

// places returns the file that was named, or those in which the readers take a new rule.
func (v *mover) places() (places []string, named bool) {
	if info, err := os.Stat(v.Path); err != nil || !info.IsDir() {
		return []string{v.Path}, true
	}
	agents := v.readers
	if len(agents) == 0 {
		agents = config.Agents()
	}
	for _, agent := range agents {
		for _, pattern := range scanner.RulePlaces(agent) {
			pattern, inHome := strings.CutPrefix(pattern, "~/")
			pattern = filepath.Join(v.Path, pattern)
			if folder := filepath.Dir(strings.TrimPrefix(pattern, v.Path)); strings.HasSuffix(v.Path, folder) { // it names the rules folder itself
				pattern = filepath.Join(v.Path, filepath.Base(pattern))
			}
			if v.mayStay && config.ResolveLinks(filepath.Dir(pattern)) == filepath.Dir(v.File.Disk) && !slices.Contains(places, v.File.Disk) {
				places = append(places, v.File.Disk)
			}
			disk := v.freeName(pattern)
			if _, inside := config.Below(v.To.Root, disk); inHome == v.toHome && (inside || inHome) && disk != v.File.Disk && !slices.Contains(places, disk) {
				places = append(places, disk)
			}
		}
	}
	return places, false
}

func (v *mover) freeName(pattern string) string {
	star := strings.LastIndex(pattern, "*")
	if star < len(v.Path) {
		return config.ResolveLinks(pattern)
	}
	for n, name := 2, v.name(); ; n, name = n+1, fmt.Sprint(v.name(), "-", n) {
		if disk := config.ResolveLinks(pattern[:star] + name + pattern[star+1:]); !v.exists(disk) {
			return disk
		}
	}
}

func (v *mover) exists(disk string) bool {
	_, err := os.Lstat(disk)
	return err == nil || v.draft.Overlay()[disk] != nil
}

// nameOf writes a path as reports do, or from the home if it is in another project.
func (v *mover) nameOf(disk string) string {
	if name, ok := config.Below(v.From.Root, disk); ok && !v.toHome && v.From.Root == v.To.Root {
		return name
	} else if name, ok := config.Below(resolved(v.To, "~"), disk); ok {
		return "~/" + name
	}
	return filepath.ToSlash(disk)
}

// land drafts the move to one file. With pointer, a link stays behind, by which an agent can find a file that it does not load.
func (v *mover) land(ctx context.Context, disk string, header []string, pointer bool) (l landing, err error) {
	switch l.disk = disk; {
	case disk != v.File.Disk:
		l.draft, err = v.transfer(ctx, disk, header, pointer)
	case header == nil:
		err = errors.New("it is in that file already")
	default:
		l.draft, err = v.relabel(header)
	}
	if err != nil {
		return l, err
	}
	inventory, err := load(ctx, v.To, l.draft)
	if err != nil {
		return l, err
	}
	l.file, _ = FileAt(inventory, disk)
	for _, reading := range l.file.Readings {
		switch {
		case reading.Activation == v.Activation && slices.Contains(v.readers, reading.Agent):
			l.fit = max(l.fit, fitsAnAgent) + 1
		case reading.Activation == v.Activation:
			l.fit = max(l.fit, fitsAnAgent)
		case reading.Activation != facts.Never:
			l.fit = max(l.fit, loadsSomehow)
		}
	}
	return l, nil
}

// relabel changes how the rule loads, and leaves a description of the user's own as it is spelt.
func (v *mover) relabel(header []string) (edit.Draft, error) {
	source, err := v.draft.Open(v.File)
	if err != nil {
		return nil, err
	}
	if own, _ := v.File.Frontmatter.Fields["description"].(string); own == v.Description {
		header = slices.DeleteFunc(slices.Clone(header), func(line string) bool { return strings.HasPrefix(line, "description:") })
	}
	if len(header) > 0 {
		setKeys(source, v.File, header)
	}
	return v.draft.With(source)
}

func (v *mover) transfer(ctx context.Context, disk string, header []string, pointer bool) (edit.Draft, error) {
	source, err := v.draft.Open(v.File)
	spare, spareErr := v.draft.Open(v.File)
	if err = cmp.Or(err, spareErr); err != nil {
		return nil, err
	}
	target, err := v.openDestination(ctx, disk)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", v.nameOf(disk), err)
	}
	relink := relinker{from: v.File.Disk, to: disk}
	if v.File.Scope == facts.ScopeGlobal && !v.toHome {
		relink.project = v.To.Root
	}
	lines, err := v.lift(source, spare, relink)
	if err != nil {
		return nil, err
	}
	name := filepath.Base(v.File.Disk)
	isPersonal := relink.project != "" || strings.Contains(name, ".local.") || strings.Contains(name, ".override.")
	if slices.ContainsFunc(lines, edit.Line.HoldsSecret) && !v.toHome && (isPersonal || v.From.Root != v.To.Root) {
		return nil, errors.New("it holds a secret, which could be committed there: take that out first")
	}
	target.Resemble(source)
	appendBlock(target, slices.Concat(fenced(header), lines))
	var stub []edit.Line
	if pointer && relink.project == "" && v.From.Root == v.To.Root {
		stub = edit.Lines(fmt.Sprintf("See [%s](%s).", strings.NewReplacer("[", "", "]", "").Replace(v.titles()[0]), linkTo(disk, v.File.Disk)))
	}
	// The destination comes first, so that the text is never in neither file.
	if stub == nil && v.takesFile() {
		draft, err := v.draft.With(target)
		return draft.Without(source), err
	}
	v.cut(source, stub)
	return v.draft.With(target, source)
}

// openDestination has a scan mask a file that is there, since its lines show in the diff.
func (v *mover) openDestination(ctx context.Context, disk string) (*edit.Text, error) {
	var file facts.File
	if v.exists(disk) {
		inventory, err := load(ctx, at(v.To, disk), v.draft)
		if err != nil {
			return nil, err
		}
		if file, _ = FileAt(inventory, disk); file.Path == "" || file.Text == "" && file.Bytes > len("\uFEFF") {
			return nil, errors.New("it cannot be read as Markdown")
		}
	}
	return v.draft.OpenPath(v.nameOf(disk), disk, func(string) string { return file.Text })
}

// FileAt finds a scanned file by its place on disk.
func FileAt(inventory *facts.Inventory, disk string) (facts.File, bool) {
	for _, file := range inventory.Files {
		if file.Disk == disk {
			return file, true
		}
	}
	return facts.File{}, false
}

func cutShort(file facts.File) string {
	for _, reading := range file.Readings {
		if reading.Cut != nil && reading.Cut.Certain {
			return fmt.Sprintf("%s would be cut at line %d", file.Path, reading.Cut.Line)
		}
	}
	return ""
}

// audience says which agents will load the destination, and which readers will not.
func (v *mover) audience(inventory *facts.Inventory, file facts.File) (notes []string) {
	manners := map[facts.Activation]string{
		facts.Always: "on every turn", facts.OnDemand: "when its description fits the task", facts.OnGlob: "for files that match", facts.Manual: "when it is mentioned",
	}
	by := map[facts.Activation][]string{}
	for _, agent := range inventory.Agents {
		at := slices.IndexFunc(file.Readings, func(r facts.Reading) bool { return r.Agent == agent.ID && manners[r.Activation] != "" })
		if at >= 0 {
			by[file.Readings[at].Activation] = append(by[file.Readings[at].Activation], agent.Name)
		} else if slices.Contains(v.readers, agent.ID) {
			by[facts.Never] = append(by[facts.Never], agent.Name)
		}
	}
	for _, activation := range []facts.Activation{facts.Always, facts.OnGlob, facts.OnDemand, facts.Manual} {
		if names := by[activation]; names != nil {
			notes = append(notes, fmt.Sprintf("%s will load it %s.", text.List(names), manners[activation]))
		}
	}
	if names := by[facts.Never]; names != nil {
		notes = append(notes, text.List(names)+" will no longer load it.")
	}
	return notes
}
