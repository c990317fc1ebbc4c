package staleness

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/manifest"
	"agy-audit/scanner/internal/references"
)

// command is a call with the folder in which it runs.
type command struct {
	manifest.Call
	references.Reference
	folder string
	// pinned is true when the command chooses its folder. Otherwise the text may mean any below its own.
	pinned bool
}

// checkCommands records the scripts that a document runs and no manifest defines, and its calls of another package manager.
func (p *project) checkCommands(r *results, t *document) {
	var calls []command
	first, run := len(r.MissingScripts), 0
	for _, ref := range t.references {
		c, ok := p.command(t, ref)
		if !ok {
			continue
		}
		before := len(r.MissingScripts)
		run += len(c.Scripts)
		for _, script := range c.Scripts {
			if fact, ok := p.checkScript(t, c, script); ok {
				r.MissingScripts = append(r.MissingScripts, fact)
			}
		}
		if len(r.MissingScripts) == before && lockFiles[c.Runner] != nil {
			calls = append(calls, c)
		}
	}
	missing := r.MissingScripts[first:]
	homegrown := len(missing) > 0 && t.Kind == facts.KindWorkflow && p.namesOwnPath(t)
	for i := range missing {
		missing[i].AllMissing, missing[i].Homegrown = len(missing) == run, homegrown
	}
	if !slices.ContainsFunc(p.manifests.current(), func(file manifestFile) bool { return lockFiles[file.Runner] != nil }) {
		return
	}
	for _, c := range append(calls, namedManagers(r, t)...) {
		if fact, cue := p.checkManager(t, c); fact != nil {
			record(r, &r.OtherManagers, &r.Doubted.OtherManagers, fact, &fact.Mention, cue)
		}
	}
}

// namesOwnPath says whether a text names a path that is there, other than those which any project or kit has.
func (p *project) namesOwnPath(t *document) bool {
	return slices.ContainsFunc(t.references, func(ref references.Reference) bool {
		name := path.Clean(ref.Path)
		if len(ref.Command) > 1 && ref.Command[0] == "cd" {
			name = path.Clean(ref.Command[1])
		} else if !strings.Contains(name, "/") {
			return false
		}
		return name[0] != '.' && !slices.Contains(sourceFolders, path.Base(name)) && p.has(path.Join(t.scope, name))
	})
}

// command is false for what is no call of a runner, or runs in a folder that is not known.
func (p *project) command(t *document, ref references.Reference) (command, bool) {
	if ref.Command == nil {
		return command{}, false
	}
	call, ok := manifest.ParseCall(ref.Command)
	c := command{Call: call, Reference: ref, folder: t.scope}
	if !ok {
		return c, false
	}
	if call.Workspace != "" {
		for _, file := range p.manifests.current() {
			if file.Runner == manifest.Package && file.Manifest != nil &&
				(file.Name == call.Workspace || path.Dir(file.path) == path.Clean(call.Workspace)) {
				c.folder, c.pinned = path.Dir(file.path), true
			}
		}
		return c, true
	}
	dir := path.Join(ref.Dir, call.Dir)
	if dir == "" {
		return c, true
	}
	for _, base := range []string{t.scope, "."} {
		if folder := path.Join(base, dir); !path.IsAbs(dir) && filepath.IsLocal(folder) && p.isFolder(folder) && !p.isOpaque(folder+"/x") {
			// A block may start afresh from the root after a "cd", so only its own line pins a command.
			c.pinned = call.Dir != "" || strings.Contains(t.lineAround(ref.Start), "cd ")
			if c.pinned {
				c.folder = folder
			}
			return c, true
		}
	}
	return c, false
}

// near says whether a manifest is above a command's folder, or below it where the text may mean that.
func (c command) near(name string) bool {
	return isUnder(path.Dir(name), c.folder+"/") || isUnder(c.folder, name) && (!c.pinned || c.Runner != manifest.Package)
}

// reaches says whether a command may take a script from a manifest. Only Yarn looks beyond a package that was chosen.
func (p *project) reaches(c command, name string) bool {
	if own := path.Join(c.folder, "package.json"); c.pinned && c.Runner == manifest.Package && c.Tool != "yarn" && p.has(own) {
		return name == own
	}
	return c.near(name)
}

func (p *project) checkScript(t *document, c command, script string) (facts.MissingScript, bool) {
	fact := facts.MissingScript{Tool: c.Tool, Name: script, Certain: !c.Loose}
	elsewhere := false
	var defined []string
	for _, file := range p.manifests.current() {
		if file.Runner != c.Runner {
			continue
		}
		defines := file.Manifest == nil || file.Defines(script) || c.Loose && hasDependency(file.Manifest, script)
		if !p.reaches(c, file.path) {
			elsewhere = elsewhere || defines && !c.pinned
			continue
		}
		if defines {
			return fact, false
		}
		fact.Certain, defined = fact.Certain && !file.Open, append(defined, file.Scripts...)
		if fact.Manifest == "" || path.Dir(file.path) == c.folder || len(file.path) < len(fact.Manifest) && path.Dir(fact.Manifest) != c.folder {
			fact.Manifest = file.path
		}
	}
	if p.hidesManifest() {
		return fact, false
	}
	past, had := p.manifests.past(t, c.Start, func() []string {
		return slices.DeleteFunc(p.manifests.known(func(f manifest.Format) bool { return f.Runner == c.Runner }),
			func(name string) bool { return !p.reaches(c, name) })
	}, func(m *manifest.Manifest) bool { return m.Defines(script) })
	if had != "" {
		fact.Manifest = had
	}
	c.Placeholder = references.IsPlaceholder(script)
	fact.Mention, fact.Past, fact.Certain = t.mention(c.Reference), past, fact.Certain && fact.Manifest != ""
	fact.Near, fact.InSentence = nearName(script, slices.Compact(slices.Sorted(slices.Values(defined)))), t.inSentence(c.Reference)
	fact.Shown = strings.Contains(t.Text, `"`+script+`":`) || c.Runner != manifest.Package && strings.Contains(t.Text, "\n"+script+":")
	return fact, had != "" || !elsewhere
}

// hidesManifest says whether a sparse checkout keeps some manifest off the disk.
func (p *project) hidesManifest() bool {
	for _, names := range p.index().hidden {
		if slices.ContainsFunc(names, func(name string) bool { _, ok := manifest.FormatOf(name); return ok && !p.has(name) }) {
			return true
		}
	}
	return false
}

func hasDependency(m *manifest.Manifest, name string) bool {
	_, ok := m.Dependencies[name]
	return ok
}
