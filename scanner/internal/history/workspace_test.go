package history

import (
	"path/filepath"
	"testing"
)

func TestWorkspaceNames(t *testing.T) {
	for location, want := range map[string]string{
		"file:///srv/my%20shop/": "/srv/my shop", "file:///c%3A/x": "c:/x", "file:///C:/x": "C:/x", `C:\x\y`: "C:/x/y",
		"/srv/100%25": "/srv/100%25", "file:///srv/100%": "/srv/100%", "file://nas/share": "//nas/share", `\\nas\share`: "//nas/share",
		"vscode-remote://box/app": "vscode-remote://box/app", "relative/path": "", "": "",
	} {
		if got := ParseWorkspace(location); got != want {
			t.Errorf("%q gives %q, want %q", location, got, want)
		}
	}
}

func TestAWorkspaceIsGoneOnlyOnProof(t *testing.T) {
	there := filepath.ToSlash(t.TempDir())
	for _, test := range []struct {
		workspaces    []string
		exists, known bool
	}{
		{[]string{there + "/gone"}, false, true},
		{[]string{there + "/gone", there}, true, true},
		{[]string{there + "/gone", "vscode-remote://box/app"}, false, false},
		{[]string{"/Volumes/agy-audit-unplugged/shop"}, false, false},
		{[]string{"//nas/share"}, false, false},
		{nil, false, false},
	} {
		if exists, known := (&Conversation{Workspaces: test.workspaces}).WorkspaceExists(); exists != test.exists || known != test.known {
			t.Errorf("%q: exists %t, known %t", test.workspaces, exists, known)
		}
	}
}
