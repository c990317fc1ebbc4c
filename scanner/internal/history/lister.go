package history

import (
	"bufio"
	"path/filepath"

	"agy-audit/scanner/internal/history/sqlite"
)

// lister adds one agent's conversations to a catalog.
type lister struct {
	*Catalog
	Options
	agent  *Agent
	reader *Reader
	// refused holds the paths that are there, or may be, and could not be listed.
	refused map[string]bool
}

// chooser returns a file's format, given its path in a folder with "/". Nil leaves the file out.
type chooser func(name string) format

func always(f format) chooser { return func(string) format { return f } }

func (l *lister) find(store, id string) *Conversation {
	for _, c := range l.Find(l.agent.ID, id) {
		if c.store == store {
			return c
		}
	}
	return nil
}

// conversation returns the one with an ID in a store, adding it if it is new.
func (l *lister) conversation(store, id string) *Conversation {
	c := l.find(store, id)
	if c == nil {
		c = &Conversation{Agent: l.agent, ID: id, store: store}
		l.Conversations = append(l.Conversations, c)
		l.byID[c.identity()] = append(l.byID[c.identity()], c)
	}
	return c
}

// indexed returns the conversations that an index means by an ID: the one in its
// own store, or else those in the others, or else a new one that has no files.
func (l *lister) indexed(index *File, id string) []*Conversation {
	store := index.Conversation.store
	if c := l.find(store, id); c != nil {
		return []*Conversation{c}
	}
	if elsewhere := l.Find(l.agent.ID, id); len(elsewhere) > 0 || id == "" {
		return elsewhere
	}
	c := l.conversation(store, id)
	c.index = index.Path
	return []*Conversation{c}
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
	if folder := workspace(location); folder != "" {
		l.projects[folder] = true
		for _, c := range l.Find(l.agent.ID, id) {
			c.guessWorkspaces(folder)
		}
	}
}

func (c *Conversation) adopt(f *File) {
	f.Conversation = c
	c.Files = append(c.Files, f)
	c.Bytes += f.Size
}

// addFile gives the file at path, if there is one, to the conversation with an ID.
func (l *lister) addFile(store, id, path string, format format) *File {
	f := l.file(path, format)
	if f != nil {
		c := l.conversation(store, id)
		c.adopt(f)
		c.parts = append(c.parts, path)
	}
	return f
}

// addRecord is addFile for a file that the agent resumes from. The first one added is read first.
func (l *lister) addRecord(store, id, path string, format format) *File {
	f := l.addFile(store, id, path, format)
	if f != nil && f.Conversation.record == nil {
		c := f.Conversation
		c.record, c.Files = f, append([]*File{f}, c.Files[:len(c.Files)-1]...)
	}
	return f
}

// addFolder gives the files in a folder, if it has any, to the conversation with an ID.
func (l *lister) addFolder(store, id, dir string, choose chooser) *Conversation {
	files, measured := l.walk(dir, choose)
	if len(files) == 0 && measured == 0 {
		return l.find(store, id)
	}
	c := l.conversation(store, id)
	for _, f := range files {
		c.adopt(f)
	}
	c.Bytes += measured
	c.parts = append(c.parts, dir)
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
		l.addFolder(owners[0].store, id, dir, choose)
	case uuidPattern.MatchString(id):
		l.addFolder(store, id, dir, choose)
	default:
		l.shareFolder(store, dir, choose)
	}
}

// share adds a file that belongs to no one conversation, and returns it if it may be read.
func (l *lister) share(store, path string, format format) (*File, bool) {
	f := l.file(path, format)
	if f == nil {
		return nil, false
	}
	l.shareFile(store, f)
	return f, !f.Skip
}

func (l *lister) shareFile(store string, f *File) {
	owner := &Conversation{Agent: l.agent, store: store}
	owner.adopt(f)
	l.Shared = append(l.Shared, owner)
}

// shareFolder shares each file in a folder, as of the given workspace if that is known.
func (l *lister) shareFolder(store, dir string, choose chooser, workspaces ...string) {
	files, _ := l.walk(dir, choose)
	for _, f := range files {
		l.shareFile(store, f)
		f.Conversation.setWorkspaces(workspaces...)
	}
}

// The helpers below read indexes. They drop errors, because each index is also
// scanned for its text, and that is when a fault in it becomes a gap.

func (l *lister) content(f *File) []byte {
	if f == nil || f.Skip {
		return nil
	}
	content, _, _ := l.reader.readStart(f, largestDocument)
	return content
}

func (l *lister) eachLine(f *File, visit func(record []byte)) {
	_ = l.reader.withText(f, func(input *bufio.Reader) error {
		return l.reader.scanLines(f, input, dialect{note: func(record []byte) bool { visit(record); return true }})
	})
}

func (l *lister) query(f *File, read func(*sqlite.DB) error) {
	if f.Size > largestPeekCopy {
		_ = sqlite.Peek(l.reader.ctx, f.Path, read)
		return
	}
	_ = sqlite.View(l.reader.ctx, f.Path, read)
}

// notePromptLog learns workspaces from a prompt history, which also names those of deleted conversations.
func (l *lister) notePromptLog(f *File, log promptLog) {
	l.eachLine(f, func(record []byte) {
		place := log.place(record)
		l.sawWorkspace(place.ConversationID, place.Workspace)
	})
}
