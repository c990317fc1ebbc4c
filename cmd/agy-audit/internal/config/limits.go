package config

import (
	"maps"
	"slices"

	"agy-audit/scanner"
)

func limitKey(agent, name string) string { return "limits." + agent + "." + name }

func limitKeys() []string {
	var keys []string
	for agent, defaults := range scanner.Limits() {
		for name := range defaults {
			keys = append(keys, limitKey(agent, name))
		}
	}
	return keys
}

// limits returns the agents' limits that are overridden, by agent ID and limit name.
func (l layers) limits() map[string]map[string]int {
	defaults, limits := scanner.Limits(), map[string]map[string]int{}
	for _, agent := range Agents() {
		names := slices.Sorted(maps.Keys(defaults[agent]))
		for _, f := range l.files {
			for name, v := range f.keys["limits"].fields("agent", Agents())[agent].fields("limit", names) {
				l.add(limitKey(agent, name), v)
			}
		}
		for _, name := range names {
			if v := l.get(limitKey(agent, name)); v.isSet() {
				if limits[agent] == nil {
					limits[agent] = map[string]int{}
				}
				limits[agent][name] = v.positive()
			}
		}
	}
	return limits
}
