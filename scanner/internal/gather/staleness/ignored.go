package staleness

import (
	"os"
	"path"
	"slices"
	"strings"

	"agy-audit/internal/glob"
	"agy-audit/internal/textfile"
	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
)

// ignored returns those of the paths that the repository's ignore files match, as a file or as a folder.
func (p *Project) ignored(names []string) map[string]bool {
	found := map[string]bool{}
	if len(names) == 0 {
		return found
	}
	if !p.usesGit {
		patterns := p.rootIgnorePatterns()
		for _, name := range names {
			found[name] = glob.MatchAny(patterns, name)
		}
		return found
	}
	var question strings.Builder
	for _, name := range names {
		question.WriteString("./" + name + "\x00./" + name + "/\x00")
	}
	// The exit code is 1 when none is ignored.
	out, _ := git.Output(p.ctx, p.root, strings.NewReader(question.String()),
		"-c", "core.excludesFile="+os.DevNull, "check-ignore", "--no-index", "--stdin", "--verbose", "-z")
	const fields = 4 // source, line, pattern and path
	for match := range slices.Chunk(strings.Split(string(out), "\x00"), fields) {
		// Git takes a blank line that ends in CR for an empty pattern, which matches whatever ends in a slash.
		if len(match) == fields && match[2] != "" && match[2][0] != '!' {
			found[path.Clean(match[3])] = true
		}
	}
	return found
}

// rootIgnorePatterns stands in for git, as in an unpacked archive. It errs on the quiet side: "!" lines are passed over.
func (p *Project) rootIgnorePatterns() (patterns []string) {
	root, err := os.OpenRoot(p.root)
	if err != nil {
		return nil
	}
	defer root.Close()
	text, _ := textfile.ReadFS(root.FS(), ".gitignore", memory.MaxBytes) // Without one, nothing is ignored.
	for line := range strings.Lines(text) {
		switch line = strings.TrimSuffix(strings.TrimSpace(line), "/"); {
		case line == "" || line[0] == '#' || line[0] == '!':
		case strings.Contains(line, "/"):
			patterns = append(patterns, strings.TrimPrefix(line, "/"))
		default:
			patterns = append(patterns, "**/"+line)
		}
	}
	return patterns
}
