package staleness

import (
	"bytes"
	"context"
	"encoding/hex"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
)

// objects reads committed files and folders as they are stored, so no filter runs.
type objects struct {
	ctx   context.Context
	root  string
	batch *process
	// present lists the objects of a partial clone, once one has turned out to be absent.
	present map[string]bool
	trees   map[string]map[string]string
}

// incomplete says whether some object that was asked for is not in this clone.
func (o *objects) incomplete() bool { return o.present != nil }

// read returns an object's type and content. Both are empty if it is absent or too large.
func (o *objects) read(id string) (kind string, content []byte) {
	if strings.Trim(id, "0") == "" || o.incomplete() && !o.present[id] {
		return "", nil
	}
	if o.batch == nil {
		o.batch = start(o.ctx, o.root, "cat-file", "--batch")
	}
	o.batch.ask(id)
	header, _ := o.batch.out.ReadString('\n')
	fields := strings.Fields(header)
	if len(fields) != 3 {
		o.listPresent()
		return "", nil
	}
	size, _ := strconv.Atoi(fields[2])
	if size > memory.MaxBytes && fields[1] == "blob" {
		_, _ = o.batch.out.Discard(size + 1)
		return "", nil
	}
	content = make([]byte, size+1)
	if _, err := io.ReadFull(o.batch.out, content); err != nil {
		return "", nil
	}
	return fields[1], content[:size]
}

// listPresent keeps us from asking for absent objects again: in a partial clone, git ends at the first.
func (o *objects) listPresent() {
	if o.incomplete() {
		return
	}
	o.batch.close()
	o.batch, o.present = nil, map[string]bool{}
	out, _ := git.Output(o.ctx, o.root, nil, "cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
	for id := range strings.FieldsSeq(string(out)) {
		o.present[id] = true
	}
}

// text returns a file's content with LF line ends, or "" if it is absent.
func (o *objects) text(id string) string {
	if kind, content := o.read(id); kind == "blob" {
		text, _, _ := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(content))
		return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	return ""
}

// at returns the ID of the file or folder at a path in a commit, or "".
func (o *objects) at(c *commit, name string) string {
	if c == nil {
		return ""
	}
	id := c.tree
	for part := range strings.SplitSeq(name, "/") {
		id = o.entries(id)[part]
	}
	return id
}

// entries parses a tree: for each entry a mode, a space, a name, a NUL and a binary ID.
func (o *objects) entries(id string) map[string]string {
	if entries, ok := o.trees[id]; ok {
		return entries
	}
	entries, idSize := map[string]string{}, len(id)/2
	for kind, rest := o.read(id); kind == "tree"; {
		entry, after, ok := bytes.Cut(rest, []byte{0})
		if !ok || len(after) < idSize {
			break
		}
		_, name, _ := strings.Cut(string(entry), " ")
		entries[name], rest = hex.EncodeToString(after[:idSize]), after[idSize:]
	}
	o.trees[id] = entries
	return entries
}
