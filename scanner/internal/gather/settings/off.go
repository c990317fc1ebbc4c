package settings

import (
	"path/filepath"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/configfile"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// switchedOff is what one agent's settings stop in its other files.
type switchedOff struct {
	hooks, untrusted bool
	// servers are by name, and plugins by folder.
	servers, plugins map[string]bool
}

// switchedOffIn reads the settings that hold at the start. A later file overrides an earlier one.
func (s *stage) switchedOffIn(files []file) *switchedOff {
	off, pluginOff := &switchedOff{servers: map[string]bool{}, plugins: map[string]bool{}}, map[string]bool{}
	for _, f := range files {
		if f.place.Role != registry.SettingsFile || f.place.Instead != "" || !s.holdsHere(f) {
			continue
		}
		root, fault := configfile.Parse(f.doc, f.place.Syntax)
		if fault != nil {
			continue
		}
		switches := f.agent.Config.Off
		eachSwitch(root, switches.Hooks, func(_ *configfile.Node, isOff bool) { off.hooks = isOff })
		eachSwitch(root, switches.Plugin, func(node *configfile.Node, isOff bool) { pluginOff[node.Key] = isOff })
		eachSwitch(root, switches.ServerList, func(node *configfile.Node, _ bool) {
			for _, name := range node.Strings() {
				off.servers[name] = true
			}
		})
		eachSwitch(root, switches.Project, func(node *configfile.Node, isOff bool) {
			if f.doc.Scope == facts.ScopeGlobal && filepath.Clean(node.Parent().Key) == s.store.Root {
				off.untrusted = isOff
			}
		})
	}
	for _, f := range files {
		if f.plugin != "" {
			// An update leaves the old version in the cache for some days.
			off.plugins[f.plugin] = off.plugins[f.plugin] || pluginOff[pluginID(f.plugin)] || s.store.Has(f.plugin, ".orphaned_at", f.doc.Scope) || isDisabledManifest(f)
		}
	}
	return off
}

func isDisabledManifest(f file) (disabled bool) {
	if f.place.Role == registry.ManifestFile {
		root, _ := configfile.Parse(f.doc, f.place.Syntax)
		eachSwitch(root, f.agent.Config.Off.Entry, func(_ *configfile.Node, isOff bool) { disabled = isOff })
	}
	return disabled
}

// eachSwitch visits the values at the key of a "key=value", and says whether each has that value.
func eachSwitch(root *configfile.Node, setting string, visit func(node *configfile.Node, matches bool)) {
	if key, value, _ := strings.Cut(setting, "="); key != "" {
		for _, node := range find(root, key) {
			visit(node, node.Text == value)
		}
	}
}

// holdsHere says whether a session in the scanned folder meets the file.
func (s *stage) holdsHere(f file) bool {
	return f.project == "" || memory.IsBelow(f.project, s.store.Start)
}
