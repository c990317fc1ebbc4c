package scanner

import "agy-audit/scanner/internal/registry"

// AgentVariables returns the environment variables that decide what a scan reads, sorted.
func AgentVariables() []string { return registry.Variables() }
