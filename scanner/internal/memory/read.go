package memory

import (
	"bytes"
	"crypto/sha256"
	"io/fs"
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
		data, err := s.Source.readAtMost(doc.Disk, info.Size())
		if err != nil {
			doc.Problem = unreadable(err)
			return
		}
		s.decode(doc, data)
	}
}

func (s *Store) decode(doc *Document, data []byte) {
	decoded, err := textfile.Decode(data)
	if err != nil {
		doc.Problem = &facts.Problem{Cause: causeBinary, Detail: "it is binary, not text"}
		return
	}
	doc.Digest = sha256.Sum256(data)
	doc.Text = strings.ReplaceAll(decoded, "\r\n", "\n")
	doc.CRLF = strings.Count(decoded, "\r\n")*2 > strings.Count(decoded, "\n")
	if !strings.Contains(doc.Text, "\n") {
		doc.Text = strings.ReplaceAll(doc.Text, "\r", "\n")
	}
	s.mask(doc)

	doc.Frontmatter, doc.BodyStart = markdown.ParseFrontmatter(doc.Text)
	if kind := encodingQuirk(data); kind != "" {
		doc.Frontmatter.Quirks = slices.Insert(doc.Frontmatter.Quirks, 0, facts.Quirk{Kind: kind, Line: 1})
	}
	doc.BodyLine = doc.Line(doc.BodyStart)
}

// mask overwrites the secrets in doc.Text. Only in a file that a person keeps may a marker or a path excuse one.
func (s *Store) mask(doc *Document) {
	type masking struct {
		masker *secrets.Masker
		path   string
	}
	key := masking{s.masker, doc.Path}
	if doc.Scope == facts.ScopeHistory {
		key.path = ""
	}
	doc.Masked = Derive(doc, key, func() *secrets.Masked { return key.masker.Mask(key.path, doc.Text) })
	doc.Text = doc.Masked.Text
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
