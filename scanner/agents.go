package scanner

import (
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/registry"
)

// Agents lists the agents that a scan knows.
func Agents() []facts.Agent { return agents.All() }

// Limits returns the agents' default limits, by agent ID and limit name.
func Limits() map[string]map[string]int { return agents.Limits() }

// AgentVariables returns the environment variables that decide what a scan reads, sorted.
func AgentVariables() []string { return registry.Variables() }
