package memory

import (
	"bytes"
	"crypto/sha256"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/internal/textfile"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/registry"
	"agy-audit/scanner/internal/secrets"
)

// MaxBytes is the most that is read of one memory file with its includes.
const MaxBytes = 4 << 20

const causeBinary = "binary"

// TooLarge is the problem of a file that exceeds MaxBytes.
func TooLarge(subject string) *facts.Problem {
	return &facts.Problem{Cause: "too-large", Detail: subject + " larger than 4 MiB"}
}

func unreadable(err error) *facts.Problem {
	return &facts.Problem{Cause: "unreadable", Detail: "the system says: " + textfile.Cause(err).Error()}
}

// fill gives a new document its size, age and text, or its problem.
func (s *Store) fill(doc *Document, info fs.FileInfo) {
	if info != nil && info.Mode().IsRegular() {
		doc.Bytes = int(info.Size())
		doc.AgeDays = max(0, int(s.plan.Now.Sub(info.ModTime()).Hours()/24))
	}
	switch {
	case doc.Problem != nil:
	case !info.Mode().IsRegular():
		doc.Problem = &facts.Problem{Cause: "not-regular", Detail: "it is not a regular file"}
	case doc.Scope != facts.ScopeWorkspace && registry.IsSignInFile(filepath.Base(doc.Disk)):
		doc.Problem = &facts.Problem{Cause: "sign-in", Detail: "it is an agent's sign-in file, which is never opened"}
	case doc.Bytes > MaxBytes:
		doc.Problem = TooLarge("it is")
	default:
		data, err := s.Source.readInto(&s.buffer, doc.Disk)
		if err != nil {
			doc.Problem = unreadable(err)
			return
		}
		s.decode(doc, data)
	}
}

// decode gives a document the text of its bytes. The work is done once in a session.
func (s *Store) decode(doc *Document, data []byte) {
	type masking struct {
		masker *secrets.Masker
		path   string
	}
	key := masking{s.masker, doc.Path}
	if doc.Scope == facts.ScopeHistory {
		key.path = "" // only in a file that a person keeps may a marker or a path excuse a secret
	}
	digest := sha256.Sum256(data)
	raw := &Document{File: facts.File{Text: string(digest[:])}, derived: s.derived} // so the session keeps no unmasked text
	content := Derive(raw, key, func() *Document { return parse(data, key.masker, key.path) })
	if content == nil {
		doc.Problem = &facts.Problem{Cause: causeBinary, Detail: "it is binary, not text"}
		return
	}
	doc.Text, doc.Masked, doc.Digest, doc.CRLF = content.Text, content.Masked, digest, content.CRLF
	doc.Frontmatter, doc.BodyStart, doc.BodyLine = cloneFrontmatter(*content.Frontmatter), content.BodyStart, content.BodyLine
}

// parse returns the parts of a document that follow from its bytes, or nil if they are not text.
func parse(data []byte, masker *secrets.Masker, path string) *Document {
	decoded, err := textfile.Decode(data)
	if err != nil {
		return nil
	}
	text := strings.ReplaceAll(decoded, "\r\n", "\n")
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	doc := &Document{Masked: masker.Mask(path, text), CRLF: strings.Count(decoded, "\r\n")*2 > strings.Count(decoded, "\n")}
	doc.Text = doc.Masked.Text
	doc.Frontmatter, doc.BodyStart = markdown.ParseFrontmatter(doc.Text)
	if kind := encodingQuirk(data); kind != "" {
		doc.Frontmatter.Quirks = slices.Insert(doc.Frontmatter.Quirks, 0, facts.Quirk{Kind: kind, Line: 1})
	}
	doc.BodyLine = 1 + strings.Count(doc.Text[:doc.BodyStart], "\n")
	return doc
}

// cloneFrontmatter gives each scan its own, since the facts are masked in place and belong to the caller.
func cloneFrontmatter(header facts.Frontmatter) *facts.Frontmatter {
	header.Fields, _ = cloneValue(header.Fields).(map[string]any)
	header.Keys, header.Quirks = slices.Clone(header.Keys), slices.Clone(header.Quirks)
	if header.Error != nil {
		header.Error = new(*header.Error)
	}
	return &header
}

func cloneValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		clone := maps.Clone(value)
		for key, item := range value {
			clone[key] = cloneValue(item)
		}
		return clone
	case []any:
		clone := slices.Clone(value)
		for i, item := range value {
			clone[i] = cloneValue(item)
		}
		return clone
	}
	return value
}

func encodingQuirk(data []byte) string {
	switch {
	case bytes.HasPrefix(data, []byte("\xEF\xBB\xBF")):
		return "bom"
	case bytes.HasPrefix(data, []byte("\xFF\xFE")), bytes.HasPrefix(data, []byte("\xFE\xFF")):
		return "utf-16"
	}
	return ""
}
