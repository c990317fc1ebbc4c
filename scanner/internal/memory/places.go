// Package memory finds, reads and names the files that agents remember.
package memory

import (
	"path/filepath"
	"strings"
)

// Places are the folders of one scan. All are absolute, and Root and Start hold no links.
type Places struct {
	// Source is where the files of all these folders are read.
	Source Source
	// Root is the repository's root, or the scanned folder outside a repository.
	Root string
	// Start is the folder in which the agent is taken to start.
	Start  string
	Home   string
	Gemini string
	// Getenv answers nothing when the home was given explicitly.
	Getenv func(string) string
	// Machine is true when the home is the user's own, so that machine-wide files apply too.
	Machine bool
}

// Dir returns the folder that an environment variable names, or else a folder in the home.
func (p Places) Dir(variable string, inHome ...string) string {
	if dir := p.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return filepath.Join(p.Home, filepath.Join(inHome...))
}

// InRepo names a path as the reports do, and says whether it is in the repository.
func (p Places) InRepo(path string) (name string, ok bool) {
	name, ok = Below(p.Root, path)
	if first, _, _ := strings.Cut(name, "/"); first == "~" || len(first) == 2 && first[1] == ':' {
		name = "./" + name // a folder called "~" or "c:" must not pass for the home or a drive
	}
	return name, ok
}

// InHome names a path of the user's stores as the reports do: from "~/" where it can.
func (p Places) InHome(path string) string {
	name, ok := Below(p.Home, path)
	switch {
	case !ok:
		return filepath.ToSlash(path)
	case name == ".":
		return "~"
	}
	return "~/" + name
}

// Below returns path relative to dir, with "/", if it is dir or lies under it.
func Below(dir, path string) (string, bool) {
	// This is asked of every file and project, and Rel is slow. Only Windows needs it, for case and drives.
	if dir, path = filepath.Clean(dir), filepath.Clean(path); filepath.Separator == '/' && len(dir) > 1 && dir[0] == '/' && dir != path {
		if rest, ok := strings.CutPrefix(path, dir); ok && rest[0] == '/' {
			return rest[1:], true
		}
		return "", false
	}
	rel, err := filepath.Rel(dir, path)
	if err != nil || !filepath.IsLocal(rel) {
		return "", false
	}
	return filepath.ToSlash(rel), true
}

// IsBelow says whether path is dir or lies under it.
func IsBelow(dir, path string) bool {
	_, ok := Below(dir, path)
	return ok
}

// IsTooWide says whether a folder is no project, even if git tracks it: a disk, or one that holds the home or
// the agent's store. Walking it would take minutes and find other people's files.
func (p Places) IsTooWide(dir string) bool {
	return dir == filepath.Dir(dir) || IsBelow(dir, p.Home) || IsBelow(dir, p.Gemini)
}

// ProjectName names a project from "~/", or else by its folder alone, so that
// a report does not depend on where a repository was checked out.
func (p Places) ProjectName(dir string) string {
	if IsBelow(p.Home, dir) {
		return p.InHome(dir)
	}
	return filepath.Base(dir)
}
