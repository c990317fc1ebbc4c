package settings

import (
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/configfile"
	"agy-audit/scanner/internal/memory"
)

// addStrayEvent reads hooks that lack the key around them. Any setting may stand there, so only their form tells them.
func (r *reader) addStrayEvent(event *configfile.Node) {
	isHook := func(item *configfile.Node) bool { return item.Get("hooks") != nil || item.Get("command") != nil }
	if event.Parent().Path() != "hooks" && slices.ContainsFunc(event.Items(), isHook) {
		r.addEvent(event, "", false)
	}
}

// addStrayServers reads the servers that stand at a file's top, or under another key in place of the right one.
func (r *reader) addStrayServers(root *configfile.Node) {
	if r.mayBePlugin() {
		return // there they need no key around them
	}
	for _, top := range root.Items() {
		switch {
		case top.Key == "mcpServers", top.Key == "servers", isParked(top.Key):
		case isServer(top):
			r.addServer(top.Key, top)
		case root.Get("mcpServers") == nil:
			for node := range top.All() {
				if node.Key != "" && isServer(node) && !isServer(node.Parent()) {
					r.addServer(node.Key, node)
				}
			}
		}
	}
}

func isServer(node *configfile.Node) bool {
	return node.Get("command").String() != "" || node.Get("url").String() != ""
}

// isParked is true for the keys under which people keep an entry off on purpose, as JSON has no comments.
func isParked(key string) bool {
	return strings.IndexAny(key, "_/#$") == 0 || strings.Contains(strings.ToLower(key), "disabled")
}

// mayBePlugin says whether the file belongs to a plugin's source, or to that of a marketplace, whose plugins need no manifest.
func (r *reader) mayBePlugin() bool {
	for dir := filepath.Dir(r.path); memory.IsBelow(r.store.Root, dir); dir = filepath.Dir(dir) {
		if agents.HasManifestFolder(r.store, dir, r.doc.Scope) {
			return true
		}
		if dir == r.store.Root {
			break
		}
	}
	return strings.Contains(r.doc.Text, "PLUGIN_ROOT")
}
