package formats

import (
	"path/filepath"

	"github.com/tidwall/gjson"
)

// editorFolders returns the settings folders of editors that are built on VS Code.
// It looks where Linux, macOS and Windows keep them alike, as a home can be copied.
func (l *lister) editorFolders(names ...string) []string {
	var dirs []string
	for _, name := range names {
		dirs = append(dirs,
			filepath.Join(l.Places.Dir("XDG_CONFIG_HOME", ".config"), name, "User"),
			filepath.Join(l.Places.Home, "Library", "Application Support", name, "User"),
			filepath.Join(l.Places.Dir("APPDATA", "AppData", "Roaming"), name, "User"))
	}
	return l.distinct(dirs)
}

// editorWorkspace returns the URI of the folder that an entry of workspaceStorage is about.
func (l *lister) editorWorkspace(dir string) string {
	return gjson.GetBytes(l.content(l.file(filepath.Join(dir, "workspace.json"), nil)), "folder").Str
}
