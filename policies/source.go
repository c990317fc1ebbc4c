package policies

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/internal/textfile"
)

const sourceLimit = 1 << 20

// source is one Rego file, with the manual page that lies beside it.
type source struct {
	// name is the file's path as messages show it.
	name, rego, doc string
}

func (s source) isTest() bool { return strings.HasSuffix(s.name, "_test.rego") }

// readSources reads the Rego files in a folder and below it, in the order of their names.
func readSources(fsys fs.FS, label string) ([]source, error) {
	var sources []source
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case path.Ext(name) == ".rego" && !entry.IsDir():
			var s source
			s, err = readSource(fsys, name)
			s.name = path.Join(label, name)
			sources = append(sources, s)
		case entry.Type() == fs.ModeSymlink:
			err = refuseFolderLink(fsys, name)
		}
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", path.Join(label, name), textfile.Cause(err))
		}
		return nil
	})
	return sources, err
}

func readSource(fsys fs.FS, name string) (source, error) {
	rego, err := textfile.ReadFS(fsys, name, sourceLimit)
	if err != nil {
		return source{}, err
	}
	doc, err := textfile.ReadFS(fsys, path.Join(path.Dir(name), "doc.md"), sourceLimit)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return source{}, fmt.Errorf("its doc.md: %w", err)
	}
	return source{rego: rego, doc: doc}, nil
}

// refuseFolderLink keeps the walk, which follows no link, from skipping policies in silence.
func refuseFolderLink(fsys fs.FS, name string) error {
	info, err := fs.Stat(fsys, name)
	if err == nil && info.IsDir() {
		return errors.New("it is a link to a folder: name that folder as a policy folder of its own")
	}
	return err
}

// header returns the source up to the end of its package line.
func (s source) header() string {
	before, after, _ := strings.Cut("\n"+s.rego, "\npackage ")
	line, _, _ := strings.Cut(after, "\n")
	return (before + "\npackage " + line + "\n")[1:]
}

func (s source) parse(withMetadata bool) (*ast.Module, error) {
	return ast.ParseModuleWithOpts(s.name, s.rego, ast.ParserOptions{ProcessAnnotation: withMetadata, RegoVersion: ast.RegoV1, Capabilities: capabilities()})
}
