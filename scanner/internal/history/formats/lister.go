package formats

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agy-audit/scanner/internal/history"
)

// lister adds one agent's conversations to a catalog.
type lister struct {
	*history.Catalog
	Options
	ctx   context.Context
	agent *history.Agent
	// home is the agent's own folder.
	home   string
	reader *history.Reader
	// refused holds the paths that are there, or may be, and could not be listed.
	refused map[string]bool
	// taken holds the files and folders that have been looked at.
	taken map[string]bool
}

// chooser returns a file's format, given its path in a folder with "/". Nil leaves the file out.
type chooser func(name string) history.Format

func always(f history.Format) chooser { return func(string) history.Format { return f } }

func (l *lister) find(store, id string) *history.Conversation {
	for _, c := range l.Find(l.agent.ID, id) {
		if c.Store == store {
			return c
		}
	}
	return nil
}

// conversation returns the one with an ID in a store, adding it if it is new.
func (l *lister) conversation(store, id string) *history.Conversation {
	c := l.find(store, id)
	if c == nil {
		c = &history.Conversation{Agent: l.agent, ID: id, Store: store}
		l.Add(c)
	}
	return c
}

// indexed returns the conversations that an index means by an ID: the one in its
// own store, or else those in the others, or else a new one that has no files.
func (l *lister) indexed(index *history.File, id string) []*history.Conversation {
	store := index.Conversation.Store
	if c := l.find(store, id); c != nil {
		return []*history.Conversation{c}
	}
	if elsewhere := l.Find(l.agent.ID, id); len(elsewhere) > 0 || id == "" {
		return elsewhere
	}
	c := l.conversation(store, id)
	c.Index = index.Path
	return []*history.Conversation{c}
}

// scannedFolder returns the scanned folder or its root, if an agent would call it by this name.
// Such a name cannot be turned back into a folder, but it can be compared.
func (l *lister) scannedFolder(name string, nameOf func(folder string) string) string {
	for _, folder := range []string{l.Places.Root, l.Places.Start} {
		if nameOf(folder) == name {
			return folder
		}
	}
	return ""
}

// sawWorkspace notes a folder that an index names, for the conversation with an ID if there is one.
func (l *lister) sawWorkspace(id, location string) {
	if folder := history.ParseWorkspace(location); folder != "" {
		l.AddProject(folder)
		for _, c := range l.Find(l.agent.ID, id) {
			c.GuessWorkspaces(folder)
		}
	}
}

func adopt(c *history.Conversation, f *history.File) {
	f.Conversation = c
	c.Files = append(c.Files, f)
	c.Bytes += f.Size
}

// addFile gives the file at path, if there is one, to the conversation with an ID.
func (l *lister) addFile(store, id, path string, format history.Format) *history.File {
	f := l.file(path, format)
	if f != nil {
		c := l.conversation(store, id)
		adopt(c, f)
		c.Parts = append(c.Parts, path)
	}
	return f
}

// addRecord is addFile for a file that the agent resumes from. The first one added is read first.
func (l *lister) addRecord(store, id, path string, format history.Format) *history.File {
	f := l.addFile(store, id, path, format)
	if f != nil && f.Conversation.Record == nil {
		c := f.Conversation
		c.Record, c.Files = f, append([]*history.File{f}, c.Files[:len(c.Files)-1]...)
	}
	return f
}

// addFolder gives the files in a folder to the conversation with an ID. An empty folder makes no new conversation.
func (l *lister) addFolder(store, id, dir string, choose chooser) *history.Conversation {
	files, measured := l.walk(dir, choose)
	if len(files) == 0 && measured == 0 && l.find(store, id) == nil {
		return nil
	}
	c := l.conversation(store, id)
	for _, f := range files {
		adopt(c, f)
	}
	c.Bytes += measured
	c.Parts = append(c.Parts, dir)
	return c
}

// addSessionFolder gives a folder to the conversation that it is named after, in any store.
// If there is none, a folder with a UUID for a name is what is left of one.
func (l *lister) addSessionFolder(store, dir string, choose chooser) {
	id := filepath.Base(dir)
	switch owners := l.Find(l.agent.ID, id); {
	case !isDir(dir):
		l.share(store, dir, choose(id))
	case len(owners) > 0:
		l.addFolder(owners[0].Store, id, dir, choose)
	case uuidPattern().MatchString(id):
		l.addFolder(store, id, dir, choose)
	default:
		l.shareFolder(store, dir, choose)
	}
}

// addNamed gives each entry of a folder to the conversation whose ID is in its name, and shares the others.
func (l *lister) addNamed(store, dir string, choose chooser, workspaces ...string) {
	for _, path := range l.untaken(dir) {
		owners := l.Find(l.agent.ID, uuidInName().FindString(filepath.Base(path)))
		switch info, err := os.Lstat(path); {
		case err == nil && info.Mode()&fs.ModeSymlink != 0 && leadsInto(path, dir):
		case isDir(path) && len(owners) > 0:
			l.addFolder(owners[0].Store, owners[0].ID, path, choose)
		case isDir(path):
			l.shareFolder(store, path, choose, workspaces...)
		case len(owners) > 0:
			l.addFile(owners[0].Store, owners[0].ID, path, choose(filepath.Base(path)))
		default:
			if f, _ := l.share(store, path, choose(filepath.Base(path))); f != nil {
				f.Conversation.SetWorkspaces(workspaces...)
			}
		}
	}
}

// noteLocks marks as in use each conversation that has a file ID.lock in a folder. Such a lock
// names no process and outlasts a crash, so it counts only for a day after the last sign of life.
func (l *lister) noteLocks(store, dir string) {
	for _, lock := range l.matching(dir, "*.lock") {
		info, err := os.Lstat(lock)
		if c := l.find(store, strings.TrimSuffix(filepath.Base(lock), ".lock")); c != nil && err == nil {
			c.InUse = l.Now.Sub(history.Latest(info.ModTime(), c.Modified())) < 24*time.Hour
		}
	}
}

// share adds a file that belongs to no one conversation, and returns it if it may be read.
func (l *lister) share(store, path string, format history.Format) (*history.File, bool) {
	f := l.file(path, format)
	if f == nil {
		return nil, false
	}
	l.shareFile(store, f)
	return f, !f.Skip
}

func (l *lister) shareFile(store string, f *history.File) {
	owner := &history.Conversation{Agent: l.agent, Store: store}
	adopt(owner, f)
	l.Shared = append(l.Shared, owner)
}

// shareFolder shares each file in a folder, as of the given workspace if that is known.
func (l *lister) shareFolder(store, dir string, choose chooser, workspaces ...string) {
	files, _ := l.walk(dir, choose)
	for _, f := range files {
		l.shareFile(store, f)
		f.Conversation.SetWorkspaces(workspaces...)
	}
}
