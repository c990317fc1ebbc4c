package fix

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// relinker keeps links working when their text goes from one file to another.
type relinker struct {
	from, to string
	// project, if set, is where a target is looked for that is not beside the old file.
	project string
	// follows says whether a link to a heading of the same file must now lead to the other one.
	follows func(anchor string) bool
}

func (r relinker) edits(links []facts.Link) (edits []finding.Edit) {
	for _, link := range links {
		if target := r.target(link.Target); target != link.Target {
			edits = append(edits, finding.Edit{Line: link.Line, Column: link.Column, Old: link.Target, New: target})
		}
	}
	return edits
}

// target leaves alone what names no file: an address, a mention, or a link that was broken already.
func (r relinker) target(written string) string {
	name, anchor, _ := strings.Cut(written, "#")
	if name == "" && r.follows != nil && r.follows(anchor) {
		return linkTo(r.from, r.to) + written
	}
	if name == "" || strings.ContainsAny(name[:1], `/\~`) || filepath.IsAbs(name) {
		return written
	}
	for _, base := range []string{filepath.Dir(r.from), r.project} {
		for _, spelling := range []string{name, unescaped(name)} {
			if _, err := os.Lstat(filepath.Join(base, spelling)); err != nil || base == "" {
				continue
			} else if base == filepath.Dir(r.to) {
				return written
			}
			// Only the way to the folder is new, so the rest stays as it was spelt.
			rest := strings.TrimPrefix(written, "./")
			for strings.HasPrefix(rest, "../") {
				base, rest = filepath.Dir(base), rest[len("../"):]
			}
			return strings.TrimPrefix(linkTo(base, r.to)+"/", "./") + rest
		}
	}
	return written
}

func unescaped(name string) string {
	name, _, _ = strings.Cut(name, "?")
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.NewReplacer(`\ `, " ", `\(`, "(", `\)`, ")").Replace(name)
}

// linkTo spells a path as a link in the given file.
func linkTo(path, file string) string {
	if rel, err := filepath.Rel(filepath.Dir(file), path); err == nil {
		path = rel
	}
	return strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29").Replace(filepath.ToSlash(path))
}

// anchorOf spells a heading as GitHub does in a link.
func anchorOf(title string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' {
			return '-'
		} else if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' {
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}
