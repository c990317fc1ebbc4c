// Package audit is the engine behind the commands: it decides whom to trust, scans, judges and triages.
// It knows no flag set and prints nothing.
package audit

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/policies"
	"agy-audit/scanner"
)

// Host is what the engine needs of the program around it. Only Now is required.
type Host struct {
	Now func() time.Time
	// Warn gets each distinct warning once.
	Warn func(message string)
	// Progress is called as a scan starts. update, unless nil, hears how many bytes
	// of conversations have been read, and end is called when the scan is over.
	Progress func() (update func(done, total int64), end func())
}

// Engine is built once in a process, and keeps what its audits share: a scanner
// session and the user's compiled policies. It is safe for concurrent use.
type Engine struct {
	host    Host
	session *scanner.Session
	// warned holds the warnings that have been given.
	warned sync.Map
	// userCatalogs holds a func() (*policies.Catalog, error) for each list of folders.
	userCatalogs sync.Map
}

// New returns an engine that has read and compiled nothing yet. Close it after the last audit.
func New(host Host) *Engine { return &Engine{host: host, session: scanner.NewSession()} }

// Close ends the processes that the audits started.
func (e *Engine) Close() { e.session.Close() }

// Open resolves the settings for a folder, or for a file to judge alone.
func (e *Engine) Open(path string, request config.Request) (*Target, error) {
	root, err := scanner.Root(path)
	if err != nil {
		return nil, err
	}
	return e.open(root, path, request)
}

// OpenFiles is Open for several files of one project, beside which there may be some of the home folder.
func (e *Engine) OpenFiles(paths []string, request config.Request) (*Target, error) {
	first, firstRank := 0, math.MaxInt
	for i, path := range paths {
		root, err := scanner.Root(path)
		if err != nil {
			return nil, err
		}
		rank := len(root) // Outside git, the widest folder is the project.
		if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
			rank = -rank // The home may be a repository too, around the project.
		}
		if rank < firstRank {
			first, firstRank = i, rank
		}
	}
	t, err := e.Open(paths[first], request)
	if err == nil {
		t.Options.Further = slices.Delete(slices.Clone(paths), first, first+1)
	}
	return t, err
}

// OpenDraft is Open for a file as it would be with this content. It need not exist, nor its folder.
func (e *Engine) OpenDraft(path string, content []byte, request config.Request) (*Target, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	root, err := scanner.RootOfDraft(path)
	if err != nil {
		return nil, err
	}
	t, err := e.open(root, path, request)
	if err != nil {
		return nil, err
	}
	t.Options.Drafts = map[string][]byte{path: append([]byte{}, content...)} // nil would delete the file
	return t, nil
}

func (e *Engine) open(root, path string, request config.Request) (*Target, error) {
	settings, err := config.Load(root, request)
	if err != nil {
		return nil, err
	}
	if request.Committed == nil { // what was wrong with a commit's settings is past mending
		e.warn(settings.Warnings...)
	}
	t := &Target{Root: root, Settings: settings, Options: settings.Scanner, engine: e, request: request}
	t.Options.Path, t.Options.Now = path, e.host.Now()
	t.policySet = sync.OnceValues(func() (*policySet, error) { return e.loadPolicies(root, settings) })
	return t, nil
}

func (e *Engine) warn(messages ...string) {
	for _, message := range messages {
		if _, given := e.warned.LoadOrStore(message, true); !given && e.host.Warn != nil {
			e.host.Warn(message)
		}
	}
}

// userCatalog loads policies from outside the repository once, however many workspaces they judge.
func (e *Engine) userCatalog(dirs []config.Path, builtin *policies.Catalog) (*policies.Catalog, error) {
	load := sync.OnceValues(func() (*policies.Catalog, error) { return loadCatalog("", dirs, builtin) })
	first, _ := e.userCatalogs.LoadOrStore(fmt.Sprintf("%#v", dirs), load)
	return first.(func() (*policies.Catalog, error))()
}
