package scanner

import (
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
)

// Agents lists the agents that a scan knows.
func Agents() []facts.Agent { return agents.All() }

// Limits returns the agents' default limits, by agent ID and limit name.
func Limits() map[string]map[string]int { return agents.Limits() }
