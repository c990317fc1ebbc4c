package git

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Entry is a file or folder in a commit.
type Entry struct {
	Path, ID string
	// Mode has only type bits: fs.ModeDir, fs.ModeSymlink, fs.ModeIrregular for a submodule, or none.
	Mode fs.FileMode
}

var entryModes = map[string]fs.FileMode{"40000": fs.ModeDir, "040000": fs.ModeDir, "120000": fs.ModeSymlink, "160000": fs.ModeIrregular}

// Blob is Content as bytes.
func (r *Repository) Blob(id string, limit int) ([]byte, error) {
	content, err := r.Content(id, limit)
	if err != nil {
		return nil, err
	}
	return []byte(content), nil
}

// Content returns a file as it is stored, so no filter runs. Over limit bytes, it gives ErrTooLarge.
func (r *Repository) Content(id string, limit int) (string, error) {
	if content, ok := r.kept.get(id); ok && len(content) <= limit {
		return content, nil
	}
	content, size, err := r.object(id, limit)
	if err == nil && size > limit {
		return "", ErrTooLarge
	}
	return content, err
}

// Contents is Content for many files, in their order. It asks for several in one exchange, which spares git and us
// a wait for each, and git unpacks the next ones while the caller works.
func (r *Repository) Contents(ids []string, limit int) iter.Seq2[string, error] {
	const atOnce = 16
	return func(yield func(string, error) bool) {
		batches, stop := make(chan map[string]string), make(chan struct{})
		defer close(stop)
		go func() {
			for some := range slices.Chunk(ids, atOnce) {
				select {
				case batches <- r.readBatch(some, limit):
				case <-stop:
					return
				}
			}
		}()
		for some := range slices.Chunk(ids, atOnce) {
			batch := <-batches
			for _, id := range some {
				var err error
				content, ok := batch[id]
				if !ok {
					content, err = r.Content(id, limit) // It is kept, or this says what is wrong.
				}
				if !yield(content, err) {
					return
				}
			}
		}
	}
}

// readBatch returns, by ID, the files that one exchange gives. It does not ask for those that are kept.
func (r *Repository) readBatch(ids []string, limit int) map[string]string {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { _, ok := r.kept.get(id); return ok })
	if len(ids) == 0 || r.present.Load() != nil {
		return nil
	}
	contents := map[string]string{}
	_ = r.objects.ask(r.ctx, r.root, strings.Join(ids, "\n"), func(batch *bufio.Reader) error {
		for _, id := range ids {
			content, size, err := readObject(batch, limit)
			if err != nil {
				return err
			}
			if size <= limit {
				contents[id] = content
				r.kept.put(id, content)
			}
		}
		return nil
	})
	return contents
}

// Size returns the length of a file.
func (r *Repository) Size(id string) (int, error) {
	_, size, err := r.object(id, 0)
	return size, err
}

func (r *Repository) object(id string, limit int) (content string, size int, err error) {
	present := r.present.Load()
	if present != nil && !(*present)[id] {
		return "", 0, ErrPartial
	}
	err = r.objects.ask(r.ctx, r.root, id, func(batch *bufio.Reader) (err error) {
		content, size, err = readObject(batch, limit)
		return err
	})
	if err == nil {
		if size <= limit {
			r.kept.put(id, content)
		}
		return content, size, nil
	}
	if present == nil && r.partial() {
		r.listPresent()
	}
	return "", 0, r.lost(fmt.Errorf("object %s cannot be read", id))
}

// readObject reads one answer of "cat-file --batch". It skips the content of an object over the limit.
func readObject(batch *bufio.Reader, limit int) (content string, size int, err error) {
	header, err := batch.ReadString('\n')
	if err != nil {
		return "", 0, err
	}
	if size, err = strconv.Atoi(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:])); err != nil || size < 0 {
		return "", 0, errFormat
	}
	if size > limit {
		_, err = batch.Discard(size + 1)
		return "", size, err
	}
	var text strings.Builder // Most callers want a string, and a second copy would double the memory that a search touches.
	for text.Grow(size); text.Len() < size; {
		part, err := batch.Peek(min(size-text.Len(), batch.Size()))
		if err != nil {
			return "", 0, err
		}
		text.Write(part)
		_, _ = batch.Discard(len(part))
	}
	_, err = batch.Discard(1)
	return text.String(), size, err
}

// listPresent keeps us from asking for absent objects again: in a partial clone, git ends at each.
func (r *Repository) listPresent() {
	present := map[string]bool{}
	out, _ := r.run("", "cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)") // What is not listed counts as absent.
	for id := range strings.FieldsSeq(out) {
		present[id] = true
	}
	r.present.Store(&present)
}

// Lookup returns the ID of the file or folder at a path in a commit, or "" if there is none.
func (r *Repository) Lookup(commit, name string) (string, error) {
	entry := Entry{ID: commit, Mode: fs.ModeDir}
	for part := range strings.SplitSeq(name, "/") {
		if !entry.Mode.IsDir() {
			return "", nil
		}
		entries, err := r.folder(entry.ID)
		if err != nil {
			return "", err
		}
		entry = entries[part]
	}
	return entry.ID, nil
}

// Tree lists all files and folders of a commit. A folder comes before what it holds.
func (r *Repository) Tree(commit string) ([]Entry, error) {
	all := []Entry{{ID: commit, Mode: fs.ModeDir}}
	for i := 0; i < len(all); i++ { // the list grows
		if !all[i].Mode.IsDir() {
			continue
		}
		entries, err := r.folder(all[i].ID)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			all = append(all, Entry{path.Join(all[i].Path, name), entries[name].ID, entries[name].Mode})
		}
	}
	return all[1:], nil
}

// folder returns the entries of a tree, or of a commit's top folder, by name.
func (r *Repository) folder(id string) (map[string]Entry, error) {
	if entries, ok := r.folders.Load(id); ok {
		return entries.(map[string]Entry), nil
	}
	const largest = 256 << 20
	content, err := r.Blob(id, largest)
	if err != nil {
		return nil, err
	}
	var entries map[string]Entry
	if rest, isCommit := bytes.CutPrefix(content, []byte("tree ")); !isCommit { // A tree starts with a digit.
		entries = parseTree(content, len(id)/2)
	} else if entries, err = r.folder(string(rest[:min(len(id), len(rest))])); err != nil {
		return nil, err
	}
	r.folders.Store(id, entries)
	return entries, nil
}

// parseTree reads, for each entry, a mode, a space, a name, a NUL and a binary ID.
// It leaves out the names that git would refuse to check out, such as "..".
func parseTree(content []byte, idSize int) map[string]Entry {
	entries := map[string]Entry{}
	for {
		about, rest, ok := bytes.Cut(content, []byte{0})
		if !ok || len(rest) < idSize {
			return entries
		}
		mode, name, _ := strings.Cut(string(about), " ")
		if name != "" && name != "." && name != ".." && !strings.Contains(name, "/") {
			entries[name] = Entry{name, hex.EncodeToString(rest[:idSize]), entryModes[mode]}
		}
		content = rest[idSize:]
	}
}
