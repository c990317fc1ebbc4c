package agents

import (
	"path/filepath"
	"runtime"
	"strings"
	"unicode/utf16"

	"agy-audit/scanner/internal/memory"
)

// longestSlug is the length at which Claude Code cuts a slug and adds a hash.
const longestSlug = 200

// slugOf is the name under which Claude Code files a project: each UTF-16 unit
// that is no ASCII letter or digit becomes a hyphen.
func slugOf(path string) string {
	var slug strings.Builder
	for _, r := range path {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			slug.WriteRune(r)
		} else {
			slug.WriteString(strings.Repeat("-", utf16.RuneLen(r)))
		}
	}
	return slug.String()
}

// projectWithSlug finds the project that a slug stands for, or "" if none or several do.
// root is the scanned project, which wins.
func projectWithSlug(source memory.Source, slug, root string) string {
	top := string(filepath.Separator)
	if drive, rest, found := strings.Cut(slug, "--"); runtime.GOOS == "windows" && found && len(drive) == 1 {
		drive = strings.ToUpper(drive)
		top, slug = drive+`:\`, drive+"--"+rest
	}
	for _, own := range []string{slugOf(root), slugOf(source.MainWorktree(root))} {
		if own == slug || len(own) > longestSlug && strings.HasPrefix(slug, own[:longestSlug]) {
			return root
		}
	}
	if found := foldersWithSlug(source, top, slug); len(found) == 1 {
		return found[0]
	}
	return ""
}

// foldersWithSlug searches the disk, since a slug cannot be read backwards and the
// conversations that name its folder are deleted long before its memory is.
func foldersWithSlug(source memory.Source, dir, slug string) (found []string) {
	entries, _ := source.ReadDir(dir) // what cannot be listed holds no project that we could check
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch own := slugOf(path); {
		case !entry.IsDir():
		case own == slug:
			found = append(found, path)
		case strings.HasPrefix(slug, own+"-"):
			found = append(found, foldersWithSlug(source, path, slug)...)
		}
	}
	return found
}
