package history

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
)

var (
	drivePath = lazy.Regexp(`^/?([A-Za-z]:[\\/].*)`)
	// mountPoint matches the folders that come and go with a disk or a share.
	mountPoint = lazy.Regexp(`^([A-Za-z]:/|/(Volumes|mnt|net|(run/)?media(/[^/]+)?)/[^/]+)`)
)

// workspaces turns paths and URIs into folder names with "/", and drops what is neither.
func workspaces(locations []string) (folders []string) {
	for _, location := range locations {
		if folder := ParseWorkspace(location); folder != "" && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// ParseWorkspace returns the folder that a path or URI names, or "" if it is neither.
func ParseWorkspace(location string) string {
	if rest, ok := strings.CutPrefix(location, "file://"); ok {
		if location = rest; !strings.HasPrefix(rest, "/") && !drivePath().MatchString(rest) {
			location = "//" + rest // on another host
		}
		if decoded, err := url.PathUnescape(location); err == nil {
			location = decoded
		}
	}
	switch drive := drivePath().FindStringSubmatch(location); {
	case drive != nil:
		return path.Clean(strings.ReplaceAll(drive[1], `\`, "/"))
	case strings.HasPrefix(location, "//") || strings.HasPrefix(location, `\\`):
		return strings.ReplaceAll(location, `\`, "/")
	case strings.HasPrefix(location, "/"):
		return path.Clean(location)
	case strings.Contains(location, "://"):
		return location
	}
	return ""
}

// Local returns a workspace as a path of this machine. A remote folder is none,
// nor is a network share, since looking at one would open a connection.
func Local(workspace string) (dir string, ok bool) {
	dir = filepath.FromSlash(workspace)
	return dir, filepath.IsAbs(dir) && !strings.HasPrefix(workspace, "//")
}

// WorkspaceExists says whether any of the conversation's folders is still there, if this machine can tell.
func (c *Conversation) WorkspaceExists() (exists, known bool) {
	known = len(c.Workspaces) > 0
	for _, workspace := range c.Workspaces {
		dir, local := Local(workspace)
		if !local {
			known = false
			continue
		}
		_, err := os.Stat(dir)
		if err == nil {
			return true, true
		}
		known = known && errors.Is(err, fs.ErrNotExist) && !isUnmounted(workspace)
	}
	return false, known
}

func isUnmounted(workspace string) bool {
	mount := mountPoint().FindString(workspace)
	return mount != "" && !HasEntries(mount)
}

// HasEntries says whether a folder is there and not empty.
func HasEntries(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return len(entries) > 0
}

// worksInWorktree is true of the checkouts that agents make for one conversation, all under a "worktrees" folder.
func (c *Conversation) worksInWorktree() bool {
	return slices.ContainsFunc(c.Workspaces, func(workspace string) bool {
		dir, local := Local(workspace)
		return local && strings.Contains(workspace, "/worktrees/") && HasEntries(dir)
	})
}
