package staleness

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/references"
)

// candidate is one way to read a path: as lead+rest, where lead stands for the folder base.
type candidate struct{ lead, base, rest string }

func (c candidate) target() string { return path.Join(c.base, c.rest) }

var (
	absolutePath = lazy.Regexp(`^(/|[A-Za-z]:/)`)
	homeFolder   = lazy.Regexp(`^(?:(?:/mnt)?/[a-z]|[A-Za-z]:)?/(?:Users|home)/([^/]+)/`)
	retiredWords = strings.Fields("archive archived archives attic backup backups deprecated legacy old testdata fixtures")
)

// isRetired says whether a path leads through a folder whose content is no longer, or never was, the project's live text.
func isRetired(name string) bool {
	for name != "" {
		name = strings.TrimLeft(name, "_.")
		end := strings.IndexAny(name, "_/")
		if end > 0 && slices.ContainsFunc(retiredWords, func(word string) bool { return len(word) == end && strings.EqualFold(word, name[:end]) }) {
			return true
		}
		_, name, _ = strings.Cut(name, "/")
	}
	return false
}

// isMachinePath says whether a path starts in a home folder, or is a file: link from a machine's root.
func isMachinePath(ref references.Reference) bool {
	return !ref.Alias && absolutePath().MatchString(ref.Path) && (homeFolder().MatchString(ref.Path) || ref.FileURL && ref.Path[0] != '/')
}

// candidates lists the readings of a path that stay in the project, likeliest first.
func (p *project) candidates(t *document, ref references.Reference) []candidate {
	name := strings.TrimSuffix(ref.Path, "/")
	var all []candidate
	switch {
	case strings.HasPrefix(name, "~"):
	case absolutePath().MatchString(name):
		all = p.absoluteCandidates(t, ref)
	case ref.Form == references.FormTree:
		// A tree may start with the names of the repository and of the folder around it.
		for range 3 {
			all = append(all, candidate{"", t.ownFolder(), name}, candidate{"", ".", name})
			first, rest, ok := strings.Cut(name, "/")
			second, _, _ := strings.Cut(rest, "/")
			if !ok || p.has(first) || p.has(path.Join(t.ownFolder(), first)) || p.present().endingIn(first+"/"+second) != nil {
				break
			}
			name = rest
		}
	case strings.HasPrefix(name, "../") && ref.Dir == "":
		all = []candidate{{"", t.folder, name}, {"", t.scope, name}}
	case strings.ContainsAny(ref.Dir, "~$<") || absolutePath().MatchString(ref.Dir):
	default:
		bases := []string{t.ownFolder(), t.scope, ".", t.folder}
		if ref.Form == references.FormLink {
			bases = []string{t.folder, t.scope, "."}
		}
		for _, base := range bases {
			all = append(all, candidate{"", path.Join(base, ref.Dir), name})
		}
	}
	return slices.DeleteFunc(slices.Compact(all), func(c candidate) bool { return !filepath.IsLocal(c.target()) })
}

// absoluteCandidates reads a path from the repository's root, or else as another machine's
// path to it: the checkout may have any name there, so each ending is tried.
func (p *project) absoluteCandidates(t *document, ref references.Reference) (all []candidate) {
	name := strings.TrimSuffix(ref.Path, "/")
	if rest, ok := memory.Below(p.root, filepath.FromSlash(name)); ok {
		return []candidate{{strings.TrimSuffix(name, rest), ".", rest}}
	}
	if t.name == "" {
		return nil
	}
	if !isMachinePath(ref) && !ref.FileURL {
		if name[0] == '/' && (references.HasExtension(name) || name != ref.Path && strings.Count(name, "/") > 1) { // Or else it is a route.
			return []candidate{{"/", ".", name[1:]}, {"/", t.scope, name[1:]}}
		}
		return nil
	}
	for i := len(homeFolder().FindString(name)); i < len(name); i++ {
		if name[i] == '/' && (strings.Contains(name[i+1:], "/") || path.Base(name[:i]) == filepath.Base(p.root)) {
			all = append(all, candidate{name[:i+1], ".", name[i+1:]})
		}
	}
	return all
}

// tail is the part of a path by which it is sought in any folder, or "" if it is not sought so.
func tail(ref references.Reference, candidates []candidate) string {
	last := candidates[len(candidates)-1]
	if last.lead != "" && last.lead != "/" || strings.HasPrefix(last.rest, "../") && ref.Form == references.FormLink {
		return ""
	}
	name := path.Clean(last.rest)
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	return name
}

// respell writes a new path as the old one was written, or gives "" if that cannot be done safely.
func respell(written string, ref references.Reference, old candidate, to string) string {
	rest, err := filepath.Rel(old.base, to)
	rest = filepath.ToSlash(rest)
	relative := ref.Form == references.FormLink || ref.Form == references.FormMention || ref.Dir != "" || strings.HasPrefix(old.rest, ".")
	switch {
	case err != nil || ref.Form == references.FormTree:
		return ""
	case strings.HasPrefix(rest, "../") && !relative:
		rest = to
	case strings.HasPrefix(old.rest, "./") && !strings.HasPrefix(rest, "../"):
		rest = "./" + rest
	}
	name := old.lead + rest + ref.Path[len(old.lead)+len(old.rest):]
	switch {
	case strings.ContainsAny(to, "`\"'\\<>|;&#\n"):
		return ""
	case ref.Form == references.FormLink && (strings.ContainsAny(name, " ()") || strings.Contains(written, "%")):
		name = (&url.URL{Path: name}).EscapedPath()
	case ref.Form != references.FormCode && strings.ContainsAny(name, " ()$"):
		return ""
	case strings.Contains(written, `\`) && !strings.Contains(written, "/"):
		name = strings.ReplaceAll(name, "/", `\`)
	}
	if written[0] == '/' && name[0] != '/' {
		return "/" + name // file:///C:/
	}
	return name
}
