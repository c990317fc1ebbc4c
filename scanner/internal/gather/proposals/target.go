package proposals

import (
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/proposal"
)

// locate sets the target's file, or says why it cannot.
func (t *trial) locate() (why string) {
	written := t.change.Target
	switch rest, inGemini := proposal.InGeminiFolder(written); {
	case inGemini:
		t.file = filepath.Join(t.Gemini, rest)
	case strings.HasPrefix(written, "~/"):
		t.file = filepath.Join(t.Home, strings.TrimPrefix(written, "~/"))
	case proposal.IsRooted(written):
		t.file = t.onThisMachine(written)
	case t.workspace != "":
		t.file = filepath.Join(t.workspace, written)
	default:
		return "the folder that its conversation ran in is not known"
	}
	if !filepath.IsAbs(t.file) {
		return "it is on another machine"
	}
	if t.workspace != "" {
		t.workspace = t.Source.Resolved(t.workspace)
	}
	if t.file = t.withRealTop(t.file); !t.isGlobal() {
		return t.locateProject()
	}
	if t.workspace != "" && !t.Source.IsFolder(t.workspace) {
		t.workspace = ""
	}
	return ""
}

// onThisMachine reads another machine's path to the workspace, which it knows by the folder's name,
// or by an agent's folder in it where the proposal lies in the repository.
func (t *trial) onThisMachine(written string) string {
	if rest, ok := proposal.InSomeProject(written); ok && t.belongsToRepository(t.doc) && !strings.Contains(written, "/"+filepath.Base(t.workspace)+"/") &&
		!t.Source.IsFolder(filepath.FromSlash(strings.TrimSuffix(written, rest))) {
		return filepath.Join(t.workspace, rest)
	}
	top, rest, named := strings.Cut(written, "/"+filepath.Base(t.workspace)+"/")
	if t.workspace == "" || !named || filepath.IsAbs(top) && t.Source.IsFolder(filepath.Join(top, filepath.Base(t.workspace))) {
		return filepath.FromSlash(written)
	}
	return filepath.Join(t.workspace, rest)
}

// withRealTop resolves the links above a project or the home, such as /var on macOS.
// Those inside stay, since agents go by the names that they find there.
func (t *trial) withRealTop(file string) string {
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if top := t.Source.Resolved(dir); slices.Contains([]string{t.workspace, t.Root, t.Home}, top) {
			return filepath.Join(top, file[len(dir):])
		}
	}
	return file
}

// locateProject makes the workspace one that holds the file.
func (t *trial) locateProject() (why string) {
	root, inRepository := t.Source.RepoRoot(filepath.Dir(t.file))
	switch {
	case t.workspace != "" && memory.IsBelow(t.workspace, t.file):
	case t.belongsToRepository(t.doc) && (!t.Plan.Review || !t.Plan.Covers(facts.ScopeHistory)):
		return "it is outside the repository" // a stranger's file must not steer the scan elsewhere
	case memory.IsBelow(t.Root, t.file):
		t.workspace = t.Root
	case inRepository:
		t.workspace = root
	default:
		return "it is in no project on this machine"
	}
	if !t.Source.IsFolder(t.workspace) {
		return "its project's folder is gone"
	}
	return ""
}

// isGlobal says whether the file is in an agent's folder of the home. A project can be there too.
func (t *trial) isGlobal() bool {
	isProject := t.workspace != "" && !t.IsTooWide(t.workspace)
	if isProject && memory.IsBelow(t.workspace, t.file) {
		return false
	}
	name, inHome := memory.Below(t.Home, t.file)
	return memory.IsBelow(t.Gemini, t.file) || inHome && strings.HasPrefix(name, ".")
}

// nameOf names a file as the reports of this scan do, whichever project it is in.
func (t *trial) nameOf(file string) string {
	if name, ok := t.InRepo(file); ok && !memory.IsBelow(t.Root, t.Home) {
		return name
	}
	return t.InHome(file)
}

// pathOf names a document of the trial, whose own path may start at another project.
func (t *trial) pathOf(doc *memory.Document) string {
	if doc.Scope != facts.ScopeWorkspace {
		return doc.Path
	}
	return t.nameOf(doc.Disk)
}
